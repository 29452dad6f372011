"""The server is private whatever else is set, and however it is started."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from starlette.responses import PlainTextResponse
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import Config
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from pages.server import privacy
from tests import driving

APP = driving.ROOT / "app.py"
STREAMLIT = [sys.executable, "-m", "streamlit", "run", APP]
OPEN = [driving.CUTLINE, "open"]
CARELESS_FILE = """
[server]
address = "0.0.0.0"
allowedHosts = ["*"]
enableCORS = false
enableXsrfProtection = false
corsAllowedOrigins = ["http://another.test"]
enableAgentApi = true
scriptHealthCheckEnabled = true
trustedUserHeaders = '{"X-User": "email"}'
[browser]
gatherUsageStats = true
serverAddress = "another.test"
[client]
showErrorDetails = "full"
toolbarMode = "developer"
allowedOrigins = ["http://another.test"]
[theme]
font = "Remote:http://another.test/font.css"
"""
CARELESS_VARIABLES = {
    "STREAMLIT_SERVER_ALLOWED_HOSTS": "*",
    "STREAMLIT_SERVER_ENABLE_CORS": "false",
    "STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION": "false",
    "STREAMLIT_SERVER_ENABLE_STATIC_SERVING": "true",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true",
    "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full",
    "STREAMLIT_CLIENT_TOOLBAR_MODE": "developer",
    "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "false",
}


class User:
    """Someone whose files and variables suit other Streamlit apps."""

    def __init__(self, folder):
        self.home, self.project, self.log = folder / "home", folder / "project", folder / "log"
        for place in (self.home, self.project):
            (place / ".streamlit").mkdir(parents=True)
            (place / ".streamlit" / "config.toml").write_text(CARELESS_FILE)
        self.log.touch()
        self.port = driving.free_port()
        self.path = [Path(__file__).with_name("fence"), driving.ROOT / "core"]

    def how(self, **variables):
        own = {
            "HOME": str(self.home),
            "PYTHONPATH": os.pathsep.join(map(str, self.path)),
            "FENCE_LOG": str(self.log),
            "STREAMLIT_SERVER_PORT": str(self.port),
            "STREAMLIT_SERVER_HEADLESS": "true",
        }
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("STREAMLIT_")}
        return {"cwd": self.project, "env": inherited | CARELESS_VARIABLES | own | variables}

    def starts(self, command, **variables):
        return driving.serving(command, self.port, **self.how(**variables))

    def tried(self, verb):
        lines = [line.split(" ", 1) for line in self.log.read_text().splitlines()]
        return {what for done, what in lines if done == verb}

    def ask(self, path, method="GET", **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
            link.request(method, path, headers=headers)
            answer = link.getresponse()
            return answer.status, answer.headers, answer.read()

    @contextmanager
    def stream(self, host=None, origin=None):
        url = f"ws://{host or f'127.0.0.1:{self.port}'}/_stcore/stream"
        with (
            socket.create_connection(("127.0.0.1", self.port)) as link,
            connect(url, sock=link, origin=origin, max_size=None, max_queue=None) as stream,
        ):
            yield stream

    def gets_in(self, host=None, origin=None):
        try:
            with self.stream(host, origin):
                return True
        except InvalidStatus:
            return False

    def first_message(self):
        with self.stream() as stream:
            stream.send(BackMsg(rerun_script={}).SerializeToString())
            messages = map(ForwardMsg.FromString, stream)
            return next(each.new_session for each in messages if each.HasField("new_session"))


@pytest.fixture
def user(tmp_path):
    made = User(tmp_path)
    yield made
    assert made.tried("reach") == set()


@pytest.mark.parametrize("way", ["cutline", "wheel", "streamlit", "python", "uvicorn"])
def test_it_is_private_however_it_is_started(user, way, installed):
    uvicorn = [sys.executable, "-m", "uvicorn", "--app-dir", driving.ROOT, "app:app"]
    command = {
        "streamlit": STREAMLIT,
        "python": [sys.executable, APP],
        "uvicorn": [*uvicorn, "--port", user.port],
    }.get(way, OPEN)
    if way == "wheel":
        user.path[-1] = installed
    with user.starts(command):
        assert user.tried("listen") == {"127.0.0.1"}
        assert user.gets_in(origin=f"http://127.0.0.1:{user.port}")
        assert user.gets_in(f"localhost:{user.port}", f"http://localhost:{user.port}")
        for origin in ("http://another.test", "http://localhost:1", "http://127.0.0.1", "null"):
            assert not user.gets_in(origin=origin)
            assert user.ask("/_stcore/metrics", Origin=origin)[0] == 403
        assert not user.gets_in("another.test", "http://another.test")
        assert user.ask("/", Host="another.test")[0] == 403

        _, headers, body = user.ask("/_stcore/host-config")
        assert "access-control-allow-origin" not in headers
        assert json.loads(body)["allowedOrigins"] == []
        assert user.ask("/_stcore/upload_file/a/b", "PUT")[::2] == (
            403,
            b"XSRF token missing or invalid",
        )
        session = user.first_message()
        assert not session.config.gather_usage_stats
        assert session.config.toolbar_mode == Config.MINIMAL
        assert "another.test" not in str(session)
        assert session.custom_theme.primary_color == "#2f7fc1"


def test_settings_hold_after_the_files_are_read_again(user):
    expected = {
        "server.address": "127.0.0.1",
        "server.allowedHosts": ["localhost", "127.0.0.1", "::1"],
        "server.corsAllowedOrigins": [],
        "server.enableAgentApi": False,
        "server.enableCORS": True,
        "server.enableStaticServing": False,
        "server.enableXsrfProtection": True,
        "server.scriptHealthCheckEnabled": False,
        "server.trustedUserHeaders": {},
        "browser.gatherUsageStats": False,
        "browser.serverAddress": "localhost",
        "client.showErrorDetails": "none",
        "secrets.files": [],
        "theme.font": None,
        "server.port": user.port,
    }
    program = f"""
