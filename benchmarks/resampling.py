"""Resampled counts at every stop."""

import rapidstats

from benchmarks.measuring import ratio, scored_rows, seconds
from cutline import Sweep
from cutline.analysis.stops import stop_steps
from cutline.analysis.strata import strata_between
from cutline.views.scales import round_numbers

_PEER_RESAMPLES = 100


def run() -> None:
    truth, scores = scored_rows(100_000, 0.1)
    sweep = Sweep(truth, scores)
    steps = stop_steps(sweep.costs(), round_numbers(0, 1, 1000))
    own = seconds(
        lambda: strata_between(Sweep(truth, scores).costs(), steps).resampled(1000).counts()
    )

    bootstrap = rapidstats.Bootstrap(iterations=_PEER_RESAMPLES, seed=0)
    stops = sweep.thresholds[steps[1:] - 1].tolist()
    theirs = min(
        seconds(
            lambda thresholds=thresholds: bootstrap.confusion_matrix_at_thresholds(
                truth, scores, thresholds=thresholds, metrics=["tp", "fp"], strategy="cum_sum"
            ),
            1,
        )
        for thresholds in (None, stops)
    )
    what = f"one resample of 100,000 rows at {len(steps):,} stops"
    ratio(what, own, "rapidstats", theirs / _PEER_RESAMPLES * 1000, 50, "ms")
