from fractions import Fraction
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from cutline import METRICS, Cut, InputError, Sweep, UnmetRequirement
from cutline.counts import blocks
from cutline.counts.hull import hull_corners
from tests.slow_answers import cells, count, every_threshold, exact_cost, scored_rows

PRICES = st.sampled_from([0, 0.1, 0.2, 0.3, 1, 7, -0.1, -2])


@given(scored_rows(), PRICES, PRICES, PRICES, PRICES)
def test_the_cheapest_cut_is_cheapest_and_flags_fewest(rows, tp, fp, fn, tn):
    best = min(every_threshold(rows[1]), key=lambda t: exact_cost(*rows, t, tp, fp, fn, tn))
    assert cells(Sweep(*rows).best(fp, fn, tp, tn)) == count(*rows, best)


@given(scored_rows(), st.integers(0, 99))
def test_prices_from_a_column(rows, seed):
    amounts, fees = np.random.default_rng(seed).integers(0, 500, (2, len(rows[0]))) / 100
    best = min(every_threshold(rows[1]), key=lambda t: exact_cost(*rows, t, fn=amounts, tn=-fees))
    assert cells(Sweep(*rows).best(fn_cost=amounts, tn_cost=-fees)) == count(*rows, best)


def test_a_huge_price_does_not_drown_a_small_one():
    assert Sweep([1, 1, 0], [0.9, 0.8, 0.1]).best(fp_cost=1e18, fn_cost=1).tp == 2


@given(
    scored_rows(both_classes=True), st.sampled_from(list(METRICS)), st.integers(0, 10), st.data()
)
def test_the_highest_metric_under_requirements(rows, name, tenths, data):
    room = data.draw(st.integers(0, len(rows[0])))
    matrices = [count(*rows, threshold) for threshold in every_threshold(rows[1])]
    values = {
        (tp, fp, fn, tn): Cut(tp, fp, fn, tn, None, 0).metric(name)
        for tp, fp, fn, tn in matrices
        if Fraction(tp, tp + fn) >= Fraction(tenths, 10) and tp + fp <= room
    }
    values = {matrix: round(value, 10) for matrix, value in values.items() if value == value}
    goal = {"maximize": name, "require": [f"recall>={tenths / 10}", f"flagged<={room}"]}
    if values:
        assert cells(Sweep(*rows).best(**goal)) == max(values, key=values.get)
    else:
        with pytest.raises(UnmetRequirement):
            Sweep(*rows).best(**goal)


def test_strict_rules_and_the_lowest_of_a_metric():
    sweep = Sweep([1, 0, 1, 0], [0.9, 0.7, 0.5, 0.1])
    assert sweep.best(minimize="flagged", require="recall>=50%").flagged == 1
    assert sweep.best(minimize="flagged", require="recall>50%").flagged == 3
    assert sweep.best(maximize="recall", require="flagged<3").flagged == 1
    assert sweep.best(maximize="recall", require="flagged<=75%").flagged == 3


def test_only_the_requirements_that_clash_are_named_with_the_nearest_cut():
    sweep = Sweep([0, 1, 0, 1], [0.9, 0.7, 0.5, 0.1])
    with pytest.raises(UnmetRequirement) as raised:
        sweep.best(require=["recall>=0.9", "accuracy>=0.1", "flagged<=3"])
    assert str(raised.value).startswith("No cut meets recall>=0.9 and flagged<=3 together.")
    assert cells(raised.value.nearest) == (2, 2, 0, 0)


@pytest.mark.parametrize(
    "goal",
    [
        {"require": "recall=0.9"},
        {"require": "recall>=90"},
        {"require": "recall>=0,9,1"},
        {"require": "luck>=0.9"},
        {"require": "recall>=0.9", "confidence": 95},
        {"require": "flagged<=3", "confidence": 0.95},
        {"fp_cost": np.nan},
        {"fn_cost": [1, 2, 3]},
        {"prevalence": 1},
        {"volume": 0},
    ],
)
def test_a_bad_goal_is_refused(goal):
    with pytest.raises(InputError):
        Sweep([1, 0], [0.9, 0.1]).best(**goal)


