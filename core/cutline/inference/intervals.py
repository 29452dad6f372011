"""Until its callers use `Sampling`."""

from typing import Any

from cutline.inference.effective import SampledCounts
from cutline.inference.effective import middle as middle
from cutline.inference.effective import wilson as wilson
from cutline.inference.results import Interval as Interval


def typical_weight(counts: Any, squares: Any, cells: Any) -> Any:
    return SampledCounts(counts, squares).typical_weight(cells)


def share_interval(metric: Any, counts: Any, squares: Any) -> Interval:
    return SampledCounts(counts, squares).interval(metric)


def metric_intervals(counts: Any, squares: Any, metrics: Any) -> dict[str, Interval]:
    return SampledCounts(counts, squares).intervals(metrics)
