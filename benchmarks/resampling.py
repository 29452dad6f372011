"""Resampled counts at every stop."""

import rapidstats

from benchmarks.measuring import ratio, scored_rows, seconds
from cutline import Sweep
from cutline.counts.stops import stop_steps
from cutline.inference.effective import middle
from cutline.inference.strata import strata_between
from cutline.views.scales import round_numbers

_PEER_RESAMPLES = 20


def run() -> None:
    truth, scores = scored_rows(100_000, 0.1)
    sweep = Sweep(truth, scores)
    steps = stop_steps(sweep.costs(), round_numbers(0, 1, 1000))

    def intervals_at_every_stop() -> object:
        replicates = strata_between(Sweep(truth, scores).costs(), steps).resampled(1000)
        return middle(replicates.tp), middle(replicates.fp)

    own = seconds(intervals_at_every_stop)  # seconds for 1,000 is milliseconds for one

    # Its fastest way: Poisson resampling, two metrics, and only the same stops.
    peer = rapidstats.Bootstrap(_PEER_RESAMPLES, sampling_method="poisson", seed=0)
    how = {"thresholds": sweep.thresholds[steps[1:] - 1].tolist(), "strategy": "cum_sum"}
    theirs = seconds(
        lambda: peer.confusion_matrix_at_thresholds(truth, scores, metrics=["tp", "fp"], **how), 1
    )
    what = f"one resample of 100,000 rows at {len(steps):,} stops"
    ratio(what, own, "rapidstats", theirs / _PEER_RESAMPLES * 1000, 50, "ms")
