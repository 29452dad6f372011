"""Resampled intervals: on a cost, on a saving, and along the curves."""

from dataclasses import dataclass

import numpy as np

from cutline.counts.arrays import Array, Flags, ratio
from cutline.counts.binned import BinnedCounts
from cutline.counts.costs import Costs
from cutline.counts.metrics import METRICS
from cutline.counts.stops import spread_steps
from cutline.inference.intervals import TAIL, Interval, middle
from cutline.inference.pooling import pooled_between
from cutline.inference.replicates import Replicates
from cutline.inference.strata import UNCHANGED, strata_between, strata_of
from cutline.policy.goal import ROUNDING, Goal

Pair = tuple[int, int]
"""The steps of the cut to act on and of the cut to review down to. Equal for a single cut."""

_BAND_POINTS = 160


def cost_interval(costs: Costs, pair: Pair, review_price: float = 0) -> Interval:
    """Where the average cost of this many rows lies, at a cut that was not tuned on them."""
    (draws,) = _cost_draws(costs, [pair], review_price)
    return middle(draws)


def saving_interval(costs: Costs, old: Pair, new: Pair, review_price: float = 0) -> Interval:
    """Paired: only the rows that the two cuts treat differently add noise."""
    before, after = _cost_draws(costs, [old, new], review_price)
    return middle(before - after)


def _cost_draws(costs: Costs, pairs: list[Pair], review_price: float) -> list[Array]:
    steps = np.unique([0, costs.sweep.last_step, *np.ravel(pairs)])
    replicates = strata_between(costs, steps).with_half_rows().resampled()
    places = np.searchsorted(steps, pairs).tolist()
    return [replicates.cost_of_pair(act, review, review_price) for act, review in places]


def switch_intervals(costs: Costs, switch: BinnedCounts) -> tuple[Interval, Interval]:
    """The saving, and the extra catches, from flagging some rows in place of others."""
    replicates = strata_of(costs, switch, UNCHANGED + 1).with_half_rows().resampled()

    def gain(totals: Array) -> Interval:
        dropped, added = np.diff(totals[:, :3]).T
        return middle(added - dropped)

    return gain(replicates.spared - replicates.alarms), gain(replicates.tp)


def as_good_as(costs: Costs, goal: Goal, best: int, allowed: Flags) -> tuple[int, int]:
    """The strictest and the most lenient allowed step that the data cannot tell from `best`."""
    last = costs.sweep.last_step
    nearby = np.geomspace(1, last, 60).astype(int)
    around = np.clip(np.concatenate([best - nearby, [best], best + nearby]), 0, last)
    steps = np.union1d(spread_steps(costs.sweep, 300), around)
    replicates = pooled_between(costs, steps).resampled()
    if goal.metric is None:
        loss = replicates.costs
    else:
        loss = goal.metric.of(replicates.counts()) * (-1 if goal.highest else 1)
    at_best = loss[:, [np.searchsorted(steps, best)]]
    wins = np.mean(loss <= at_best + ROUNDING * np.abs(at_best), axis=0)
    close = steps[((wins >= TAIL) & allowed[steps]) | (steps == best)]
    return int(close[0]), int(close[-1])


@dataclass(frozen=True)
class Band:
    """A pointwise 95% band: at each `x`, the curve lies between `low` and `high`."""

    x: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class CurveBands:
    roc: Band | None
    precision_recall: Band | None
    cost: Band
    """Its `x` is steps."""


def curve_bands(costs: Costs, steps: Array | None = None) -> CurveBands:
    sweep = costs.sweep
    steps = spread_steps(sweep, 2 * _BAND_POINTS) if steps is None else steps
    replicates = pooled_between(costs, steps).resampled()
    cost = Band(steps, *middle(replicates.costs))
    if not (sweep.positives and sweep.negatives):
        return CurveBands(None, None, cost)
    return CurveBands(*_rate_bands(replicates), cost)


def _rate_bands(replicates: Replicates) -> tuple[Band, Band]:
    counts = replicates.counts()
    recall, alarm_rate = (METRICS[name].of(counts) for name in ("recall", "false_alarm_rate"))
    even = np.linspace(0, 1, _BAND_POINTS + 1)[1:]
    recalls = _read_off(even**3, alarm_rate, recall)
    caught = even * replicates.tp[:, -1:]
    precisions = ratio(caught, caught + _read_off(even * (1 - ROUNDING), recall, replicates.fp))
    return Band(even**3, *middle(recalls)), Band(even, *middle(precisions))


def _read_off(at: Array, xs: Array, ys: Array) -> Array:
    return np.array([np.interp(at, x, y) for x, y in zip(xs, ys, strict=True)])
