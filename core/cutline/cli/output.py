"""What a command prints."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TextIO


@dataclass(frozen=True)
class Answer:
    """Only the form that is asked for is worked out. A `failure` makes the exit status 1."""

    json: Callable[[], dict[str, Any]]
    text: Callable[[], str]
    failure: str = ""


def printable(text: str, stream: TextIO) -> str:
    """No control code from a file reaches the terminal, nor a letter that it cannot show."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(str.maketrans({"≥": ">=", "≤": "<=", "−": "-", "“": '"', "”": '"'}))
    return text.encode(encoding, "replace").decode(encoding)


def aligned(rows: Sequence[Sequence[str]], left: Iterable[int] = (0,)) -> str:
    """A table. Columns are set to the right, but for those in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = ["<" if at in left else ">" for at in range(len(widths))]
    return "\n".join(
        "  ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=True)).rstrip()
        for row in rows
    )


def paragraphs(*parts: str | Iterable[str]) -> str:
    texts = (part if isinstance(part, str) else "\n".join(filter(None, part)) for part in parts)
    return "\n\n".join(filter(None, texts))
