import pytest
from playwright.sync_api import expect

from cutline import Sweep
from tests.browser.looking import counts, expect_counts, expect_data, settled, threshold
from tests.driving import enter, point_at, slider, type_over, upload
from tests.slow_answers import cells, count


@pytest.fixture
def rows(page, own_rows):
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    return own_rows[1:]


@pytest.mark.parametrize("scale", ["By score", "By rows flagged"])
def test_in_mid_drag_the_threshold_on_screen_gives_the_counts_on_screen(page, rows, scale):
    page.get_by_role("button", name=scale).click()
    point_at(page, slider(page), 0.5)
    page.mouse.down()
    seen = set()
    for across in (-0.01, 0.13, 0.3, 0.45, 0.52, 0.7, 0.85, 1.01):
        point_at(page, slider(page), across)
        assert counts(page) == count(*rows, threshold(page))
        seen.add(counts(page))
    page.mouse.up()
    assert len(seen) == 8
    assert threshold(page) is None
    expect(page.get_by_test_id("precision")).to_have_text("–")
    expect(page.get_by_text("never says “1”")).to_be_visible()


def test_typing_a_threshold_or_a_number_of_rows(page, rows):
    enter(page.get_by_test_id("threshold"), "0.7312345")
    expect_counts(page, count(*rows, 0.7312345))
    assert threshold(page) == 0.7312345
    enter(page.get_by_test_id("flagged"), "1,237")
    expect_counts(page, count(*rows, sorted(rows[1])[-1237]))
    assert counts(page) == count(*rows, threshold(page))
    before = threshold(page)
    enter(page.get_by_test_id("threshold"), "high")
    expect(page.get_by_text('"high" is not a number')).to_be_visible()
    assert threshold(page) == before


def test_keys_and_clicks_on_the_curves(page, rows):
    start = threshold(page)
    slider(page).press("ArrowRight")
    assert threshold(page) > start
    assert counts(page) == count(*rows, threshold(page))
    slider(page).press("Home")
    assert counts(page)[2:] == (0, 0)
    for curve in page.locator(".cl-pickable").all():
        before = counts(page)
        point_at(page, curve, 0.3, 0.2)
        page.mouse.down()
        page.mouse.up()
        assert before != counts(page) == count(*rows, threshold(page))


def test_prices_show_at_once_and_the_cheapest_cut_is_one_click_away(page, rows):
    assumed = page.get_by_text("assumed to cost the same")
    expect(assumed).to_be_visible()
    type_over(page.get_by_label("Price of a miss"), "7")
    _, fp, fn, _ = counts(page)
    assert page.get_by_test_id("cost").inner_text() == f"{fp + 7 * fn:,}"
    assert assumed.is_hidden()
    page.get_by_role("button", name="Go to cheapest").click()
    best = Sweep(*rows).best(fn_cost=7)
    assert (counts(page), threshold(page)) == (cells(best), best.threshold)


def test_a_late_answer_never_moves_the_handle_back(page):
    enter(page.get_by_test_id("threshold"), "0.12345")
    point_at(page, slider(page), 0.8)
    page.mouse.down()
    held = threshold(page)
    settled(page)
    assert threshold(page) == held
    page.mouse.up()
    settled(page)
    assert threshold(page) == held


def test_the_pinned_cut_the_shares_and_the_lit_cells(page):
    page.get_by_role("button", name="Pin as in use").click()
    enter(page.get_by_test_id("threshold"), "0.7")
    expect(page.get_by_test_id("change")).to_contain_text("288 fewer false alarms, 41 more misses")
    page.get_by_role("button", name="Row %").click()
    expect(page.locator(".cl-share")).to_have_text(["52.9%", "47.1%", "0.8%", "99.2%"])
    page.get_by_test_id("precision").hover()
    lit = [cell.get_attribute("data-lit") for cell in page.locator(".cl-cell").all()]
    assert lit == ["top", "out", "bottom", "out"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_one_screen(visit, address, scheme):
    page = visit(address, color_scheme=scheme)
    expect(page.locator(".cl-grid .heatmaplayer image")).to_be_visible()
    settled(page)
    main = page.get_by_test_id("stMain")
    assert main.evaluate(
        "e => [e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth]"
    ) == [0, 0]
    expect(page.get_by_test_id("accuracy")).to_be_in_viewport()
    expect(page.locator(".modebar-btn")).to_have_count(0)
