import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline import Sweep
from cutline.counts.amounts import Amounts
from cutline.counts.binned import Grouping
from cutline.counts.stops import spread_steps
from cutline.inference.pooling import pooled
from cutline.inference.strata import strata_between
from cutline.kernels.sums import pair_counts


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    truth = rng.random(5000) < 0.3
    return pl.DataFrame(
        {
            "positive": truth,
            "score": rng.normal(truth).round(3),
            "weight": rng.lognormal(size=5000),
            "amount": rng.normal(2, 3, 5000),
            "group": rng.integers(0, 7, 5000) * 2,
        }
    )


def sums_by_band(frame):
    sums = frame.group_by("score_bin", "group", "positive").agg(pl.sum("rows", "weight", "amount"))
    return sums.sort("score_bin", "group", "positive").to_numpy()


def assert_sums_of_rows(binned, rows, band_of_row):
    found = {name: getattr(binned, name) for name in ("score_bin", "group", "positive", "rows")}
    found |= {"weight": binned.sum_of(None), "amount": binned.sum_of(binned.columns[0])}
    slow = rows.with_columns(
        score_bin=band_of_row, rows=1, amount=pl.col("amount") * pl.col("weight")
    )
    assert sums_by_band(pl.DataFrame(found)) == pytest.approx(sums_by_band(slow))


def sweep_of(rows):
    sweep = Sweep(rows["positive"], rows["score"], sample_weight=rows["weight"])
    amounts = Amounts("amount", rows["amount"].to_numpy())
    return sweep, [amounts]


@pytest.mark.parametrize("by_size", [False, True])
@pytest.mark.parametrize("inner", [[], [0], [1], [700], [5, 6, 900, 901, 2000]])
def test_an_aggregate_between_any_steps_holds_the_sums_of_the_rows(rows, by_size, inner):
    sweep, sums = sweep_of(rows)
    steps = np.array([0, *inner, sweep.last_step])
    binned = sweep.aggregate(steps, Grouping("group", (), rows["group"].to_numpy()), sums, by_size)
    assert_sums_of_rows(binned, rows, np.sum([~sweep.flags(step) for step in steps[1:]], axis=0))


def test_rows_set_apart_leave_the_sums_of_the_others(rows):
    sweep, sums = sweep_of(rows)
    bands = np.random.default_rng(1).integers(0, 3, len(rows))
    apart = np.flatnonzero(bands < 2)
    binned = sweep.apart(apart, bands[apart], 2, sums)
    assert_sums_of_rows(binned, rows.with_columns(group=0), bands)


def test_a_finer_spread_holds_a_coarser_one(rows):
    sweep = Sweep(rows["positive"], rows["score"] + rows["weight"] / 1e6)
    assert (
        set(spread_steps(sweep, 40))
        < set(spread_steps(sweep, 300))
        < set(spread_steps(sweep, 3000))
    )


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=9), st.sampled_from([1, 30_000]))
def test_weighted_sums_are_accurate_and_the_same_in_any_order(sizes, repeats):
    values = np.repeat(sizes, repeats)
    codes = np.zeros(len(values), int)
    orders = values, np.random.default_rng(0).permutation(values)
    first, second = (pair_counts(codes, codes, (1, 1), each).item() for each in orders)
    assert first == second
    assert abs(first - math.fsum(values)) <= 1e-15 * math.fsum(abs(values))


def test_pooled_strata_resample_and_fold_as_the_strata_do():
    rng = np.random.default_rng(2)
    truth, (weights, amounts) = rng.random(50_000) < 0.3, rng.lognormal(size=(2, 50_000))
    sweep = Sweep(truth, rng.normal(truth), sample_weight=weights)
    steps = np.array([0, 30, 9000, 25_000, 50_000])
    strata = strata_between(sweep.costs(fn_cost=amounts, tp_cost=0.5), steps)
    few = pooled(strata)
    assert len(few.rows) < len(strata.rows) / 10

    def figures(replicates):
        return np.column_stack([replicates.total(), replicates.tp[:, 1:], replicates.fp[:, 2:]])

    def folds(each):
        return each.replicates(np.concatenate([each.folds(5, rng) for _ in range(800)]))

    assert figures(few.replicates(few.rows[None])) == pytest.approx(
        figures(strata.replicates(strata.rows[None]))
    )
    for draw in (lambda each: each.resampled(4000), folds):
        expected, found = (figures(draw(each)) for each in (strata, few))
        assert found.std(axis=0) == pytest.approx(expected.std(axis=0), rel=0.07)
        assert np.corrcoef(found.T) == pytest.approx(np.corrcoef(expected.T), abs=0.08)
