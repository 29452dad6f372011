"""The bytes of a file, wherever they came from, and how to read them."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, Literal

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.reading import limits

GZIP_MARK = b"\x1f\x8b"
JSON_START = rb'[\s\[]*+\{\s*["}]'
DecimalMark = Literal[".", ","]
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "mac-roman": "Mac Roman",
    "utf-16": "UTF-16",
}
"""The usual ones, with their titles. Any other that Python knows can be named too."""


@dataclass(frozen=True)
class Source:
    """`header_line` counts from 1, and 0 says that there is no header."""

    name: str
    data: bytes = field(repr=False)
    sheet: str | None = None
    header_line: int | None = None
    decimal: DecimalMark | None = None
    separator: str | None = None
    encoding: str | None = None

    @property
    def stem(self) -> str:
        """What to call a column that the file gives no name."""
        return Path(self.name.removesuffix(".gz")).stem

    def which_table(self, problem: str, choices: Sequence[str]) -> Doubt:
        return Doubt(f"{self.name} {problem} {listed(map(quoted, choices))}.", "sheet", choices)

    @contextmanager
    def refusing(self, damage: tuple[type[BaseException], ...], problem: str) -> Iterator[None]:
        """Turns what a library raises at a damaged file into a message."""
        try:
            yield
        except InputError:  # which is a ValueError too
            raise
        except damage as error:
            raise InputError(f"{self.name} {problem}") from error

    def __post_init__(self) -> None:
        if self.separator not in (None, *SEPARATORS) or self.decimal not in (None, ".", ","):
            raise InputError(
                f"A separator is one of {', '.join(SEPARATORS)}, and a decimal mark . or ,"
            )
        if self.header_line is not None and self.header_line < 0:
            raise InputError(
                f"The header's line counts from 1, or is 0 for no header, not {self.header_line}."
            )


def read_file(path: str | PathLike[str]) -> Source:
    """A path of "-" is standard input."""
    if path == "-":
        return Source("standard input", read_within_limit("standard input", sys.stdin.buffer))
    file = Path(path)
    try:
        limits.check_bytes(file.name, file.stat().st_size)
        with file.open("rb") as stream:
            data = stream.read() if file.is_file() else read_within_limit(file.name, stream)
    except OSError as error:
        raise InputError(f"{quoted(path, 200)} cannot be read: {error.strerror}.") from error
    return Source(file.name, data)


def is_too_large(path: str) -> bool:
    """A folder, a pattern like `scores/*.parquet`, or a Parquet or CSV file past the limits."""
    if not os.path.exists(path):  # noqa: PTH110 (Path would raise on a name that is too long)
        return bool(re.search(r"[*?]", path))
    file = Path(path)
    if file.is_dir() or file.suffix.lower() != ".parquet":
        is_text = {".csv", ".tsv"} & set(map(str.lower, file.suffixes))
        return file.is_dir() or bool(is_text and file.stat().st_size > limits.BYTES)
    import pyarrow.parquet  # slow to import, but polars panics at some types

    try:
        with file.open("rb") as stream:
            rows = pyarrow.parquet.read_metadata(stream).num_rows
    except (OSError, pyarrow.ArrowException):
        return False  # the reader will say what is wrong with it
    return bool(rows > limits.ROWS or file.stat().st_size > limits.BYTES)


def unpacked(source: Source) -> bytes:
    limits.check_bytes(source.name, len(source.data))
    if not source.data.startswith(GZIP_MARK):
        return source.data
    try:
        # Measuring first keeps nothing, so a small file that unpacks hugely costs no memory.
        with gzip.open(io.BytesIO(source.data)) as stream:
            size = measure(source.name, stream)
            stream.seek(0)
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{quoted(source.name)} is a damaged gzip file: {error}.") from error


def measure(name: str, stream: IO[bytes] | gzip.GzipFile) -> int:
    """The size of what unpacks from `stream`, which is refused if it is past a limit."""
    size = lines = objects = 0
    chunk = stream.read(2**22)
    is_text, is_json = b"\0" not in chunk[:1000], re.match(JSON_START, chunk)
    while chunk:
        size += len(chunk)
        limits.check_bytes(name, size)
        if is_text and lines <= limits.ROWS + 1:
            lines += chunk.count(b"\n")
        if is_json:
            objects += chunk.count(b"{")
        chunk = stream.read(2**22)
    limits.check_rows(name, max(lines - 1, objects))
    return size


def read_within_limit(name: str, stream: IO[bytes]) -> bytes:
    """In pieces: in one call, what unpacks would be held twice."""
    kept = io.BytesIO()
    while chunk := stream.read(2**22):
        kept.write(chunk)
        limits.check_bytes(name, kept.tell())
    return kept.getvalue()
