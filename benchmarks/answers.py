"""How long each control and each change of page takes, on ten million rows over ten thousand."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.measuring import table
from benchmarks.shapes import SHAPES, shaped
from tests import driving

SIZES = (10_000, 10_000_000)
_ROUNDS = 3

# From the user's last key or click to the last change of the page, once Python has finished.
_WATCH = """() => {
  const app = document.querySelector("[data-testid=stApp]");
  let [acted, changed] = [0, 0];
  for (const kind of ["keydown", "pointerup"])
    addEventListener(kind, () => (acted = changed = performance.now()), true);
  const everything = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => (changed = performance.now())).observe(app, everything);
  new MutationObserver(() => (changed = performance.now())).observe(app, { attributes: true });
  window.answered = () =>
    app.dataset.testScriptState === "notRunning" && performance.now() - changed > 300
      ? { seconds: (changed - acted) / 1000 }
      : null;
}"""


def _actions(page: Page, turn: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """One visit to every page, which ends where it began. Those with no name are not reported."""

    def enter(label: str, text: object) -> Callable[[], object]:
        return lambda: driving.enter(page.get_by_label(label), str(text))

    def pick(label: str, option: str) -> Callable[[], object]:
        return lambda: driving.pick(page, label, option)

    def click(name: str) -> Callable[[], object]:
        return page.get_by_role("button", name=name).click

    def go_to(title: str) -> tuple[str, Callable[[], object]]:
        return f"to {title}", lambda: driving.go_to(page, title)

    yield "a typed threshold", enter("Type a threshold", f"0.412345{turn + 1}")
    yield "a price, with its bands", enter("Price of a false alarm", 2 + turn)
    yield from map(go_to, ("Rows", "Compare", "Segments", "Share", "Choose"))
    yield "the highest F1", pick("Goal", "The highest F1")
    yield "a review band", pick("Goal", "The lowest cost, with a review band")
    yield "its capacity", enter("Reviews, at most", 500 + turn)
    yield "", pick("Goal", "The lowest cost")
    page.get_by_label("Bound").fill(f"9{turn + 5}%")
    yield "a requirement", click("Add")
    yield "a guarantee", pick("Guarantee the floors", "With 95% confidence")
    yield "", click("recall at least")
    yield "", page.get_by_text("Restate for production").click
    yield "a volume", enter("Number of rows, such as a day's", 5000 + turn)
    yield "a prevalence", enter("in percent", 2 + turn)
    yield "", enter("in percent", "")
    yield "", enter("Number of rows, such as a day's", "")
    yield go_to("Threshold")


def answer_times(browser: Browser, *arguments: object) -> dict[str, list[float]]:
    times = defaultdict(list)
    with driving.dashboard(*arguments) as (address, _):
        page = browser.new_page(viewport=driving.SCREEN)
        page.set_default_timeout(120_000)
        page.goto(address)
        page.locator(".cl-as-good").wait_for(state="attached")
        page.evaluate(_WATCH)
        for turn in range(1 + _ROUNDS):
            for name, act in _actions(page, turn):
                act()
                times[name].append(page.wait_for_function("answered()").json_value()["seconds"])
                assert not page.get_by_test_id("stException").count(), name
        page.close()
    del times[""]
    return times


def run() -> None:
    medians, firsts = {}, {}
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        for shape in SHAPES:
            files = (shaped(shape, rows) for rows in SIZES)
            small, large = (answer_times(browser, f.write(folder), *f.options) for f in files)
            medians[shape] = {
                name: "{1:.2f} {2:.1f}x".format(*pair, pair[1] / pair[0])
                for name in small
                for pair in [[np.median(times[name][1:]) for times in (small, large)]]
            }
            firsts[shape] = {name: f"{times[0]:.2f}" for name, times in large.items()}
    table("Seconds on 10M rows, and that over the time on 10,000 (at most 2x)", medians)
    table("Seconds on 10M rows, the first time", firsts)
