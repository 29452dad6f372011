"""Besides Streamlit, the web server has to serve the board's scripts and tell browsers apart."""

import asyncio
import ctypes
import gc
import platform
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util, runtime

from cutline.errors import CutlineError
from cutline.opening import OPENING
from cutline.views import assets
from cutline.views.board_table import board_of
from pages import samples, store

_SECONDS_BETWEEN_SWEEPS = 5

# Streamlit would ask the internet for this machine's address, both to print it and whenever a
# page from another site knocks. No setting turns that off.
net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)


def routes() -> list[Route]:
    files = {f"live/{path.name}": path for path in assets.scripts()}
    files["plotly.min.js"] = assets.plotly_js()

    def serve(request: Request) -> Response:
        path = files.get(request.path_params["name"])
        if path is None:
            return Response(status_code=404)
        # Compressing plotly.js for every request would take longer than sending it.
        headers = {"Cache-Control": "no-cache", "Content-Encoding": "identity"}
        return Response(path.read_bytes(), media_type="text/javascript", headers=headers)

    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return [Route(f"/{base}/cutline/{{name:path}}".replace("//", "/"), serve)]


class BrowserCookie:
    """Gives each browser a secret with the page, so that a copied link opens nobody's data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or store.COOKIE in Request(scope).cookies:
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    secret = f"{store.COOKIE}={secrets.token_urlsafe(32)}"
                    headers.append("set-cookie", f"{secret}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


MIDDLEWARE = [Middleware(BrowserCookie)]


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
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # it would keep what was freed for itself
                ctypes.CDLL(None).malloc_trim(0)
