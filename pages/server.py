"""The server's life: private from the start, warm for a first visitor, lean when they leave."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime

from cutline import memory
from cutline.errors import CutlineError
from cutline.opening import OPENING
from cutline.views.board_table import board_of
from pages import samples, store

_SECONDS_BETWEEN_SWEEPS = 5

# Streamlit would ask the internet for this machine's address, both to print it and whenever a
# page from another site knocks. No setting turns that off.
net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
memory.use_one_heap()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 0  # no limit: an upload never passes through a temporary file

    threading.Thread(target=_warm_up, daemon=True).start()
    sweeper = asyncio.create_task(_give_memory_back())
    yield
    sweeper.cancel()


def _warm_up() -> None:
    """Prepares the first board while the browser is still loading the page."""
    opening = OPENING[0] if OPENING else samples.open_sample(samples.FIRST)
    with suppress(CutlineError):
        if study := opening.study:
            _ = board_of(study).json


async def _give_memory_back() -> None:
    held = 0
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        # Streamlit lets go of closed sessions only when they are counted, which is not public.
        sessions = len(runtime.get_instance()._session_mgr._session_storage._cache)  # type: ignore[attr-defined]
        before, held = held, sessions + store.KEPT.expire()
        if held < before:
            memory.give_back()
