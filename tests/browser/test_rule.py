import polars as pl
from playwright.sync_api import expect

from tests import driving
from tests.decisions.engines import in_sqlite


def test_the_rule_on_share_follows_the_dialect_and_says_what_is_not_offered(visit, file):
    rows = pl.DataFrame({"y_true": [1, 1, 0, 0, 1], "Risk score": [90, 70, 65, 3, 20]})
    with driving.dashboard(file(rows.write_csv()), "--threshold", 65) as (address, _):
        page = visit(address)
        expect(page.get_by_test_id("cell-tp")).to_have_text("2")
        driving.go_to(page, "Share")
        code = page.get_by_role("tabpanel").locator("code:visible")
        expect(code).to_contain_text('"Risk score"')
        driving.pick(page, "SQL dialect", "SQLite")
        expect(code).to_contain_text("`Risk score`")
        assert in_sqlite(rows, code.inner_text()) == ["1", "1", "1", "0", "0"]

        page.get_by_role("tab", name="scikit-learn").click()
        expect(page.get_by_text("Scores from 3 to 90 are neither chances")).to_be_visible()

        chances = file("id,Risk score\n" + "".join(f"{n},0.{n}\n" for n in range(1, 9)), "new.csv")
        page.get_by_role("region", name="A file with scores").locator("input").set_input_files(
            chances
        )
        expect(page.get_by_text("They are on another scale")).to_be_visible()
        expect(page.get_by_role("button", name="Download the labelled rows")).to_have_count(0)
