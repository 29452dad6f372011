"""Start a server and a real Chromium. The browser tests, benchmarks and screenshots share this."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
CUTLINE = Path(sys.executable).with_name("cutline")
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
SCREEN = {"width": 1280, "height": 720}
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, **how):
    """Gives the address and the process, once the server answers."""
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **how) as process:
        try:
            for _ in range(6000):
                assert process.poll() is None, "the server stopped"
                with suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                    break
                time.sleep(0.02)
            yield address, process
        finally:
            process.terminate()


def dashboard(*arguments, **how):
    port = free_port()
    return serving([CUTLINE, "open", *arguments, "--port", port, "--no-browser"], port, **how)


def streamlit(script, *arguments, **how):
    port = free_port()
    run = [sys.executable, "-m", "streamlit", "run", script]
    return serving(
        [*run, f"--server.port={port}", "--server.headless=true", *arguments], port, **how
    )


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()


def upload(page, path):
    page.get_by_role("button", name="Use your data").click()
    page.get_by_role("heading", name="Use your data").wait_for()
    page.locator("input[type=file]").first.set_input_files(path)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()


def type_over(field, text):
    """Key by key, and with no Enter. Playwright's `fill` works even where nobody could type."""
    field.click()
    field.press("ControlOrMeta+a")
    field.press("Backspace")
    field.page.keyboard.type(text)


def enter(field, text):
    type_over(field, text)
    field.press("Enter")


def paste(field, text):
    field.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.click()
    field.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    field.press("ControlOrMeta+v")


def download(page, button, path):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    started.value.save_as(path)
    return path


def slider(page, name="Threshold"):
    return page.get_by_role("slider", name=name, exact=True)


def point_at(page, element, across, down=0.5):
    element.wait_for()
    box = element.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
