"""Until its callers use `Sampling`."""

from typing import Any

from cutline.inference.paired import Switch
from cutline.inference.replicates import Replicates
from cutline.inference.results import Band as Band
from cutline.inference.results import CurveBands as CurveBands
from cutline.inference.results import Interval

_rate_bands = Replicates.rate_bands


def switch_intervals(costs: Any, switch: Switch) -> tuple[Interval, Interval]:
    return switch.intervals()
