import csv
import random

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser.looking import expect_data, settled
from tests.driving import download, go_to, pick, type_over, upload


@pytest.fixture
def misses(page, file):
    """More than a page of them, as (amount, city)."""
    rng = random.Random(5)
    rows = [(n, rng.choice(["Oslo", "Lima", "=1+1"])) for n in rng.sample(range(5, 3000), 250)]
    lines = "".join(f"1,0.{rng.randrange(10, 49)},{n},{city}\n" for n, city in rows)
    upload(page, file(f"y,score,amount,<i>city</i>\n{lines}0,0.1,1,Oslo\n1,0.9,1,Oslo\n", "m.csv"))
    expect_data(page, "m.csv")
    go_to(page, "Rows")
    expect(page.get_by_text("Misses: 250 rows")).to_be_visible()
    return rows


@pytest.mark.parametrize("held", [0, 150])
def test_a_download_has_the_search_that_was_just_typed(page, misses, held):
    files = []
    page.on("download", lambda each: files.append(each))
    for city in ("Oslo", "Lima", "Lima"):
        type_over(page.get_by_role("textbox", name="Search"), city)
        with page.expect_download() as started:
            page.get_by_role("button", name="Download CSV").click(delay=held)
        found = pl.read_csv(started.value.path())["amount"]
        assert sorted(found) == sorted(n for n, own in misses if own == city)
    settled(page)
    assert [each.suggested_filename for each in files] == ["rows.csv"] * 3


def test_sorting_is_by_number_over_all_rows_and_downloads_follow(page, misses, tmp_path):
    amounts, shown = sorted(n for n, _ in misses), page.locator(".file-rows td:nth-child(4)")
    page.get_by_role("button", name="amount").click()
    expect(shown).to_have_text(list(map(str, amounts[:100])))
    page.get_by_role("button", name="amount").click()
    expect(shown).to_have_text(list(map(str, amounts[::-1][:100])))
    parquet = pl.read_parquet(download(page, "Download Parquet", tmp_path / "r.parquet"))
    assert list(map(int, parquet["amount"])) == amounts[::-1]
    pick(page, "Order", "amount, ascending")
    sheet = openpyxl.load_workbook(download(page, "Download Excel", tmp_path / "r.xlsx")).active
    assert [row[2] for row in sheet.values][1:] == amounts
    with download(page, "Download CSV", tmp_path / "r.csv").open() as saved:
        assert [int(row["amount"]) for row in csv.DictReader(saved)] == amounts
    formulas = sum(city == "=1+1" for _, city in misses)
    expect(page.locator(".say.caution")).to_contain_text(f"{formulas} cells")
    expect(page.locator(".file-rows i")).to_have_count(0)
