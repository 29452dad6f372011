"""Comparing models, scanning segments, and calibration."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss

import cutline
from cutline import Calibration, Sweep
from tests import populations
from tests.slow_answers import count


def two_models(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.random(rows) < 0.3
    return truth, {"a": rng.normal(1.5 * truth).round(1), "b": rng.normal(truth).round(1)}


def test_delong_agrees_with_the_formula_over_all_pairs():
    truth, scores = two_models()
    wins = [np.sign(s[truth, None] - s[None, ~truth]) / 2 + 0.5 for s in scores.values()]
    covariance = sum(
        np.cov([each.mean(axis) for each in wins]) / wins[0].shape[1 - axis] for axis in (0, 1)
    )
    z = (wins[0].mean() - wins[1].mean()) / np.sqrt([1, -1] @ covariance @ [1, -1])
    found = cutline.compare(truth, scores)
    assert (found.delong[0].z, found.delong[0].p) == pytest.approx((z, 2 * stats.norm.sf(z)))
    expected = stats.norm.interval(0.95, wins[1].mean(), np.sqrt(covariance[1, 1]))
    assert (found.aucs[1].low, found.aucs[1].high) == pytest.approx(expected)


def test_models_are_matched_and_their_disagreements_counted():
    truth, scores = two_models()
    found = cutline.compare(truth, scores, fn_cost=5)
    sweep = Sweep(truth, scores["b"])
    first, other = found.at(1.0, "flagged")
    assert other.cut.flagged == pytest.approx(first.cut.flagged, rel=0.0201)
    first, other = found.at(1.0, "recall")
    assert other.cut.tp == pytest.approx(first.cut.tp, rel=0.0201)
    assert found.at(match="best")[1].cut == sweep.best(fn_cost=5)

    right = [
        (s >= each.cut.threshold) == truth
        for s, each in zip(scores.values(), (first, other), strict=True)
    ]
    wins, losses = np.sum(right[0] & ~right[1]), np.sum(~right[0] & right[1])
    difference = found.difference(first, other)
    assert difference.mcnemar_p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert difference.saving.value == other.cost - first.cost


def test_equal_models_are_seldom_told_apart_and_paired_intervals_cover():
    found = populations.equal_models(400)
    assert found["told apart"] <= 0.08
    assert min(found["catches"], found["saving"]) >= 0.92


def test_segments_are_slow_counts_and_add_up_to_the_whole():
    truth, scores = two_models()
    sites = np.random.default_rng(1).choice(["site 10", "site 2", None], len(truth))
    amounts = np.arange(len(truth), dtype=float)
    found = cutline.segments(truth, scores["a"], sites, 0.5, fn_cost=amounts)
    assert found.names == ("site 2", "site 10", "(no value)")
    for at, site in enumerate(["site 2", "site 10", None]):
        rows = sites == site
        own = tuple(cell[at] for cell in found.counts.by_cell().values())
        assert own == count(truth[rows], scores["a"][rows], 0.5)
        assert found.cost[at] == own[1] + amounts[rows & truth & (scores["a"] < 0.5)].sum()
    assert found.cost.sum() == found.outcome.cost


def test_the_scan_raises_a_false_alarm_no_more_often_than_stated():
    assert populations.scan_of_noise(400)["alarm"] <= 0.05


def test_calibration_agrees_with_scikit_learn():
    rng = np.random.default_rng(3)
    chances, weights = rng.random(500).round(2), rng.random(500) + 0.1
    truth = rng.random(500) < chances**2
    found = Calibration(Sweep(truth, chances, sample_weight=weights))
    refitted = IsotonicRegression().fit_transform(chances, truth, sample_weight=weights)
    score, best = (brier_score_loss(truth, p, sample_weight=weights) for p in (chances, refitted))
    parts = found.brier
    assert (parts.score, parts.miscalibration) == pytest.approx((score, score - best))
    assert parts.uncertainty - parts.discrimination + parts.miscalibration == pytest.approx(score)
    assert sorted(set(found.fitted.round(9))) == pytest.approx(sorted(set(refitted.round(9))))
    assert found.misfit.promised > found.misfit.found
    assert (found.band.low <= found.band.high).all()


def test_true_chances_seldom_fail_the_check():
    assert populations.true_chances(400)["failed"] <= 0.05


def test_net_benefit_by_hand():
    found = Calibration(Sweep([1, 1, 0, 0, 0], [0.9, 0.1, 0.5, 0.25, 0.2]))
    assert found.net_benefit(0.25) == pytest.approx(1 / 5 - 2 / 5 * (0.25 / 0.75))


def test_the_scan_is_fishers_test_with_bonferronis_correction():
    sizes, misses = [40, 400, 400], [16, 40, 44]
    scores = np.concatenate([np.arange(n) >= k for n, k in zip(sizes, misses, strict=True)])
    (found,) = cutline.segments([1] * 840, scores, np.repeat([0, 1, 2], sizes), 0.5).findings
    exact = stats.fisher_exact([[16, 24], [84, 716]], alternative="greater").pvalue
    assert (found.segment, found.p) == ("0", pytest.approx(3 * exact))


@pytest.mark.parametrize("size", [1e-4, 1, 1e4])
def test_the_size_of_the_weights_or_of_the_volume_does_not_hide_false_chances(size):
    rng = np.random.default_rng(5)
    chances = rng.random(400)
    truth, weights = rng.random(400) < chances**2, rng.uniform(1, 2, 400)
    weighted = Sweep(truth, chances, sample_weight=size * weights)
    for sweep in (weighted, Sweep(truth, chances).restated(volume=400 * size)):
        assert Calibration(sweep).misfit.promised > Calibration(sweep).misfit.found


def test_calibration_of_many_restated_scores_agrees_with_sums_over_the_rows():
    rng = np.random.default_rng(6)
    chances = rng.random(300_000)
    truth = rng.random(300_000) < chances
    found = Calibration(Sweep(truth, chances).restated(prevalence=0.1))
    weights = np.where(truth, 0.1 / truth.mean(), 0.9 / (1 - truth.mean()))
    score = brier_score_loss(truth, chances, sample_weight=weights)
    assert found.brier.score == pytest.approx(score)
    inside = (chances >= found.misfit.low) & (chances <= found.misfit.high)
    assert found.misfit.promised == pytest.approx(weights[inside] @ chances[inside])
    assert found.misfit.found == pytest.approx(weights[inside] @ truth[inside])


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Enum(["b", "unused", "", "a"])])
def test_a_null_in_a_polars_column_is_no_value_and_not_an_empty_one(kind):
    labels = pl.concat([pl.Series(part, dtype=kind) for part in (["a", ""], [None, "b", "a"])])
    found = cutline.segments([1] * 5, [1] * 5, labels, 0.5)
    assert dict(zip(found.names, found.counts.tp, strict=True)) == {
        "": 1,
        "a": 2,
        "b": 1,
        "(no value)": 1,
    }
    assert cutline.matrix(labels[3:], ["b", "b"]).counts.tolist() == [[0, 1], [0, 1]]
    with pytest.raises(cutline.InputError, match="missing"):
        cutline.matrix(labels, ["a"] * 5)
