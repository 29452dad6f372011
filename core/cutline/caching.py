"""A `cached_property` with which no object waits for another.

Python 3.11's holds one lock for a whole class, so that every upload would wait for a large one.
Later ones hold none, so that two threads would prepare the same board twice.
"""

from threading import RLock
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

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
