"""Choose a classifier's decision threshold.

>>> import cutline
>>> sweep = cutline.Sweep([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
>>> sweep.at(0.5)
Cut(tp=2, fp=1, fn=0, tn=1, threshold=0.5)
"""

from cutline.analysis.cut import Cut
from cutline.analysis.metrics import METRICS
from cutline.analysis.sweep import Sweep
from cutline.errors import CutlineError, InputError, UnmetRequirement

__all__ = ["METRICS", "Cut", "CutlineError", "InputError", "Sweep", "UnmetRequirement"]
