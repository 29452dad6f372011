"""A memory for results that are slow to make and large to keep."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

Made = TypeVar("Made")


class Latest:
    """Keeps one thing for each name: the one for the key that was last asked for."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}

    def __call__(self, name: Hashable, make: Callable[[], Made], key: Hashable = None) -> Made:
        kept = self._kept.get(name)
        if kept is None or kept[0] != key:
            kept = self._kept[name] = (key, make())
        return cast(Made, kept[1])
