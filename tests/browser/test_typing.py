"""Decimal commas, scenarios by keyboard, and clicks that come with no Enter before them."""

import re

import pytest
from playwright.sync_api import expect

from cutline import Sweep
from tests.browser.looking import counts, expect_counts, expect_data, settled, threshold
from tests.driving import enter, go_to, pick, type_over, upload
from tests.slow_answers import cells, count


@pytest.fixture
def mine(page, own_rows):
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    settled(page)
    return page


@pytest.fixture(params=["dashboard", "report"])
def board(request, answer, visit, own_rows, tmp_path):
    if request.param == "dashboard":
        return request.getfixturevalue("mine")
    answer("report", own_rows[0], "-o", tmp_path / "report.html")
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect_data(page, "mine.csv")
    return page


def test_scenarios_by_keyboard_alone(board):
    keys, first = board.keyboard, counts(board)
    keys.press("s")
    expect(board.get_by_label("Name of the scenario")).to_be_focused()
    keys.type("speed up 1\n")
    expect(board.get_by_test_id("scenario")).to_have_text("speed up 1")
    keys.press("Escape")
    keys.press("PageUp")
    second = counts(board)
    assert second != first
    expect(board.get_by_test_id("scenario")).to_be_empty()
    keys.type("sstrict\n1")
    expect_counts(board, first)
    board.get_by_role("button", name="strict").click()
    expect_counts(board, second)
    expect(board.get_by_test_id("scenario")).to_have_text("strict")
    before = threshold(board)
    keys.press("ArrowRight")
    assert threshold(board) > before


def test_the_board_takes_a_decimal_comma(board, own_rows):
    enter(board.get_by_test_id("threshold"), "1,5")
    expect_counts(board, count(*own_rows[1:], 1.5))
    miss = board.get_by_label("Price of a miss")
    enter(board.get_by_label("Price of a false alarm"), "0,30")
    enter(miss, "1.200,50")
    _, fp, fn, _ = counts(board)
    cost = f"{0.3 * fp + 1200.5 * fn:,.2f}"
    expect(board.get_by_test_id("cost")).to_have_text(cost)
    enter(miss, "1,200")
    board.wait_for_timeout(1500)  # for a wrong price to be sent, and for any answer to come
    expect(board.get_by_text("could be 1200 or 1.2")).to_be_visible()
    expect(miss).to_have_value("1200.5")
    expect(board.get_by_test_id("cost")).to_have_text(cost)
    enter(board.get_by_test_id("flagged"), "1.000")
    expect(board.get_by_test_id("flagged")).to_have_value(re.compile(r"^(1,000|9\d\d)$"))


def test_a_click_right_after_typing_on_the_board(mine, own_rows):
    field = mine.get_by_test_id("threshold")
    type_over(field, "0,7312345")
    mine.get_by_role("button", name="Pin as in use").click()
    expect_counts(mine, count(*own_rows[1:], 0.7312345))
    expect(mine.get_by_test_id("change")).to_have_text("This is the cut in use.")
    settled(mine)
    type_over(mine.get_by_label("Price of a miss"), "7,5")
    go_to(mine, "Choose")
    expect(mine.get_by_label("A miss costs")).to_have_value("7.5")
    expect(mine.get_by_label("The threshold in use today")).to_have_value("0.7312345")
    go_to(mine, "Threshold")
    type_over(field, "1,2345678")
    go_to(mine, "Rows")
    expect(mine.get_by_text("≥ 1.2345678")).to_be_visible()


@pytest.mark.parametrize("held", [0, 150])
def test_a_click_right_after_typing_on_choose(mine, own_rows, held):
    go_to(mine, "Choose")
    type_over(mine.get_by_label("A false alarm costs"), "0,30")
    type_over(mine.get_by_label("Bound"), "0,85")
    pick(mine, "Require", "Recall")
    type_over(mine.get_by_label("The threshold in use today"), "0,25")
    mine.get_by_role("button", name="Add").click(delay=held)
    expect(mine.get_by_role("button", name="recall at least 85%")).to_be_visible()
    settled(mine)
    type_over(mine.get_by_label("A miss costs"), "12,5")
    mine.get_by_role("button", name="Send to the board").click(delay=held)
    best = Sweep(*own_rows[1:]).best(0.3, 12.5, require="recall>=0.85")
    expect_counts(mine, cells(best))
    expect(mine.get_by_test_id("change")).to_contain_text("(0.25)")
    go_to(mine, "Choose")
    type_over(mine.get_by_label("A miss costs"), "1.200,50")
    mine.get_by_role("link", name="Threshold", exact=True).click(delay=held)
    expect(mine.get_by_label("Price of a miss")).to_have_value("1200.5")


def test_every_number_on_choose(page):
    go_to(page, "Choose")
    pick(page, "Goal", "The lowest cost, with a review band")
    expect(page.get_by_label("A review costs")).to_be_visible()
    settled(page)
    page.get_by_text("Restate for production").click()
    for label, typed, shown in [
        ("A review costs", "0,05", "0.05"),
        ("Reviews, at most", "1,000", "1000"),
        ("in percent", "1,1 %", "1.1"),
        ("Number of rows", "50.000", "50000"),
        ("A miss costs", "1,200", "40"),
    ]:
        enter(page.get_by_label(label), typed)
        expect(page.get_by_label(label)).to_have_value(shown)
        settled(page)
    expect(page.get_by_role("alert")).to_contain_text("could be 1200 or 1.2")
    expect(page).to_have_url(re.compile(r"prevalence=0\.011&"))
