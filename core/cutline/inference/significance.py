"""Until its callers use `Sampling`."""

from typing import Any

from cutline.inference.effective import RISK as RISK
from cutline.inference.paired import Areas as Areas
from cutline.inference.paired import Switch
from cutline.inference.results import Test as Test


def mcnemar(switch: Switch, sampling_weights: Any) -> tuple[float, float, float]:
    return switch.mcnemar()
