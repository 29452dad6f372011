"""Two jobs at once. numpy lets go of the interpreter lock, so threads are enough."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

First = TypeVar("First")
Second = TypeVar("Second")

WORTH_A_THREAD = 200_000
PIECE = 2**16
"""Rows that stay in the processor's cache."""


def both(
    first: Callable[[], First], second: Callable[[], Second], rows: int
) -> tuple[First, Second]:
    if rows < WORTH_A_THREAD:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(second)
        return first(), pending.result()


def in_halves(job: Callable[[slice], First], rows: int) -> tuple[First, First]:
    return both(lambda: job(slice(0, rows // 2)), lambda: job(slice(rows // 2, rows)), rows)


def pieces(part: slice, size: int = PIECE) -> list[slice]:
    return [slice(at, min(at + size, part.stop)) for at in range(part.start, part.stop, size)]


def in_pieces(job: Callable[[slice], object], rows: int) -> None:
    """For a job of several steps, whose arrays between the steps would be slow to allocate."""
    in_halves(lambda half: list(map(job, pieces(half))), rows)


def gathered(values: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """`values[places]`. Reading memory at random is slow, and twice as fast on two threads."""
    found = np.empty(len(places), values.dtype)
    in_halves(lambda part: values.take(places[part], out=found[part], mode="wrap"), len(places))
    return found
