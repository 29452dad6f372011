"""Seeded simulations on populations whose truth is known, and published figures."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

from cutline import Sweep, UnmetRequirement
from cutline.policy.evaluation import Evaluation
from tests import populations
from tests.populations import GUARANTEES, POPULATIONS, Population
from tests.slow_answers import scored_rows


def noise(rate, trials):
    """Three standard errors of a simulated rate."""
    return 3 * math.sqrt(rate * (1 - rate) / trials)


@pytest.mark.parametrize("population", POPULATIONS)
def test_intervals_cover_as_stated(population):
    for name, rate in populations.fixed_cut_coverage(POPULATIONS[population], 500).items():
        assert rate == pytest.approx(0.95, abs=noise(0.95, 500)), name


def test_bands_cover_as_stated():
    for name, rate in populations.band_coverage(Population(rows=1000), 100).items():
        assert rate >= 0.95 - noise(0.95, 100), name


def test_the_held_out_cost_is_close_to_the_true_one_and_the_tuned_cost_is_not():
    found = populations.tuned_cut(Population(rows=300), 200)
    assert found["tuned"] < 0.85
    assert found["held out"] == pytest.approx(1, abs=0.06)
    assert min(found["cost"], found["saving"], found["as good"]) >= 0.95 - noise(0.95, 200)


@pytest.mark.parametrize("floors", GUARANTEES)
def test_guarantees_hold_and_are_not_needlessly_timid(floors):
    found = populations.guarantee(Population(), 400, *GUARANTEES[floors])
    assert found["broken"] <= 0.05
    assert found["given"] > 0.9
    assert found["margin"] < 0.09


def test_a_naive_floor_holds_about_half_the_time():
    found = populations.guarantee(Population(), 400, *GUARANTEES["recall"], confidence=None)
    assert found["broken"] == pytest.approx(0.5, abs=0.1)


def test_a_recall_guarantee_is_the_order_statistic():
    sweep = Sweep([1] * 200, np.arange(200))
    needed = min(k for k in range(201) if binom.sf(k - 1, 200, 0.8) <= 0.05)
    assert sweep.best(minimize="flagged", require="recall>=0.8", confidence=0.95).tp == needed


@pytest.mark.parametrize("rule", ["recall>=0.95", "miss_rate<=0.05"])
def test_95_percent_recall_at_95_percent_confidence_takes_59_positives(rule):
    assert Sweep([1] * 59, range(59)).best(require=rule, confidence=0.95).tp == 59
    with pytest.raises(UnmetRequirement, match="at least 59 labelled positives"):
        Sweep([1] * 58, range(58)).best(require=rule, confidence=0.95)


@pytest.mark.parametrize("caught", [0, 1, 17, 42])
def test_wilson_intervals_agree_with_scipy(caught):
    sweep = Sweep([1] * 42, range(42))
    interval = Evaluation.of(sweep.costs(), sweep.top(caught)).intervals["recall"]
    assert interval == pytest.approx(binomtest(caught, 42).proportion_ci(method="wilson"))


def figures(sweep, **prices):
    advice = sweep.advise(**prices)
    return advice.cost, advice.held_out, advice.as_good, advice.outcome.intervals


def test_repeat_weights_are_repeated_rows_and_sampling_weights_are_not():
    rng = np.random.default_rng(3)
    truth, weights = rng.integers(0, 2, 200), rng.integers(1, 9, 200)
    scores = rng.normal(truth)
    repeated = Sweep(np.repeat(truth, weights), np.repeat(scores, weights))
    assert figures(Sweep(truth, scores, None, weights, weight_kind="repeats")) == figures(repeated)
    sampled, plain = (s.advise().cost for s in (Sweep(truth, scores, None, weights), repeated))
    assert sampled.high - sampled.low > 2 * (plain.high - plain.low)


def test_row_order_changes_no_resampled_result():
    rng = np.random.default_rng(4)
    truth = rng.integers(0, 2, 500)
    columns = np.array([truth, rng.normal(truth).round(1), *rng.lognormal(size=(2, 500))])
    first, second = (
        figures(Sweep(y, scores, sample_weight=weights), fn_cost=amounts)
        for y, scores, weights, amounts in (columns, rng.permutation(columns, axis=1))
    )
    assert first == second


@given(scored_rows(), st.integers(0, 4), st.integers(0, 12), st.integers(0, 9), st.integers(0, 9))
def test_the_best_review_band_is_the_best_of_all_pairs(rows, price, capacity, fp, fn):
    sweep = Sweep(*rows)
    cuts = [sweep.cut(step) for step in range(sweep.last_step + 1)]
    best = min(
        (fp * act.fp + fn * low.fn + price * (low.flagged - act.flagged), low.step, act.step)
        for act, low in itertools.combinations_with_replacement(cuts, 2)
        if low.flagged - act.flagged <= capacity
    )
    found = sweep.advise(fp, fn, review_cost=price, review_capacity=capacity).outcome
    assert (found.cost, *found.pair[::-1]) == best


def test_the_safe_price_ratios_are_those_at_which_the_cut_is_within_five_percent():
    sweep, _ = Population().draw(np.random.default_rng(5))
    advice = sweep.advise(fp_cost=2, fn_cost=20)
    found = advice.sensitivity
    assert found.ratio == pytest.approx(10)
    for ratio in np.geomspace(0.2, 500, 200):
        best = sweep.best(fp_cost=1, fn_cost=ratio)
        close = advice.cut.fp + ratio * advice.cut.fn <= 1.05 * (best.fp + ratio * best.fn)
        assert close == (found.safe[0] <= ratio <= found.safe[1])
        assert found.steps[np.searchsorted(found.ratios, ratio)] == best.step


@given(scored_rows(most=6), st.sampled_from([None, "f1"]), st.sampled_from([1, -1, 0]))
def test_advice_on_the_smallest_inputs_brackets_its_own_cost(rows, maximize, price):
    advice = Sweep(*rows).advise(fn_cost=price, maximize=maximize)
    assert advice.cost.low <= advice.outcome.cost <= advice.cost.high
    assert advice.as_good[0].step <= advice.cut.step <= advice.as_good[1].step


def test_the_cheapest_cut_at_each_ratio_is_found_among_refunds_too():
    rng = np.random.default_rng(6)
    truth, (fees, amounts) = rng.random(300) < 0.4, rng.normal(1, 2, (2, 300))
    sweep = Sweep(truth, rng.normal(truth))
    found = sweep.advise(fp_cost=fees, fn_cost=amounts).sensitivity
    for times in np.geomspace(0.01, 100, 50):
        best = sweep.best(fp_cost=fees, fn_cost=times * amounts)
        assert found.steps[np.searchsorted(found.ratios, times * found.ratio)] == best.step
