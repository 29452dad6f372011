"""Choose a classifier's decision threshold.

>>> import cutline
>>> sweep = cutline.Sweep([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
>>> sweep.at(0.5)
Cut(tp=2, fp=1, fn=0, tn=1, threshold=0.5)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cutline.counts.cut import Cut
from cutline.counts.metrics import METRICS
from cutline.errors import CutlineError, Doubt, InputError, UnmetRequirement
from cutline.sweep import Sweep

if TYPE_CHECKING:
    from cutline.analyses.calibration import Calibration
    from cutline.analyses.from_arrays import compare
    from cutline.analyses.segments import segments
    from cutline.counts.confusion import Confusion
    from cutline.counts.predictions import matrix, predictions
    from cutline.data.files import read
    from cutline.lake import Lake
    from cutline.notebook import board, report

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
    "Calibration": "analyses.calibration",
    "Confusion": "counts.confusion",
    "Lake": "lake",
    "board": "notebook",
    "compare": "analyses.from_arrays",
    "matrix": "counts.predictions",
    "predictions": "counts.predictions",
    "read": "data.files",
    "report": "notebook",
    "segments": "analyses.segments",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'cutline' has no attribute {name!r}")
    return getattr(import_module(f"cutline.{_ON_DEMAND[name]}"), name)
