"""The dashboard as a whole: starting, answering at two sizes, and ten visitors at once."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from playwright.sync_api import Browser, Page, expect

from benchmarks.measuring import limit, ratio, scored_rows, write_csv
from tests import driving

_PAGES = {
    "Choose": "Are the scores true chances?",
    "Rows": "Download CSV",
    "Compare": "Which is cheaper at which prices?",
    "Segments": "Brackets hold 95% intervals",
    "Share": "Label new rows",
    "Threshold": "Confusion matrix",
}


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


def _timed(page: Page, act: Callable[[], object], done: str) -> float:
    """Until `done`, a condition in the page, holds."""
    page.wait_for_timeout(300)
    _idle(page)
    began = time.perf_counter()
    act()
    page.wait_for_function(done, polling=5)
    return time.perf_counter() - began


def _idle(page: Page) -> None:
    state = page.get_by_test_id("stApp")
    expect(state).to_have_attribute("data-test-script-state", "notRunning", timeout=120_000)


def _shows(text: str) -> str:
    return f"document.querySelector('[data-testid=stMain]').textContent.includes({text!r})"


def _answer_times(browser: Browser, folder: str, rows: int) -> dict[str, float]:
    """Each the median of three, after a first round that is reported on its own."""
    truth, scores = scored_rows(rows, 0.1)
    rng = np.random.default_rng(0)
    other = np.clip(scores + rng.normal(0, 0.1, rows), 0, 1)
    frame = pl.DataFrame(
        {"y_true": truth, "score": scores, "score_b": other, "site": rng.integers(0, 8, rows)}
    )
    frame.write_parquet(path := Path(folder, "answers.parquet"))
    rounds: list[dict[str, float]] = []
    with driving.dashboard(path) as (address, _):
        page = browser.new_page(viewport=driving.SCREEN)
        page.set_default_timeout(120_000)
        page.goto(address)
        page.locator(".cl-as-good").wait_for(state="attached")
        for turn in range(4):
            typed, price = f"0.512345{turn + 1}", page.get_by_label("Price of a miss")
            bar = "document.querySelector('.cl-as-good')"
            times = {
                "typing a threshold": _timed(
                    page,
                    lambda t=typed: driving.enter(page.get_by_test_id("threshold"), t),
                    _shows(typed),
                ),
                "a new price, with its bands": _timed(
                    page, lambda p=price, n=turn: driving.enter(p, str(5 + n)), bar
                ),
            }
            for title, last_words in _PAGES.items():
                times[f"to {title}"] = _timed(
                    page, lambda t=title: driving.go_to(page, t), _shows(last_words)
                )
            rounds.append(times)
        page.close()
    slowest = max(rounds[0], key=rounds[0].__getitem__)
    print(f"  {rows:,} rows, slowest first visit: {slowest}, {rounds[0][slowest]:.2f} s")
    return {name: float(np.median([each[name] for each in rounds[1:]])) for name in rounds[0]}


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

        small, large = (_answer_times(browser, folder, rows) for rows in (10_000, 10_000_000))
        for name in small:
            limit(
                f"{name}: {small[name]:.2f} s at 10,000 rows, {large[name]:.2f} s at 10M",
                large[name] / small[name],
                2,
                "x",
            )
        _ten_visitors(browser, folder)
