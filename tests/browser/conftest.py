import os

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import driving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if driving.CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium was found on PATH")
    with driving.chromium() as started:
        yield started


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    """Started as plain Streamlit and from another folder: the safe defaults must hold even so."""
    folder = tmp_path_factory.mktemp("server")
    with (
        (folder / "log").open("w") as log,
        driving.streamlit(driving.ROOT / "app.py", cwd=folder, stderr=log) as (address, _),
    ):
        yield address
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. No script may fail, and no request may go elsewhere."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": driving.SCREEN} | options))
        own = ("/".join(url.split("/")[:3]) if url.startswith("http") else url, "data:", "blob:")

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        contexts[-1].route(lambda wanted: not wanted.startswith(own), refuse)
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, address):
    """The board, on the bottles."""
    page = visit(address)
    expect(page.get_by_test_id("cell-tp")).to_have_text("168")
    return page


@pytest.fixture
def own_rows(file):
    """A file that is no sample, too large for every cut to be a stop, with its two columns."""
    rng = np.random.default_rng(11)
    truth = (rng.random(20_000) < 0.2).astype(int)
    scores = rng.normal(1.5 * truth)
    rows = "".join(f"{y},{s!r}\n" for y, s in zip(truth.tolist(), scores.tolist(), strict=True))
    return file("y_true,y_score\n" + rows, "mine.csv"), truth, scores
