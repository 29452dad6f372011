"""Choose a classifier's decision threshold.

>>> import cutline
>>> sweep = cutline.Sweep([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
>>> sweep.at(0.5)
Cut(tp=2, fp=1, fn=0, tn=1, threshold=0.5)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.analysis.cut import Cut
from cutline.analysis.metrics import METRICS
from cutline.analysis.sweep import Sweep
from cutline.errors import CutlineError, Doubt, InputError, UnmetRequirement

if TYPE_CHECKING:
    from cutline.analysis.calibration import Calibration
    from cutline.analysis.comparison import compare
    from cutline.analysis.confusion import Confusion
    from cutline.analysis.predictions import matrix, predictions
    from cutline.analysis.segments import segments
    from cutline.lake.api import Lake
    from cutline.notebook import board, report
    from cutline.reading.files import read

__all__ = [
    "METRICS",
    "Calibration",
    "Confusion",
    "Cut",
    "CutlineError",
    "Doubt",
    "InputError",
    "Lake",
    "Sweep",
    "UnmetRequirement",
    "board",
    "compare",
    "matrix",
    "predictions",
    "read",
    "report",
    "segments",
]

# A program that only wants a sweep should not wait for these.
_ON_DEMAND = {
    "Calibration": "analysis.calibration",
    "Confusion": "analysis.confusion",
    "Lake": "lake.api",
    "board": "notebook",
    "compare": "analysis.comparison",
    "matrix": "analysis.predictions",
    "predictions": "analysis.predictions",
    "read": "reading.files",
    "report": "notebook",
    "segments": "analysis.segments",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'cutline' has no attribute {name!r}")
    return getattr(import_module(f"cutline.{_ON_DEMAND[name]}"), name)
