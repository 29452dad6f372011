"""Delimited text as records of fields, each as written.

The standard library's reader has one limit on a field's size for the whole process, and cannot
allow spaces before a quote without stripping them from every field.
"""

import re
from collections.abc import Iterator

import numpy as np

from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.source import Source

Record = tuple[int, list[str]]
"""The line on which it starts, and its fields."""

_INSIDE = r'[^"]*+(?:""[^"]*+)*+'
_PIECE = 2**20


def with_line_feeds(text: bytes) -> bytes:
    """A lone carriage return ends a line too, except within quotes."""
    if b"\r" not in text or not re.search(rb"\r(?!\n)", text):
        return text
    in_quotes = rf'("(?<![^,;\t| \r\n]"){_INSIDE}"(?![^,;\t| \r\n]))'.encode()
    ended, at = bytearray(), 0
    for cell in re.finditer(in_quotes, text):
        if b"\r" in cell[0]:
            ended += _ended(text[at : cell.start()]) + cell[0]
            at = cell.end()
    return bytes(ended) + _ended(text[at:])


def _ended(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def count_lines(source: Source, text: bytes) -> int:
    """Refuses a line that is too long, before anything splits it."""
    letters, lines, start = np.frombuffer(text, np.uint8), 0, 0
    for at in range(0, len(text), _PIECE):
        end = min(at + _PIECE, len(text))
        first = text.find(b"\n", at, end)
        if (end if first < 0 else first) - start > limits.LINE_BYTES:
            raise InputError(
                f"{source.name}, line {lines + 1}: it is longer than 4 MB, which is the limit."
            )
        lines += int(np.count_nonzero(letters[at:end] == 10))
        start = max(start, text.rfind(b"\n", at, end) + 1)
    return lines + (not text.endswith(b"\n"))


def records(source: Source, text: bytes, separator: str, most: int = -1) -> Iterator[Record]:
    """Those that are not blank. What follows the first `most` fields may be left as one."""
    mark = re.escape(separator)
    field = rf'(?: *+"{_INSIDE}"(?: *(?={mark}|\r?\n|\Z))|(?! *+")[^{mark}\n]*+)'
    whole = re.compile(rf"{field}(?:{mark}{field})*+\r?(?:\n|\Z)".encode())
    parts = re.compile(rf' *+"({_INSIDE})" *{mark}|([^{mark}]*+){mark}')
    if separator == " ":
        parts = re.compile(rf'"({_INSIDE})"|([^ ]+)')
    line, at, blank = 1, 0, f" \t\r\n{separator}"
    while at < len(text):
        end, lines = text.find(b"\n", at) + 1 or len(text), 1
        if has_quote := text.find(b'"', at, end) >= 0:
            found = whole.match(text, at)
            if not found or found.end() - at > limits.LINE_BYTES:
                raise InputError(
                    f"{source.name}, line {line}: a quote is not closed where its field ends, in "
                    f"{quoted(text[at:end].decode().strip())}. Inside quotes, write a quote twice."
                )
            end = found.end()
            lines = text.count(b"\n", at, end)
        record = text[at:end].decode().removesuffix("\n").removesuffix("\r")
        if has_quote:
            pairs = parts.findall(record + separator)
            if len(pairs) > limits.COLUMNS:
                raise InputError(
                    f"{source.name}, line {line}: it has more than {limits.COLUMNS:,} fields."
                )
            fields = [inside.replace('""', '"') or bare for inside, bare in pairs]
            if any(map(str.strip, fields)):
                yield line, fields
        elif record.strip(blank).strip():
            yield line, _split(record, separator, most)
        line, at = line + lines, end


def _split(line: str, separator: str, most: int) -> list[str]:
    if separator == " ":
        return re.split(" +", line.strip(" "), maxsplit=max(most, 0))
    return line.split(separator, most)
