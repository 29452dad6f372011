"""Results that are slow to make, kept so that no thread waits for another's unrelated work."""

from collections.abc import Callable, Hashable
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any, TypeVar, cast

__all__ = ["Cache", "cached_property"]

Made = TypeVar("Made")
_MOST_ENTRIES = 256


class Cache:
    """Keeps the last `keep` results of each name, and drops the least recently used names."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._entries: dict[tuple[Hashable, Hashable], _Entry] = {}

    def __call__(
        self, name: Hashable, make: Callable[[], Made], key: Hashable = None, keep: int = 1
    ) -> Made:
        with self._lock:
            entry = self._entries.pop((name, key), None) or _Entry()
            self._entries[name, key] = entry
            outdated = [each for each in self._entries if each[0] == name][:-keep]
            for each in {*outdated, *list(self._entries)[:-_MOST_ENTRIES]}:
                del self._entries[each]
        with entry.lock:
            if not entry.made:
                entry.made.append(make())
        return cast(Made, entry.made[0])

    def __contains__(self, name: Hashable) -> bool:
        with self._lock:
            return any(own == name and entry.made for (own, _), entry in self._entries.items())

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        return Cache, ()


class _Entry:
    def __init__(self) -> None:
        self.lock = RLock()
        self.made: list[Any] = []


# Python 3.11's cached_property holds one lock for a whole class, so that every upload would wait
# for a large one. Later ones hold none, so that two threads would prepare the same board twice.
if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251
else:

    class cached_property:
        def __init__(self, compute):
            self._compute, self.__doc__ = compute, compute.__doc__
            self._locks = {}  # kept off the objects, which are copied and pickled

        def __set_name__(self, owner, name):
            self._name = name

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            known = instance.__dict__
            try:
                with self._locks.setdefault(id(instance), RLock()):
                    if self._name not in known:
                        known[self._name] = self._compute(instance)
                    return known[self._name]
            finally:
                self._locks.pop(id(instance), None)
