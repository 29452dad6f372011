"""The server's life: warm for a first visitor, and lean when they leave."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit import cli_util, config, runtime
from streamlit.web.server import server_util

from cutline import memory
from cutline.analyses.initial_data import INITIAL_DATA
from cutline.errors import CutlineError
from cutline.views.board_table import board_of
from pages.parts import uploads
from pages.session import samples, store

_SECONDS_BETWEEN_SWEEPS = 5

memory.use_one_heap()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    if config._server_mode in ("starlette-app", "starlette-app-direct"):  # else the port is unknown
        _announce()
    threading.Thread(target=_warm_up, daemon=True).start()
    sweeper = asyncio.create_task(_give_memory_back())
    yield
    sweeper.cancel()


def _announce() -> None:
    """In place of Streamlit's welcome, which may look up this machine's public address."""
    host = server_util.get_display_address(st.get_option("server.address"))
    url = server_util.get_url(f"[{host}]" if ":" in host else host)
    print(f"Cutline is at {url}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=cli_util.open_browser, args=(url,), daemon=True).start()


def _warm_up() -> None:
    """Prepares the first board while the browser is still loading the page."""
    initial = INITIAL_DATA[0] if INITIAL_DATA else samples.open_sample(samples.FIRST)
    with suppress(CutlineError):
        if study := initial.study:
            _ = board_of(study).json


async def _give_memory_back() -> None:
    held = 0
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        # Streamlit lets go of closed sessions only when they are counted, which is not public.
        sessions = len(runtime.get_instance()._session_mgr._session_storage._cache)  # type: ignore[attr-defined]
        before, held = held, sessions + store.KEPT.expire()
        if held < before or uploads.ARRIVED.is_set():
            uploads.ARRIVED.clear()
            memory.give_back()
