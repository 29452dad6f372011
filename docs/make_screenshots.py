"""Make the pictures in docs/images: `make screenshots`."""

from pathlib import Path

from tests import driving

FOLDER = Path(__file__).with_name("images")
FRAUD = '?sample=fraud&require=["flagged<=1000"]'

# The name, the address, words that show once the page is drawn, and a key to press.
PICTURES = [
    ("board", "", "as good within noise", ""),
    ("presenter", "", "as good within noise", "p"),
    ("choose", f"choose{FRAUD}", "Rank by expected loss", ""),
    ("compare", "compare?sample=fraud", "The evidence", ""),
    ("segments", "segments?sample=fraud", "Brackets hold", ""),
    ("classes", "classes?sample=digits", "The largest confusions", ""),
]

if __name__ == "__main__":
    with driving.dashboard() as (address, _), driving.chromium() as browser:
        for name, place, words, key in PICTURES:
            page = browser.new_page(viewport=driving.SCREEN)
            page.goto(f"{address}/{place}")
            page.get_by_text(words).first.wait_for()
            page.locator(".main-svg").first.wait_for()
            if key:
                page.keyboard.press(key)
            page.wait_for_timeout(1500)
            page.screenshot(path=FOLDER / f"{name}.png")
