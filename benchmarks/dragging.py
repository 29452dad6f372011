"""Frames during a drag, in Chromium without a GPU."""

import tempfile
import time

import numpy as np
from playwright.sync_api import Locator, Page

from benchmarks.measuring import limit, write_csv
from benchmarks.shapes import write_classes
from tests import driving

_MOVES = 240

# Notes the time of every frame, and whether the numbers differ from the frame before.
_WATCH = """() => {
  const cells = [...document.querySelectorAll("[data-testid^=cell-]")];
  const shown = () => cells.map((cell) => cell.textContent).join();
  let [before, moved] = [shown(), false];
  addEventListener("pointermove", () => (moved = true), true);
  window.frameLog = [];
  const note = (time) => {
    frameLog.push([time, moved, shown() !== before]);
    [before, moved] = [shown(), false];
    requestAnimationFrame(note);
  };
  requestAnimationFrame(note);
}"""

_EDIT_PRICE = """async (price) => {
  const input = document.querySelector("[aria-label='Price of a miss']");
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  const start = performance.now();
  input.value = price;
  input.dispatchEvent(new Event("input"));
  await frame();
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
}"""


def drag(page: Page, track: Locator, start: float, end: float, name: str) -> None:
    box = track.bounding_box()
    assert box
    page.mouse.move(box["x"] + start * box["width"], height := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.evaluate(_WATCH)
    page.mouse.move(box["x"] + end * box["width"], height, steps=_MOVES)
    log = np.array(page.evaluate("frameLog"), float)
    page.mouse.up()
    moved = log[:, 1] > 0
    print(f"  {name}: new counts in {log[moved, 2].sum():.0f} of {moved.sum()} frames with a move")
    limit(f"{name}, 95th-percentile frame", np.quantile(np.diff(log[:, 0]), 0.95), 20, "ms")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        for rows in (1000, 1_000_000):
            path = write_csv(folder, rows)
            with driving.dashboard(path) as (address, _):
                page = browser.new_page(viewport=driving.SCREEN)
                page.goto(address)
                page.locator(".cl-as-good").wait_for(state="attached")
                page.wait_for_timeout(1000)
                drag(page, driving.slider(page), 0.05, 0.55, f"{rows:,} rows")
                page.wait_for_timeout(1000)
                times = [page.evaluate(_EDIT_PRICE, str(price)) for price in range(2, 22)]
                limit(
                    f"{rows:,} rows, a price edit to its paint, median", np.median(times), 34, "ms"
                )
                page.close()

        with driving.dashboard(write_classes(folder, 1_000_000, 10)) as (address, _):
            page = browser.new_page(viewport=driving.SCREEN)
            page.goto(address)
            driving.slider(page).wait_for()
            page.wait_for_timeout(2000)
            drag(page, driving.slider(page), 0.2, 0.8, "abstaining, 10 classes, 1,000,000 rows")
            page.close()

        plain_page = driving.ROOT / "benchmarks" / "plain_page.py"
        with driving.streamlit(plain_page, path) as (address, _):
            page = browser.new_page(viewport=driving.SCREEN)
            page.goto(address)
            page.locator(".js-plotly-plot").nth(3).wait_for()
            page.wait_for_timeout(1000)
            before = page.get_by_test_id("cell-tp").inner_text()
            drag(page, page.get_by_test_id("stSlider").locator("> div").last, 0.5, 0.1, "st.slider")
            released = time.perf_counter()
            page.get_by_test_id("cell-tp").filter(has_not_text=before).wait_for()
            print(
                f"  st.slider: new counts {time.perf_counter() - released:.2f} s after the release"
            )
