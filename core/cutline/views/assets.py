"""The files that a browser needs to show a live view."""

from functools import cache
from importlib.resources import files
from pathlib import Path

_LIVE = Path(__file__).parent / "live"


def scripts() -> list[Path]:
    return sorted(_LIVE.glob("*.js"))


def plotly_js() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def stylesheet() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_LIVE.glob("*.css")))
