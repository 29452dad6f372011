"""Keeps the server private, however it is started and whatever else is set for Streamlit.

Streamlit merges the user's files, variables and flags with our settings. Rather than list those
that are unsafe, which grow with each release, this lists the few that the user may change.
"""

import copy
import ipaddress
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config, net_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from cutline.cli.dashboard import CHOSEN_HOST

_OUR_FILE = Path(__file__).parents[2] / ".streamlit" / "config.toml"
_FROM_ANYWHERE = {
    "logger.level",
    "logger.messageFormat",
    "server.baseUrlPath",
    "server.headless",
    "server.maxMessageSize",
    "server.port",
    "server.sslCertFile",
    "server.sslKeyFile",
    "server.websocketPingInterval",
}
_FROM_FLAG_OR_VARIABLE = {"server.address", "server.allowedHosts", "server.maxUploadSize"}
_FLAG_OR_VARIABLE = (config._DEFINED_BY_FLAG, config._DEFINED_BY_ENV_VAR)
_LOOPBACK_ONLY = (
    "Cutline has no sign-in, so it serves this machine only, and not the address {}. "
    "To let others in, start it with `cutline open --host ADDRESS`."
)


def enforce() -> None:
    """Call it before anything reads a setting."""
    # Streamlit would ask the internet for this machine's address. No setting turns that off.
    net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)
    MultiPartParser.spool_max_size = 0  # no limit: an upload never passes through a temporary file

    _pin_settings()
    config.on_config_parsed(_pin_settings, force_connect=True)  # files are read again when edited
    if not _may_serve(address := config.get_option("server.address")):
        print(_LOOPBACK_ONLY.format(address), file=sys.stderr)
        print("It came from STREAMLIT_SERVER_ADDRESS or --server.address.", file=sys.stderr)
        sys.exit(2)


def _pin_settings() -> None:
    options = config.get_config_options()
    ours = dict(_flattened(tomllib.loads(_OUR_FILE.read_text("utf-8"))))
    for key, option in options.items():
        is_asked_for = key in _FROM_FLAG_OR_VARIABLE and option.where_defined in _FLAG_OR_VARIABLE
        if key in _FROM_ANYWHERE or is_asked_for:
            continue
        options[key] = copy.deepcopy(config._config_options_template[key])
        if key in ours:
            options[key].set_value(ours[key], str(_OUR_FILE))
    hosts = options["server.allowedHosts"]
    names = [name for name in hosts.value if name.strip(" .") != "*" or CHOSEN_HOST]
    hosts.set_value(list(dict.fromkeys(names + ours[hosts.key])), hosts.where_defined)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _may_serve(address: str) -> bool:
    if CHOSEN_HOST or address == "localhost":
        return True
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


class Gate:
    """Turns away other machines, other names for this one, and pages of another origin.

    Streamlit checks the name on its WebSocket only, trusts a page on any port of localhost, and
    has no say in the address when another server runs it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (refusal := _refusal(scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)


def _refusal(scope: Scope) -> str | None:
    address, port = scope.get("server") or ("", None)  # a Unix socket has no port
    if port is not None and not _may_serve(address):
        return _LOOPBACK_ONLY.format(address)
    headers = Headers(scope=scope)
    host, origin = headers.get("host"), headers.get("origin")
    if not is_host_allowed(host):
        return "Cutline does not answer to this name. Give it in STREAMLIT_SERVER_ALLOWED_HOSTS."
    if origin is not None and origin.partition("://")[2] != host:
        return "Cutline answers its own pages only. A proxy must pass the Host header on unchanged."
    return None
