import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser.looking import CELLS, expect_data, settled
from tests.driving import ROOT, go_to, pick, point_at, slider, upload
from tests.slow_answers import count


@pytest.fixture
def page(visit, address):
    page = visit(f"{address}/?sample=fraud")
    expect_data(page, "fraud.csv")
    return page


def test_one_slider_moves_both_models(page):
    frame = pl.read_csv(ROOT / "data" / "fraud.csv")
    go_to(page, "Compare")
    expect(page.get_by_text("score_new is better than score_old")).to_be_visible()
    expect(page.get_by_text("Where country is BR, score_new misses")).to_be_visible()
    page.get_by_text("Equal recall", exact=True).click()
    expect(page.get_by_text("At equal recall")).to_have_count(2)
    settled(page)  # the slider is made anew
    point_at(page, slider(page), 0.5)
    page.mouse.down()
    point_at(page, slider(page), 0.7)
    caught = []
    for at, score in enumerate(("score_new", "score_old")):
        threshold = float(page.get_by_test_id(f"model-{at}-threshold").inner_text().split()[-1])
        shown = [page.get_by_test_id(f"model-{at}-{cell}").inner_text() for cell in CELLS]
        wanted = count((frame["outcome"] == "fraud").to_numpy(), frame[score].to_numpy(), threshold)
        assert shown == [f"{size:,}" for size in wanted]
        caught.append(wanted[0])
    assert caught[0] == caught[1] < 718
    page.mouse.up()
    page.get_by_role("button", name="on which they disagree").click()
    expect(page.get_by_text("The models disagree:")).to_be_visible()


def test_segments_name_both_faults(page):
    go_to(page, "Segments")
    expect(page.locator(".headline")).to_contain_text(
        "date is 2026-05, and of misses where country is BR"
    )
    pick(page, "Segments of", "country")
    expect(page.get_by_role("rowheader", name="▲")).to_have_text("BR ▲")


def test_an_unclear_date_is_asked_about(page, file):
    upload(page, file("y,score,date\n" + "1,0.9,01/02/2026\n0,0.1,01/06/2026\n" * 3, "dates.csv"))
    expect_data(page, "dates.csv")
    go_to(page, "Segments")
    expect(page.get_by_text("could be day-first or month-first")).to_be_visible()
    pick(page, "Dates are written", "day-first")
    expect(page.get_by_role("rowheader")).to_have_text(["2026-02", "2026-06", "All"])


def test_the_calibration_section(page):
    go_to(page, "Choose")
    page.get_by_text("Show reliability, gains and net benefit").click()
    expect(page.get_by_text("The Brier score is")).to_be_visible()
    expect(page.get_by_role("figure", name="Decision curve").locator(".trace")).to_have_count(3)
