"""Reading the board off the screen."""

from playwright.sync_api import expect

CELLS = ("tp", "fp", "fn", "tn")


def counts(page):
    return tuple(int(page.get_by_test_id(f"cell-{c}").inner_text().replace(",", "")) for c in CELLS)


def expect_counts(page, wanted):
    for cell, size in zip(CELLS, wanted, strict=True):
        expect(page.get_by_test_id(f"cell-{cell}")).to_have_text(f"{size:,}")


def threshold(page, field="threshold"):
    shown = page.get_by_test_id(field).input_value()
    return float(shown) if shown else None


def expect_data(page, name):
    expect(page.locator(".cl-grid .cl-caption")).to_contain_text(name)


def settled(page):
    """Waits until Python has answered whatever was sent."""
    page.wait_for_timeout(400)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
