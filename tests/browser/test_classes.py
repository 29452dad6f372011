from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from tests.browser.looking import counts, expect_data, settled, threshold
from tests.driving import enter, go_to, pick, point_at, slider, type_over, upload
from tests.slow_answers import count

CLASSES = ["cat", "dog", "fox"]


def edit_first_row(page, column, text):
    """Of the first editable table, which is a canvas and so is worked by keys.

    It shows no sign of being ready for a key. It is replaced once an edit has reached Python.
    """
    for _ in range(3):
        settled(page)
        table = page.locator(".dvn-scroller").first.element_handle()
        table.click(position={"x": 15, "y": 50})
        for key in ["ArrowRight"] * column + ["Enter"]:
            page.wait_for_timeout(300)
            page.keyboard.press(key)
        page.wait_for_timeout(300)
        type_over(page.locator(".gdg-input"), text)
        page.wait_for_timeout(300)
        page.keyboard.press("Enter")
        with suppress(BrowserTimeout):
            page.wait_for_function("table => !table.isConnected", arg=table, timeout=5000)
            return
    pytest.fail("the table took no edit")


@pytest.fixture
def frame(page, file):
    rng = np.random.default_rng(3)
    scores = rng.dirichlet([1, 1, 1], 900)
    columns = {f"p_{name}": scores[:, at] for at, name in enumerate(CLASSES)}
    truth = [rng.choice(CLASSES, p=row) for row in scores]
    frame = pl.DataFrame({"id": range(900), "truth": truth, **columns})
    upload(page, file(frame.write_csv(), "animals.csv"))
    expect(page.get_by_test_id("cell-0-1")).to_be_visible()
    return frame.with_columns(said=np.take(CLASSES, scores.argmax(axis=1)), sure=scores.max(axis=1))


def test_a_click_on_a_cell_downloads_exactly_its_rows(page, frame):
    wanted = (
        frame.filter(truth="cat", said="fox").sort("sure", descending=True).drop("said", "sure")
    )
    page.get_by_test_id("cell-0-2").click()
    expect(page.get_by_text(f"Really cat, called fox: {len(wanted)} rows")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert pl.read_csv(download.value.path()).equals(wanted)


def test_the_abstain_slider_is_live(page, frame):
    point_at(page, slider(page), 0.4)
    page.mouse.down()
    point_at(page, slider(page), 0.65)
    answered = frame.filter(pl.col("sure") >= threshold(page))
    shown = [
        [int(page.get_by_test_id(f"cell-{r}-{c}").inner_text()) for c in range(4)] for r in range(3)
    ]
    assert np.array_equal(
        np.array(shown)[:, :3], confusion_matrix(answered["truth"], answered["said"])
    )
    assert 0 < np.array(shown)[:, 3].sum() == len(frame) - len(answered)


def test_a_confidence_takes_a_decimal_comma(page, frame):
    enter(page.get_by_label("Type a confidence"), "0,61234")
    right = frame.filter(pl.col("sure") >= 0.61234, truth="cat", said="cat")
    expect(page.get_by_test_id("cell-0-0")).to_have_text(str(len(right)))
    assert threshold(page) == 0.61234


def test_merging_and_opening_a_class_on_the_board(page, frame):
    page.get_by_role("button", name="Merge classes").click()
    for name in ("dog", "fox"):
        pick(page, "Count these as one", name)
        settled(page)
    page.get_by_role("combobox", name="Count these as one").press("Tab")
    page.get_by_role("button", name="Merge", exact=True).click()
    others = frame.filter(pl.col("truth") != "cat", pl.col("said") != "cat")
    expect(page.get_by_test_id("cell-1-1")).to_have_text(str(len(others)))
    page.keyboard.press("Escape")
    enter(page.get_by_label("Type a confidence"), "0.8")
    sure = others.filter(pl.col("p_dog") + pl.col("p_fox") >= 0.8)
    expect(page.get_by_test_id("cell-1-1")).to_have_text(str(len(sure)))
    pick(page, "Open one class", "cat")
    expect_data(page, "p_cat")
    assert counts(page) == count(
        (frame["truth"] == "cat").to_numpy(), frame["p_cat"].to_numpy(), 0.5
    )


def test_hard_labels_have_no_cut_to_move(page, file):
    upload(page, file("actual,predicted\nmug,mug\nmug,glass\nglass,glass\n"))
    expect(page.get_by_text("66.7% of the answers are right")).to_be_visible()
    for title in ("Threshold", "Choose", "Compare", "Segments"):
        go_to(page, title)
        settled(page)
        expect(page.get_by_test_id("stAlert")).to_contain_text("no cut to move")


def test_a_matrix_from_a_slide(page):
    go_to(page, "Classes")
    type_over(page.get_by_label("Type or paste the counts"), "mug 8 5\nglass 2 5")
    enter(page.get_by_label("The real size of each class"), "10 10")
    expect(page.get_by_text("The table is transposed")).to_be_visible()
    page.get_by_text("Columns", exact=True).click()
    expect(page.get_by_text("Catches 8 of 10 mug and misses 2.")).to_be_visible()
    pick(page, "Positive class", "glass")
    expect(page.get_by_text("Catches 5 of 10 glass and misses 5.")).to_be_visible()
    edit_first_row(page, 1, "6")
    expect(page.get_by_text("accuracy from 65.0% to 66.7%")).to_be_visible()


@pytest.mark.parametrize(("typed", "why"), [("1,200", "could be 1200 or 1.2"), ("1e999", "prices")])
def test_a_refused_price_changes_nothing(page, frame, typed, why):
    edit_first_row(page, 2, typed)
    expect(page.get_by_role("alert").last).to_contain_text(why)
    wrong = len(frame.filter(pl.col("truth") != pl.col("said")))
    expect(page.get_by_text(f"Total cost: {wrong:,}.")).to_be_visible()


def test_a_price_table_gives_the_cost_and_cheaper_decisions(page, frame):
    edit_first_row(page, 2, "10,0")
    dear = len(frame.filter(truth="cat", said="dog"))
    wrong = len(frame.filter(pl.col("truth") != pl.col("said")))
    expect(page.get_by_text(f"Total cost: {wrong + 9 * dear:,}.")).to_be_visible()
    expect(page.get_by_text("with the lowest expected cost would cost")).to_be_visible()


def test_the_rows_of_a_board_cell_and_those_that_flip(page):
    page.get_by_role("button", name="Pin as in use").click()
    enter(page.get_by_test_id("threshold"), "0.7")
    page.get_by_test_id("cell-fp").click()
    expect(page.get_by_text("False alarms: 96 rows")).to_be_visible()
    pick(page, "Show", "Flipped from the cut in use")
    expect(page.get_by_text("Flipped from the cut in use: 329 rows")).to_be_visible()
    enter(page.get_by_role("textbox", name="Search"), "CRACKED")
    expect(page.get_by_text("of which 41 hold")).to_be_visible()
