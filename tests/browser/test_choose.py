import polars as pl
from playwright.sync_api import expect

from cutline import Sweep
from tests.browser.looking import counts, expect_counts, expect_data, settled, threshold
from tests.driving import ROOT, enter, go_to, pick, point_at, slider, type_over, upload
from tests.slow_answers import cells, count

FRAUD = ROOT / "data" / "fraud.csv"


def require(page, metric, side, bound):
    pick(page, "Require", metric)
    pick(page, "Side", side)
    type_over(page.get_by_label("Bound"), bound)
    page.get_by_role("button", name="Add").click()


def test_a_fraud_analysts_job(page):
    frame = pl.read_csv(FRAUD)
    sweep = Sweep(frame["outcome"], frame["score_new"], "fraud")
    advice = sweep.advise(4, frame["amount"], require="flagged<=1000")
    saving = advice.saving_against(sweep.at(0.5))

    upload(page, FRAUD)
    pick(page, "The model's score", "score_new")
    expect(page.get_by_role("button", name="Open the board")).to_be_visible()
    go_to(page, "Choose")
    enter(page.get_by_label("A false alarm costs"), "4")
    settled(page)
    pick(page, "Basis for a miss", "× amount")
    enter(page.get_by_label("The threshold in use today"), "0.5")
    settled(page)
    require(page, "Rows flagged", "at most", "1,000")
    expect(page.locator(".figures div").first).to_have_text(
        f"Saving against the cut in use{saving.value:,.0f}"
        f"95% interval {saving.low:,.0f} to {saving.high:,.0f}"
    )
    page.get_by_role("button", name="Send to the board").click()
    expect_counts(page, cells(advice.cut))
    assert threshold(page) == advice.cut.threshold
    expect(page.get_by_test_id("cost")).to_have_text(f"{advice.cost.value:,.2f}")
    expect(page.locator(".cl-ruled-out")).to_be_visible()


def test_requirements_that_clash_and_a_guarantee(page):
    go_to(page, "Choose")
    require(page, "Recall", "at least", "99%")
    pick(page, "Guarantee the floors", "With 95% confidence")
    expect(page.get_by_role("alert")).to_contain_text("at least 299 labelled positives")
    page.get_by_role("button", name="recall at least 99%").click()
    settled(page)
    require(page, "Recall", "at least", "90")
    settled(page)
    require(page, "Precision", "at least", "0.5")
    expect(page.get_by_role("alert")).to_contain_text("together. Nearest is threshold")


def test_a_split_with_no_value_called_test_is_asked_about(page, file):
    rows = "1,0.9,oot\n0,0.2,oot\n" * 7 + "1,0.8,train\n0,0.1,train\n" * 20
    upload(page, file("y,score,part\n" + rows, "parts.csv"))
    expect_data(page, "parts.csv")
    go_to(page, "Choose")
    page.get_by_text("Keep final test rows aside").click()
    settled(page)
    pick(page, "The column that marks them", "part")
    expect(page.get_by_text("Which value marks the test rows?")).to_be_visible()
    settled(page)
    expect(page.get_by_text("On the final test rows")).to_have_count(0)
    pick(page, "Test rows have the value", "oot")
    expect(page.get_by_text("On the final test rows")).to_be_visible()
    expect(page.get_by_text("Which value marks the test rows?")).to_have_count(0)
    expect(page.get_by_text("Catches 20 of 20")).to_be_visible()


def test_a_review_band_has_two_handles_and_six_cells(page):
    frame = pl.read_csv(ROOT / "data" / "bottles.csv")
    rows = (frame["condition"] == "cracked").to_numpy(), frame["score"].to_numpy()
    go_to(page, "Choose")
    pick(page, "Goal", "The lowest cost, with a review band")
    enter(page.get_by_label("Reviews, at most"), "500")
    expect(page.get_by_text("with at most 500 reviews")).to_be_visible()
    page.get_by_role("button", name="Send to the board").click()
    expect(slider(page, "Review from")).to_be_attached()
    acting = threshold(page)
    point_at(page, slider(page), 0.05)
    page.mouse.down()
    act, low = (count(*rows, threshold(page, field)) for field in ("threshold", "review-threshold"))
    assert threshold(page, "review-threshold") < threshold(page) == acting
    assert counts(page) == (*act[:2], *low[2:])
    expect(page.get_by_test_id("cell-review-negative")).to_have_text(f"{low[1] - act[1]:,}")
    expect(page.get_by_text("Over the capacity of 500 reviews.")).to_be_visible()
    cost = 0.3 * act[1] + 40 * low[2] + 0.075 * (sum(low[:2]) - sum(act[:2]))
    assert abs(float(page.get_by_test_id("cost").inner_text().replace(",", "")) - cost) < 0.006
