"""What the web server sends besides Streamlit: the live views' scripts, and a browser's secret."""

import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cutline.views import assets
from pages.server import privacy
from pages.session import store

# Starting plotly.js takes half a second, which then passes while Python is still counting.
_HEAD_START = "".join(
    [
        '<script type="module" async src="./cutline/live/streamlit.js"></script>',
        *(f'<link rel="modulepreload" href="./cutline/live/{s.name}">' for s in assets.scripts()),
    ]
).encode()
_ASKS_FOR_LESS = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")


def routes() -> list[Route]:
    files = {f"live/{path.name}": path for path in assets.scripts()}
    files["plotly.min.js"] = assets.plotly_js()

    async def serve(request: Request) -> Response:
        path = files.get(request.path_params["name"])
        if path is None:
            return Response(status_code=404)
        response = StaticFiles().file_response(path, path.stat(), request.scope)
        # Compressing plotly.js for every request would take longer than sending it.
        response.headers.update({"Cache-Control": "no-cache", "Content-Encoding": "identity"})
        response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response

    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return [Route(f"/{base}/cutline/{{name:path}}".replace("//", "/"), serve)]


class FirstPage:
    """Adds the head start to Streamlit's page, and a secret: a copied link opens nobody's data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Request(scope).headers.get("accept", ""):
            return await self.app(scope, receive, send)
        addition = b""

        async def send_more(message: Message) -> None:
            nonlocal addition
            if message["type"] == "http.response.start" and _is_page(MutableHeaders(scope=message)):
                addition = _HEAD_START
                _amend(MutableHeaders(scope=message), Request(scope))
            elif message["type"] == "http.response.body" and not message.get("more_body"):
                message["body"] = message.get("body", b"") + addition
            await send(message)

        whole = [header for header in scope["headers"] if header[0] not in _ASKS_FOR_LESS]
        return await self.app({**scope, "headers": whole}, receive, send_more)


def _is_page(headers: MutableHeaders) -> bool:
    is_download = "content-disposition" in headers
    return headers.get("content-type", "").startswith("text/html") and not is_download


def _amend(headers: MutableHeaders, request: Request) -> None:
    # Without these, the copy is never reused for another Streamlit app on the same port.
    del headers["etag"], headers["last-modified"], headers["content-length"]
    if store.COOKIE not in request.cookies:
        secret = f"{store.COOKIE}={secrets.token_urlsafe(32)}"
        headers.append("set-cookie", f"{secret}; Path=/; HttpOnly; SameSite=Lax")


MIDDLEWARE = [Middleware(privacy.Gate), Middleware(FirstPage)]
