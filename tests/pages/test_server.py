"""The installed wheel serves the dashboard, with its samples and its safe defaults."""

import os
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from tests import driving


@pytest.fixture(scope="module")
def port(installed):
    environment = os.environ | {"PYTHONPATH": str(installed)}
    with driving.dashboard(cwd=installed.parent, env=environment) as (address, _):
        yield int(address.rsplit(":", 1)[1])


def test_the_wheel_opens_every_sample(installed):
    program = (
        "import cutline; from pages.session import samples; print(cutline.__file__);"
        "[samples.open_sample(name).check() for name in samples.SAMPLES]"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    folder = installed / "cutline" / "dashboard"
    found = subprocess.check_output([sys.executable, "-c", program], cwd=folder, env=environment)
    assert Path(found.decode().strip()).is_relative_to(installed)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(port):
    tables = [path.read_text() for path in Path("/proc/net").glob("tcp*")]
    sockets = [line.split() for table in tables for line in table.splitlines()]
    listening = [
        each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{port:04X}")
    ]
    assert listening == [f"0100007F:{port:04X}"]


def test_only_the_boards_scripts_are_served(port):
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/cutline/live/board.js") as found:
        assert b"class Board" in found.read()
    with pytest.raises(urllib.error.HTTPError) as raised:
        urllib.request.urlopen(f"http://127.0.0.1:{port}/cutline/live/%2e%2e%2fassets.py")
    raised.value.close()
    assert raised.value.code in (400, 404)


def test_a_browser_that_kept_the_page_but_not_its_secret_gets_a_new_one(port):
    address = f"http://127.0.0.1:{port}/"
    with urllib.request.urlopen(address) as plain:
        kept = {"Accept": "text/html", "If-None-Match": plain.headers["etag"]}
    with urllib.request.urlopen(urllib.request.Request(address, headers=kept)) as page:
        assert "HttpOnly" in page.headers["set-cookie"]
        assert b'async src="./cutline/live/streamlit.js"' in page.read()
    with urllib.request.urlopen(f"{address}cutline/live/streamlit.js") as head_start:
        assert b"../plotly.min.js" in head_start.read()


def test_a_browser_need_not_fetch_plotly_twice(port):
    address = f"http://127.0.0.1:{port}/cutline/plotly.min.js"
    with urllib.request.urlopen(address) as first:
        again = urllib.request.Request(address, headers={"If-None-Match": first.headers["etag"]})
    with pytest.raises(urllib.error.HTTPError, match="304") as raised:
        urllib.request.urlopen(again)
    raised.value.close()