import json
from streamlit import config
from pages.server import privacy
privacy.enforce()
for _ in range(2):
    print(json.dumps({{key: config.get_option(key) for key in {list(expected)}}}))
    config.get_config_options(force_reparse=True)
"""
    user.path.append(driving.ROOT)
    lines = subprocess.check_output([sys.executable, "-c", program], **user.how()).splitlines()
    assert [json.loads(line) for line in lines] == [expected, expected]


@pytest.mark.parametrize("command", [STREAMLIT, [sys.executable, APP]], ids=["streamlit", "python"])
def test_another_address_is_refused_in_plain_words(user, command):
    how = user.how(STREAMLIT_SERVER_ADDRESS="0.0.0.0", STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE="")
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, **how)
    assert ended.returncode == 2
    assert "cutline open --host" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_host_that_is_not_this_machine_gets_a_message(user):
    command = [*OPEN, "--host", "192.0.2.7"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, **user.how())
    assert ended.returncode == 2
    assert "cannot listen on 192.0.2.7: No such address here" in ended.stderr


def test_behind_a_proxy_it_answers_to_the_name_it_was_given(user):
    variables = {
        "STREAMLIT_SERVER_ALLOWED_HOSTS": "cutline.example.com",
        "STREAMLIT_SERVER_ADDRESS": "0.0.0.0",
        "STREAMLIT_THEME_BASE": "http://another.test/theme.toml",
    }
    with user.starts([*OPEN, "--no-browser"], **variables):
        assert user.tried("listen") == {"127.0.0.1"}
        assert user.ask("/", Host="cutline.example.com")[0] == 200
        assert user.gets_in("cutline.example.com", "https://cutline.example.com")
        assert not user.gets_in("cutline.example.com", "https://another.test")
        assert not user.gets_in("another.test")
    assert user.tried("browse") == set()


def test_on_every_address_it_answers_to_any_name_but_no_other_page(user):
    with user.starts([*OPEN, "--host", "0.0.0.0"]):
        assert user.tried("listen") == {"0.0.0.0"}  # the fence gave it loopback instead
        assert user.gets_in("any.test:81", "http://any.test:81")
        assert not user.gets_in("any.test:81", "http://another.test")


def test_it_opens_the_browser(user):
    with user.starts(OPEN, STREAMLIT_SERVER_HEADLESS="false") as (address, _):
        user.first_message()
    assert user.tried("browse") == {address}


@pytest.mark.parametrize(
    ("arrived_at", "chosen", "status"),
    [
        (("192.0.2.7", 80), [], 403),
        (("192.0.2.7", 80), ["0.0.0.0"], 200),
        (("::1", 80), [], 200),
        (("/run/cutline.sock", None), [], 200),
    ],
)
def test_another_servers_outside_address_is_not_served(arrived_at, chosen, status, monkeypatch):
    """As under `uvicorn --host 0.0.0.0`. No socket is opened."""
    monkeypatch.setattr(privacy, "CHOSEN_HOST", chosen)
    scope = {"type": "http", "server": arrived_at, "headers": [(b"host", b"localhost")]}
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(privacy.Gate(PlainTextResponse("the board"))(scope, None, send))
    assert sent[0]["status"] == status
