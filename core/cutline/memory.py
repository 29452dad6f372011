"""Keeping a long-running server's memory small, and its pauses short."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """Call it before threads start: the heap that glibc gives each could never be trimmed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    gc.collect()
    if _GLIBC:  # it would keep what was freed for itself
        _GLIBC.malloc_trim(0)


@contextmanager
def lasting() -> Iterator[None]:
    """What is made in here stays, so the garbage collector need never look at it."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()
