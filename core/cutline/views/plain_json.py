"""Results as values that strict JSON can hold."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.kernels.arrays import Array


def plain_json(value: Mapping[str, Any]) -> dict[str, Any]:
    """NaN becomes null, and an infinity the text "inf" or "-inf"."""
    return {name: _plain(each) for name, each in value.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return plain_json(value)
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def column(values: Array) -> list[float | None]:
    """Figures that are only shown, short enough to send by the thousand.

    A share that is not quite 0 or 1 stays so.
    """
    short = np.round(values, 7)
    short = np.where((short == 0) | (short == 1), values, short)
    return [value if math.isfinite(value) else None for value in short.tolist()]


def nullable(values: Array) -> list[Any]:
    """A whole array at once, with null for NaN."""
    boxed = values.astype(object)
    boxed[np.isnan(values)] = None
    return list(boxed.tolist())


def compact(table: Mapping[str, Any]) -> str:
    return json.dumps(table, allow_nan=False, separators=(",", ":"))
