"""Keeps each tab's workspace across a reload: in memory only, and bounded in size and time."""

import os
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

import streamlit as st
from cachetools import TTLCache

COOKIE = "cutline_browser"
TAB = "tab"
MOST_BYTES = 4 * 2**30
IDLE_SECONDS = float(os.environ.get("CUTLINE_KEEP_SECONDS", 30 * 60))
_LEAST_BYTES = 4 * 2**20  # so that the number of workspaces is bounded too


class Sized(Protocol):
    @property
    def size_in_memory(self) -> int: ...


Held = TypeVar("Held", bound=Sized)
Key = tuple[str, str]


class Store(Generic[Held]):
    def __init__(
        self, most_bytes: int = MOST_BYTES, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._lock = threading.Lock()
        self._held: TTLCache[Key, Held] = TTLCache(most_bytes, IDLE_SECONDS, clock, _size)

    def get(self, key: Key) -> Held | None:
        with self._lock:
            return self._held.get(key)

    def keep(self, key: Key, held: Held) -> bool:
        """False if it is too large to keep."""
        with self._lock:
            self._held.pop(key, None)
            fits = _size(held) <= self._held.maxsize
            if fits:
                self._held[key] = held
            return fits

    def expire(self) -> int:
        """Drops what has been idle too long, and counts the rest."""
        with self._lock:
            self._held.expire()
            return len(self._held)


def _size(held: Sized) -> int:
    return max(held.size_in_memory, _LEAST_BYTES)


KEPT: Store[Any] = Store()


def key_of_this_tab() -> Key:
    """The browser's secret, which no link holds, and the tab's name, which its address does."""
    if "store_key" not in st.session_state:
        browser = st.context.cookies.get(COOKIE) or secrets.token_urlsafe(32)
        st.session_state.store_key = (browser, st.query_params.get(TAB) or secrets.token_urlsafe(6))
    key: Key = st.session_state.store_key
    return key


def rename_this_tab() -> None:
    st.session_state.store_key = (key_of_this_tab()[0], secrets.token_urlsafe(6))
