"""Undo on every page, two tabs, and data that is gone."""

import os

from playwright.sync_api import expect

from tests import driving
from tests.browser.looking import expect_counts, expect_data, settled
from tests.driving import enter, go_to, upload
from tests.slow_answers import count

GONE = "The data that this address showed is gone"


def press(page, name):
    settled(page)
    page.get_by_role("button", name=name).press("Enter")
    settled(page)


def test_undo_walks_back_through_a_recall_a_cut_a_price_and_an_upload(page, own_rows):
    def cut_at(threshold):
        enter(page.get_by_test_id("threshold"), f"{threshold}")
        expect_counts(page, count(*own_rows[1:], threshold))
        settled(page)

    miss = page.get_by_label("Price of a miss")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    cut_at(1.25)
    driving.slider(page).press("s")
    page.keyboard.type("today\n")
    settled(page)
    enter(miss, "7")
    settled(page)
    cut_at(0.75)
    driving.slider(page).press("1")
    expect(miss).to_have_value("1")

    press(page, "Undo")
    expect_counts(page, count(*own_rows[1:], 0.75))
    expect(miss).to_have_value("7")
    press(page, "Undo")
    expect_counts(page, count(*own_rows[1:], 1.25))
    go_to(page, "Choose")
    expect(page.get_by_label("A miss costs")).to_have_value("7")
    press(page, "Undo")
    expect(page.get_by_label("A miss costs")).to_have_value("1")
    go_to(page, "Data")
    page.get_by_role("heading", name="Use your data").wait_for()
    for _ in ("scenario", "cut", "upload"):
        press(page, "Undo")
    expect(page.locator(".headline")).to_have_text("bottles.csv")
    press(page, "Redo")
    expect(page.locator(".headline")).to_have_text("mine.csv")


def test_two_tabs_with_one_address_are_two_workspaces(page, own_rows, file):
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    settled(page)
    second = page.context.new_page()
    second.goto(address := page.url)
    expect_data(second, "mine.csv")
    upload(second, file("y_true,y_score\n1,0.9\n0,0.2\n", "other.csv"))
    expect_data(second, "other.csv")
    settled(second)
    for tab, name in ((page, "mine.csv"), (second, "other.csv")):
        tab.reload()
        expect_data(tab, name)
        expect(tab.get_by_role("button", name="Undo")).to_be_enabled()
        expect(tab.get_by_text(GONE)).to_have_count(0)
    assert second.url != address


def test_a_link_to_an_upload_says_that_the_data_is_gone(page, visit, own_rows):
    other = visit(page.url)
    expect_data(other, "bottles.csv")
    expect(other.get_by_text(GONE)).to_have_count(0)
    upload(page, own_rows[0])
    expect_data(page, "mine.csv")
    settled(page)
    other.goto(page.url)
    expect(other.get_by_role("alert").first).to_contain_text(GONE)
    press(other, "Dismiss")
    expect(other.get_by_text(GONE)).to_have_count(0)


def test_a_reload_after_expiry_says_that_the_data_is_gone(visit, own_rows):
    with driving.dashboard(env=os.environ | {"CUTLINE_KEEP_SECONDS": "0"}) as (address, _):
        page = visit(address)
        upload(page, own_rows[0])
        expect_data(page, "mine.csv")
        settled(page)
        page.reload()
        expect(page.get_by_role("alert").first).to_contain_text(GONE)
