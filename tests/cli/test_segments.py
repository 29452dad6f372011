"""`cutline segments` is about the policy that `cutline best` gives."""

import numpy as np
import polars as pl
import pytest

PRICES = ("--fp-cost", 4, "--fn-cost", "amount")
BAND = (*PRICES, "--review-cost", 1.5)


@pytest.fixture
def orders():
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < 0.08
    columns = {
        "is_fraud": truth.astype(int),
        "score": (1 / (1 + np.exp(-rng.normal(3.0 * truth - 3, 1.5)))).round(4),
        "amount": rng.lognormal(4, 1, 2000).round(2),
        "shop": rng.choice(list("abc"), 2000),
    }
    return pl.DataFrame(columns)


@pytest.mark.parametrize("typed", [(), ("--threshold", 0.9)])
def test_a_review_bands_segments_cost_what_their_rows_cost(answer, file, orders, typed):
    found = answer("segments", file(orders.write_csv()), *BAND, *typed, "--by", "shop")
    act, review = found["threshold"], found["review"]["threshold"]
    assert review < act
    assert not typed or act == 0.9
    for segment in found["segments"]:
        truth, score, amount, _ = map(np.array, orders.filter(shop=segment["name"]))
        reviewed = np.sum((score >= review) & (score < act))
        alarms, missed = np.sum((score >= act) & (truth == 0)), (score < review) & (truth == 1)
        matrix = segment["matrix"]
        assert (segment["reviewed"], matrix["fp"], matrix["fn"]) == (reviewed, alarms, missed.sum())
        cost = 4 * alarms + amount[missed].sum() + 1.5 * reviewed
        assert segment["cost"]["total"] == pytest.approx(cost)


@pytest.mark.parametrize(
    "goal",
    [
        BAND,
        (*BAND, "--review-capacity", 40, "--tp-cost", 2, "--prevalence", 0.02),
        (*PRICES, "--require", "flagged<=100"),
        ("--maximize", "f1"),
    ],
)
def test_the_segments_add_up_to_the_best_policy(answer, file, orders, goal):
    path = file(orders.write_csv())
    best, found = answer("best", path, *goal), answer("segments", path, *goal, "--by", "shop")
    assert found["threshold"] == best["threshold"]
    costs = [each["cost"]["total"] for each in found["segments"]]
    assert sum(costs) == pytest.approx(best["cost"]["total"]) == found["cost"]["total"]


def test_the_table_counts_reviews_and_offers_no_cut_for_a_segment(command, answer, file, orders):
    words = ("segments", file(orders.write_csv()), *BAND, "--by", "shop")
    lines = {line.split()[0]: line.split() for line in command(*words)[1].splitlines() if line}
    found = answer(*words)
    assert lines["shop"][-2:] == ["Reviewed", "Cost"]
    reviewed = [each["reviewed"] for each in found["segments"]]
    assert [lines[shop][-2] for shop in "abc"] == [f"{each:,}" for each in reviewed]
    assert lines["All"][-2:] == [f"{sum(reviewed):,}", f"{found['cost']['total']:,.2f}"]
    assert "own_cut" not in found["segments"][0]
