"""One current policy on every page; scenarios and the cut in use keep their meaning."""

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from cutline import Sweep
from tests.browser.looking import expect_counts, expect_data, settled
from tests.driving import enter, go_to, pick, slider, upload
from tests.slow_answers import count

RNG = np.random.default_rng(8)
SCORES = RNG.beta(1, 5, 3000).round(4)
TRUTH, AMOUNT = RNG.random(3000) < SCORES, RNG.lognormal(3, 1, 3000).round(2)


@pytest.fixture
def board(page, file):
    frame = pl.DataFrame({"is_fraud": TRUTH, "score": SCORES, "amount": AMOUNT})
    upload(page, file(frame.write_csv(), "orders.csv"))
    expect_data(page, "orders.csv")
    enter(page.get_by_label("Price of a miss"), "6")
    settled(page)
    return page


def test_share_offers_the_switch_to_the_recommended_rule(board):
    go_to(board, "Share")
    expect(board.get_by_role("alert")).to_contain_text("not the recommended rule")
    board.get_by_role("button", name="Switch to the recommended rule").click()
    best = Sweep(TRUTH, SCORES).best(fn_cost=6)
    expect(board.locator(".headline")).to_contain_text(f"≥ {best.threshold}")
    expect(board.get_by_role("alert")).to_have_count(0)


def test_a_scenario_and_the_cut_in_use_outlive_new_prices_and_a_new_ranking(board):
    enter(board.get_by_test_id("threshold"), "0.3")
    board.get_by_role("button", name="Pin as in use").click()
    slider(board).press("s")
    enter(board.get_by_label("Name of the scenario"), "flat")
    _, fp, fn, _ = kept = count(TRUTH, SCORES, 0.3)
    settled(board)
    go_to(board, "Choose")
    pick(board, "Basis for a miss", "× amount")
    board.get_by_text("Cut the score × the price of a miss").click()
    expect(board.get_by_text("Against the cut in use (score ≥ 0.3)")).to_be_visible()
    board.get_by_role("button", name="Send to the board").click()
    expect(board.get_by_text("Against the cut in use (score ≥ 0.3):")).to_be_visible()
    slider(board).press("s")
    expect(board.get_by_test_id("scenarios")).to_contain_text("score ≥ 0.31 and 6")
    expect(board.get_by_test_id("scenarios")).to_contain_text(f"{fp + 6 * fn:,}")
    board.get_by_role("button", name="flat").click()
    expect_counts(board, kept)
    expect(board.get_by_test_id("cost")).to_have_text(f"{fp + 6 * fn:,}")


def test_a_pinned_band_is_the_rule_in_use_whole(board):
    go_to(board, "Choose")
    pick(board, "Goal", "The lowest cost, with a review band")
    board.get_by_role("button", name="Send to the board").click()
    expect(board.get_by_text("Decision", exact=True)).to_be_visible()
    board.get_by_role("button", name="Pin as in use").click()
    expect(board.get_by_text("This is the cut in use.")).to_be_visible()
    settled(board)
    board.reload()
    expect(board.get_by_text("This is the cut in use.")).to_be_visible()
    go_to(board, "Choose")
    rows = (board.get_by_role("row").filter(has_text=name) for name in ("In use", "Recommended"))
    in_use, recommended = (row.get_by_role("cell").last for row in rows)
    expect(in_use).to_have_text(recommended.inner_text())
