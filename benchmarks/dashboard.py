"""The dashboard as a whole: starting, and ten visitors at once."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, expect

from benchmarks.measuring import ratio, scored_rows, write_csv
from tests import driving


def _first_board(browser: Browser, start: Callable[[], AbstractContextManager[Any]]) -> float:
    page = browser.new_page(viewport=driving.SCREEN)
    began = time.perf_counter()
    with start() as (address, _):
        page.goto(address)
        page.wait_for_function(
            "document.querySelectorAll('.js-plotly-plot .main-svg .xy').length >= 4"
        )
        took = time.perf_counter() - began
        page.close()
    return took


def _resident_megabytes(process_id: int) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024


def _ten_visitors(browser: Browser, folder: str) -> None:
    """The two waits that keep a tab's data for a reload are cut to seconds here."""
    brief = {"CUTLINE_KEEP_SECONDS": "5", "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with driving.dashboard(env=os.environ | brief) as (address, server):
        for visitors in (1, 10, 10):  # the first also loads the libraries
            before = _resident_megabytes(server.pid)
            pages = [browser.new_page(viewport=driving.SCREEN) for _ in range(visitors)]
            for visitor, page in enumerate(pages):
                page.set_default_timeout(120_000)
                page.goto(address)
                driving.upload(page, write_csv(folder, 100_000 + visitor))
            for visitor, page in enumerate(pages):
                truth, scores = scored_rows(100_000 + visitor, 0.1)
                wanted = f"{np.sum(~truth & (scores < 0.5)):,}"
                expect(page.get_by_test_id("cell-tn")).to_have_text(wanted, timeout=120_000)
            during = _resident_megabytes(server.pid)
            for page in pages:
                page.context.close()
            time.sleep(20)
            after = _resident_megabytes(server.pid)
            sizes = f"{before:.0f} MB before, {during:.0f} with them, {after:.0f} after"
            print(f"  {visitors} at once: {sizes}")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        path, plain = write_csv(folder, 1_000_000), driving.ROOT / "benchmarks" / "plain_page.py"
        own = min(_first_board(browser, lambda: driving.dashboard(path)) for _ in range(3))
        theirs = min(
            _first_board(browser, lambda: driving.streamlit(plain, path)) for _ in range(3)
        )
        ratio("from the command to the first board, 1M rows", own, "a plain page", theirs, 2)

        _ten_visitors(browser, folder)
