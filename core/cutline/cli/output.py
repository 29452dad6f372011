"""What a command prints."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from cutline.errors import InputError


@dataclass(frozen=True)
class Answer:
    """Only the form that is asked for is worked out. A `failure` makes the exit status 1."""

    json: Callable[[], dict[str, Any]]
    text: Callable[[], str]
    failure: str = ""
    is_code: bool = False


def show(text: str, stream: TextIO) -> None:
    with delivering(stream):
        print(printable(text, stream), file=stream)


def show_code(code: str, stream: TextIO) -> None:
    """Letter for letter, in UTF-8 whatever the stream's encoding. Its maker escapes controls."""
    with delivering(stream):
        stream.buffer.write(f"{code}\n".encode())


@contextmanager
def delivering(stream: TextIO) -> Iterator[None]:
    """Flushes what is written. A reader that has seen enough, such as `head`, is no error."""
    try:
        try:
            yield
        finally:
            stream.flush()
    except OSError as error:
        with Path(os.devnull).open("wb") as nowhere:  # or Python would try again on its way out
            os.dup2(nowhere.fileno(), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"The answer could not be written: {error.strerror}.") from error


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
