"""New rows, labelled on the Share page."""

import openpyxl
import pyarrow.parquet as pq
from playwright.sync_api import expect

from tests.browser.test_sharing import download
from tests.driving import go_to


def test_labelled_rows_leave_as_they_came(page, file, tmp_path):
    def upload(note, name):
        text = f"id;score;note\n007;0,90;{note}\n12E3;0,10;+44 20 7946 0958\n"
        page.locator("input[type=file]").last.set_input_files(file(text, name))
        expect(page.get_by_text(f"{name}:")).to_be_visible()

    go_to(page, "Share")
    page.get_by_role("heading", name="Label new rows").wait_for()
    upload("=1+1", "new.csv")
    expect(page.get_by_text("1 cell has an apostrophe added")).to_be_visible()
    lines = download(page, "Download the labelled rows", tmp_path / "a.csv").read_text().split("\n")
    assert lines[1:3] == ["007;0,90;'=1+1;cracked", "12E3;0,10;+44 20 7946 0958;fine"]
    first = ["007", "0,90", "=1+1", "cracked"]
    sheet = openpyxl.load_workbook(download(page, "As Excel", tmp_path / "a.xlsx")).active
    assert [cell.value for cell in sheet[2]] == first
    rows = pq.read_table(download(page, "As Parquet", tmp_path / "a.parquet")).to_pylist()
    assert list(rows[0].values()) == first

    page.reload()
    expect(page.get_by_text("new.csv: 1 “cracked” and 1 “fine”.")).to_be_visible()

    upload("x" * 40_000, "long.csv")
    page.get_by_role("button", name="As Excel").click()
    expect(page.get_by_text("An Excel cell holds 32,767 characters")).to_be_visible()

    page.locator("input[type=file]").last.set_input_files(file("id,risk\n1,0.9\n", "other.csv"))
    expect(page.get_by_text('other.csv has no column "score"')).to_be_visible()
    expect(page.get_by_role("button", name="As Parquet")).to_have_count(0)


def test_a_refusal_stands_under_its_uploader(page, file):
    go_to(page, "Share")
    page.get_by_role("heading", name="Label new rows").wait_for()
    uploader = page.get_by_test_id("stFileUploader").last
    uploader.locator("input[type=file]").set_input_files(file(b"\x00\x01", "junk.csv"))
    refusal = page.get_by_role("alert").filter(has_text="junk.csv")
    refusal.wait_for()
    assert 0 < refusal.bounding_box()["y"] - uploader.bounding_box()["y"] < 150
