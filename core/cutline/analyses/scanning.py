"""Which segments stand out, allowing for how many were looked at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from cutline.counts.binned import Grouping
from cutline.counts.metrics import METRICS
from cutline.inference.effective import RISK, SampledCounts, bonferroni
from cutline.kernels.arrays import Array, ratio
from cutline.policy.evaluation import Evaluation

WATCHED = ("miss_rate", "false_alarm_rate")
_SMALLEST_EXCESS = 1.1


@dataclass(frozen=True)
class Finding:
    """In this segment the `metric` is `value`, against `reference`. `p` is corrected."""

    by: str
    segment: str
    metric: str
    value: float
    reference: float
    p: float


class Segmented(Protocol):
    @property
    def grouping(self) -> Grouping: ...
    @property
    def sampled(self) -> SampledCounts: ...


class _Tested(NamedTuple):
    """One rate in each segment. `p` is NaN where it could not be tested."""

    grouping: Grouping
    metric: str
    value: Array
    reference: Array
    p: Array


def scan(all_segments: Sequence[Segmented]) -> list[Finding]:
    """The segments with more misses or false alarms than the rest, at a 5% risk in all."""
    return _findings([_against_the_rest(each, name) for each in all_segments for name in WATCHED])


def _against_the_rest(segments: Segmented, name: str) -> _Tested:
    metric, counts = METRICS[name], segments.sampled.counts
    own, rest = metric.of(counts), metric.of(counts.map(lambda cell: cell.sum() - cell))
    p = segments.sampled.excess(metric, own > _SMALLEST_EXCESS * rest)
    return _Tested(segments.grouping, name, own, rest, np.where(np.isnan(own + rest), np.nan, p))


def worse_somewhere(
    leader: Evaluation, other: Evaluation, groupings: Sequence[Grouping]
) -> list[Finding]:
    """The segments in which the better model makes more mistakes of one kind than the other."""
    switch = leader.switch_from(other)

    def tested(by: Grouping) -> Iterator[_Tested]:
        own = leader.sampling.by_segment(by, leader.steps).counts
        sizes = own.tp + own.fn, own.fp + own.tn
        for name, size, more, p in zip(WATCHED, sizes, *switch.more_mistakes(by), strict=True):
            value = METRICS[name].of(own)
            reference = value - ratio(more, size)
            matters = np.where(value > _SMALLEST_EXCESS * reference, p, 1.0)
            yield _Tested(by, name, value, reference, np.where(np.isnan(value), np.nan, matters))

    return _findings([each for by in groupings for each in tested(by)])


def _findings(tests: Sequence[_Tested]) -> list[Finding]:
    findings = []
    corrected = bonferroni([each.p for each in tests])
    for (by, name, value, reference, _), p in zip(tests, corrected, strict=True):
        findings += [
            Finding(by.by, by.names[at], name, float(value[at]), float(reference[at]), float(p[at]))
            for at in np.flatnonzero(p <= RISK)
        ]
    return sorted(findings, key=lambda finding: finding.p)
