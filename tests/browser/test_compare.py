import polars as pl
import pytest
from playwright.sync_api import expect

from tests.browser.looking import settled, threshold
from tests.cli.test_compare import BAND, orders
from tests.driving import dashboard, go_to, pick, point_at, slider


def written(frame, file, name="orders.csv"):
    return file(frame.rename({"new": "score_new", "old": "score_old"}).write_csv(), name)


def shown_cost(page, at):
    return float(page.get_by_test_id(f"model-{at}-cost").inner_text().split()[-1].replace(",", ""))


def shown_thresholds(page, at):
    rules = page.get_by_test_id(f"model-{at}-threshold").inner_text().split(",")
    return [float(rule.split()[-1]) for rule in rules]


def test_a_rival_in_grades_that_points_the_other_way(visit, file):
    frame = orders().with_columns(old=10 - (pl.col("old").rank().cast(int) - 1) // 200)
    with dashboard(written(frame, file), "--score", "score_new") as (address, _):
        page = visit(f"{address}/compare")
        expect(page.locator(".headline")).to_contain_text('"score_old" points the other way')
        page.get_by_role("button", name="Flip “score_old”").click()
        expect(page.get_by_test_id("model-1-threshold")).to_have_text(" ≤ 1")
        expect(page.get_by_text("They are compared at 200")).to_be_visible()
        settled(page)

        point_at(page, slider(page), 0.35)
        page.mouse.down()
        flagged = [
            sum(int(page.get_by_test_id(f"model-{at}-{c}").inner_text()) for c in ("tp", "fp"))
            for at in (0, 1)
        ]
        assert flagged == [400, 400]
        held = float(slider(page).get_attribute("aria-valuetext").split()[0])
        page.mouse.up()
        expect(page.get_by_text("They are compared at 400")).to_be_visible()

        pick(page, "Lower means positive for", "score_new: lower is positive")
        expect(page.locator(".headline")).to_contain_text('"score_new" points the other way')
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Flip “score_new”").first.click()
        expect(page.get_by_test_id("model-0-threshold")).to_contain_text("≥")
        go_to(page, "Threshold")
        assert threshold(page) == held


def test_a_review_band_is_the_one_policy(visit, file, answer):
    frame = orders()
    words = (written(frame, file), "--score", "score_new", *BAND)
    second = written(orders(1), file, "later.csv")
    with dashboard(*words, "--test-file", second) as (address, _):
        page = visit(f"{address}/compare")
        assert shown_cost(page, 0) == pytest.approx(
            answer("best", *words)["cost"]["total"], abs=0.5
        )
        expect(page.get_by_role("heading", name="On the final test rows")).to_be_visible()
        settled(page)

        before = shown_thresholds(page, 0)
        for _ in range(3):
            slider(page, "Review from").press("Shift+ArrowRight")
        settled(page)
        act, review = shown_thresholds(page, 0)
        assert (act, review > before[1]) == (before[0], True)
        point_at(page, slider(page), 0.75)
        page.mouse.down()
        for at, score in enumerate(("new", "old")):
            acts, seen = (frame[score] >= each for each in shown_thresholds(page, at))
            cost = 4 * (acts & (frame["y"] == 0)).sum() + 1.5 * (seen & ~acts).sum()
            cost += frame.filter(~seen, y=1)["amount"].sum()
            assert shown_cost(page, at) == pytest.approx(cost, abs=0.5)
        held = shown_thresholds(page, 0)
        page.mouse.up()
        settled(page)
        go_to(page, "Threshold")
        assert [threshold(page), threshold(page, "review-threshold")] == held