def test_restating_is_the_same_as_repeating_the_rows_that_were_dropped():
    rng = np.random.default_rng(0)
    truth = np.repeat([1, 0], 50)
    scores, amounts = rng.normal(truth), rng.integers(1, 90, 100)
    repeats = np.where(truth, 1, 9)
    full = Sweep(np.repeat(truth, repeats), np.repeat(scores, repeats))
    cut = Sweep(truth, scores).best(fn_cost=amounts, prevalence=0.1, volume=500)
    expected = full.best(fn_cost=np.repeat(amounts, repeats))
    assert cells(cut) == pytest.approx(cells(expected))
    restated = Sweep(truth, scores).restated(prevalence=0.1)
    assert restated.average_precision == pytest.approx(full.average_precision)


@given(scored_rows(most=60), st.integers(0, 20), st.integers(0, 20), st.integers(0, 99))
def test_the_hull_holds_the_cheapest_cut_for_any_prices(rows, fp, fn, seed):
    sweep = Sweep(*rows)
    for amounts in (1, np.random.default_rng(seed).integers(0, 4, len(rows[0]))):
        units = sweep.costs(fn_cost=amounts).units()
        corners = hull_corners(units.fp, -units.fn)
        assert sweep.best(fp, fn * amounts).step in corners


def test_the_hull_of_many_cuts_is_scipys():
    rng = np.random.default_rng(1)
    truth = rng.random(50_000) < 0.3
    sweep = Sweep(truth, rng.normal(truth), sample_weight=rng.random(50_000))
    tp, fp = sweep.totals
    below = [[2 * fp[-1], -1]]
    found = ConvexHull(np.concatenate([np.column_stack([fp, tp]), below])).vertices
    assert sweep.corners.tolist() == sorted({0, *found, len(tp) - 1} - {len(tp)})


def in_few_blocks(find, most):
    """What `find` gives, or why it gives nothing, when the cuts are searched block by block."""
    with patch.object(blocks, "MOST_BLOCKS", most):
        try:
            return find()
        except UnmetRequirement as unmet:
            return str(unmet)


def awkward_sweep(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(300) < rng.choice([0.03, 0.4])
    scores = rng.normal(rng.choice([-1, 0, 2, 9]) * truth).round(rng.choice([1, 9]))
    weights = rng.lognormal(size=300) if seed % 3 == 0 else None
    miss = [7, 0.3, -2, rng.integers(0, 9, 300), rng.integers(-2, 9, 300)][rng.integers(5)]
    prices = {"fn_cost": miss, "tp_cost": rng.choice([0, 0, 1]), "tn_cost": rng.choice([0, -0.1])}
    return Sweep(truth, scores, sample_weight=weights), prices, rng


@pytest.mark.parametrize("name", [None, *METRICS])
def test_searching_by_blocks_finds_what_trying_every_cut_finds(name):
    for seed in range(40):
        sweep, prices, rng = awkward_sweep(seed)
        somewhere = sweep.cut(rng.integers(sweep.last_step))
        rules = [
            f"{each}{rng.choice(['>=', '<', '<='])}{np.nan_to_num(somewhere.metric(each)):.2f}"
            for each in rng.choice(list(METRICS), rng.integers(3))
        ]
        goal = {str(rng.choice(["maximize", "minimize"])): name, "require": rules}
        find = partial(
            sweep.best, **prices, **goal, prevalence=0.2 if seed % 4 and sweep.positives else None
        )
        assert in_few_blocks(find, 17) == in_few_blocks(find, 1000), (seed, goal)


@pytest.mark.parametrize("capacity", [0, 5, 60, np.inf])
def test_searching_by_blocks_finds_the_best_review_band(capacity):
    for seed in range(100):
        sweep, prices, rng = awkward_sweep(seed)
        review = {"review_cost": rng.choice([0, 0.1, 0.4, 5]), "review_capacity": capacity}
        find = partial(sweep.advise, **prices, **review)
        assert in_few_blocks(find, 17).outcome.pair == in_few_blocks(find, 1000).outcome.pair, seed
