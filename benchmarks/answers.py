"""How long each control and each change of page takes, on ten million rows over ten thousand."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.measuring import table
from benchmarks.shapes import SHAPES, shaped, write_classes
from tests import driving

SIZES = (10_000, 10_000_000)
_ROUNDS = 3

Action = Callable[[], object]
Visit = Iterator[tuple[str, Action]]
"""Actions that end where they began. Those with no name are not reported."""
Visits = Callable[["_User", int], Visit]

# From the user's last key or click to the last change of the page, once Python has finished.
# A table's unseen copy, inside its canvas, is left out: a timer fills it 0.3 s later at any size.
_WATCH = """() => {
  const app = document.querySelector("[data-testid=stApp]");
  let [acted, changed] = [0, 0];
  for (const kind of ["keydown", "pointerup"])
    addEventListener(kind, () => (acted = changed = performance.now()), true);
  const element = (node) => (node instanceof Element ? node : node.parentElement);
  const isSeen = ({ target }) => !element(target)?.closest("canvas");
  const everything = { subtree: true, childList: true, characterData: true };
  new MutationObserver((changes) => {
    if (changes.some(isSeen)) changed = performance.now();
  }).observe(app, everything);
  new MutationObserver(() => (changed = performance.now())).observe(app, { attributes: true });
  window.answered = () =>
    app.dataset.testScriptState === "notRunning" && performance.now() - changed > 300
      ? { seconds: (changed - acted) / 1000 }
      : null;
}"""


class _User:
    """Each method gives an action, to be done and timed later."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def enter(self, label: str, text: object) -> Action:
        return lambda: driving.enter(self.page.get_by_label(label).first, str(text))

    def pick(self, label: str, option: str) -> Action:
        return lambda: driving.pick(self.page, label, option)

    def click(self, text: str) -> Action:
        return self.page.get_by_text(text).filter(visible=True).first.click

    def go_to(self, title: str) -> tuple[str, Action]:
        return f"to {title}", lambda: driving.go_to(self.page, title)


def _two_classes(user: _User, turn: int) -> Visit:
    yield "a typed threshold", user.enter("Type a threshold", f"0.412345{turn + 1}")
    yield "a price, with its bands", user.enter("Price of a false alarm", 2 + turn)
    yield user.go_to("Rows")
    yield "a search", user.enter("Search", f"12{turn}")
    yield from map(user.go_to, ("Compare", "Segments", "Share", "Choose"))
    yield "the highest F1", user.pick("Goal", "The highest F1")
    yield "a review band", user.pick("Goal", "The lowest cost, with a review band")
    yield "its capacity", user.enter("Reviews, at most", 500 + turn)
    yield "", user.pick("Goal", "The lowest cost")
    yield "a requirement", user.enter("Bound", f"9{turn + 5}%")
    yield "a guarantee", user.pick("Guarantee the floors", "With 95% confidence")
    yield "", user.page.get_by_role("button", name="recall at least").click
    yield "", user.click("Restate for production")
    yield "a volume", user.enter("Number of rows", 5000 + turn)
    yield "a prevalence", user.enter("in percent", 2 + turn)
    yield "", user.enter("in percent", "")
    yield "", user.enter("Number of rows", "")
    yield user.go_to("Threshold")


def _many_classes(user: _User, turn: int) -> Visit:
    yield "a typed confidence", user.enter("Type a confidence", f"0.612345{turn + 1}")
    yield "another order", user.click("Order by confusion")
    yield "a cell's rows", user.page.get_by_test_id("cell-0-1").click
    yield user.go_to("Classes")


def answer_times(browser: Browser, visit: Visits, *arguments: object) -> dict[str, list[float]]:
    times = defaultdict(list)
    with driving.dashboard(*arguments) as (address, _):
        page = browser.new_page(viewport=driving.SCREEN)
        page.set_default_timeout(120_000)
        page.goto(address)
        driving.slider(page).wait_for()
        page.evaluate(_WATCH)
        page.wait_for_function("answered()")
        for turn in range(1 + _ROUNDS):
            for name, act in visit(_User(page), turn):
                act()
                times[name].append(page.wait_for_function("answered()").json_value()["seconds"])
                assert not page.get_by_test_id("stException").count(), name
        page.close()
    return {name: each for name, each in times.items() if name}


def _report(times: dict[str, list[dict[str, list[float]]]]) -> None:
    """`times` has those of the small and of the large file, for each shape."""
    medians, firsts = {}, {}
    for shape, (small, large) in times.items():
        pairs = {name: [np.median(each[name][1:]) for each in (small, large)] for name in large}
        medians[shape] = {name: f"{b:.2f} {b / a:.1f}x" for name, (a, b) in pairs.items()}
        firsts[shape] = {name: f"{each[0]:.2f}" for name, each in large.items()}
    table("Seconds on the large file, and that over the small one's (at most 2x)", medians)
    table("Seconds on the large file, the first time", firsts)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        two, many = (
            partial(answer_times, browser, _two_classes),
            partial(answer_times, browser, _many_classes),
        )
        times = {}
        for shape in SHAPES:
            files = (shaped(shape, rows) for rows in SIZES)
            times[shape] = [two(each.write(folder), *each.options) for each in files]
        _report(times)
        _report({"4 classes": [many(write_classes(folder, rows, 4)) for rows in SIZES]})
