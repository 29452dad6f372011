"""Resampled intervals: on a cost, on a saving, and along the curves."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.arrays import Array, Flags, ratio
from cutline.analysis.bundles import Bundles
from cutline.analysis.costs import Costs
from cutline.analysis.goal import ROUNDING, Goal
from cutline.analysis.intervals import TAIL, Interval, middle
from cutline.analysis.ladder import Ladder
from cutline.analysis.metrics import METRICS
from cutline.analysis.pooling import pooled_between
from cutline.analysis.stops import spread_steps
from cutline.analysis.strata import UNCHANGED, strata_between, strata_of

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
    steps = np.unique([0, costs.tally.last_step, *np.ravel(pairs)])
    ladder = strata_between(costs, steps).with_half_rows().resampled()
    places = np.searchsorted(steps, pairs).tolist()
    return [ladder.cost_of_pair(act, review, review_price) for act, review in places]


def switch_intervals(costs: Costs, switch: Bundles) -> tuple[Interval, Interval]:
    """The saving, and the extra catches, from flagging some rows in place of others."""
    ladder = strata_of(costs, switch, UNCHANGED + 1).with_half_rows().resampled()

    def gain(totals: Array) -> Interval:
        dropped, added = np.diff(totals[:, :3]).T
        return middle(added - dropped)

    return gain(ladder.spared - ladder.alarms), gain(ladder.tp)


def as_good_as(costs: Costs, goal: Goal, best: int, allowed: Flags) -> tuple[int, int]:
    """The strictest and the most lenient allowed step that the data cannot tell from `best`."""
    last = costs.tally.last_step
    nearby = np.geomspace(1, last, 60).astype(int)
    around = np.clip(np.concatenate([best - nearby, [best], best + nearby]), 0, last)
    steps = np.union1d(spread_steps(costs.tally, 300), around)
    ladder = pooled_between(costs, steps).resampled()
    if goal.metric is None:
        loss = ladder.costs
    else:
        loss = goal.metric.of(ladder.counts()) * (-1 if goal.highest else 1)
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
    tally = costs.tally
    steps = spread_steps(tally, 2 * _BAND_POINTS) if steps is None else steps
    ladder = pooled_between(costs, steps).resampled()
    cost = Band(steps, *middle(ladder.costs))
    if not (tally.positives and tally.negatives):
        return CurveBands(None, None, cost)
    return CurveBands(*_rate_bands(ladder), cost)


def _rate_bands(ladder: Ladder) -> tuple[Band, Band]:
    counts = ladder.counts()
    recall, alarm_rate = (METRICS[name].of(counts) for name in ("recall", "false_alarm_rate"))
    even = np.linspace(0, 1, _BAND_POINTS + 1)[1:]
    recalls = _read_off(even**3, alarm_rate, recall)
    caught = even * ladder.tp[:, -1:]
    precisions = ratio(caught, caught + _read_off(even * (1 - ROUNDING), recall, ladder.fp))
    return Band(even**3, *middle(recalls)), Band(even, *middle(precisions))


def _read_off(at: Array, xs: Array, ys: Array) -> Array:
    return np.array([np.interp(at, x, y) for x, y in zip(xs, ys, strict=True)])
