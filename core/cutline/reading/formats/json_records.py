"""JSON with one object for each row, on a line of its own or in an array."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from cutline.errors import InputError
from cutline.reading import limits
from cutline.reading.formats.json_object import read_object
from cutline.reading.formats.json_values import DECODER
from cutline.reading.formats.records import make_table, table_from_records
from cutline.reading.source import Source
from cutline.reading.table import Table

# polars rewrites nested values and long numbers, and turns half a surrogate pair into a NUL.
_TOO_ODD_FOR_POLARS = r'^\s*[^{\s]|":\s*(?:[{\[]|-?\d{19})|\\u[dD][89a-fA-F]'
_STRING_OR_KEY = r'"(?:[^"\\]|\\.)*"\s*:?'
_KEY_BATCH_BYTES = 2**24
_SPACE = re.compile(r"\s*")


def read_json(source: Source, text: bytes) -> Table:
    """JSON Lines, one array of objects, or one object that holds the table."""
    # Each row is an object, or else a list, or else a bare value.
    rows = text.count(b"{") or text.count(b"[") - 1 or text.count(b",")
    limits.check_rows(source.name, max(text.count(b"\n") - 1, rows))
    try:
        if _is_by_line(text):
            # polars is several times faster, but takes no NaN and does not say where a fault is.
            with suppress(pl.exceptions.PolarsError, json.JSONDecodeError):
                if table := _read_lines_fast(source, text):
                    return table
            return table_from_records(source, _lines(source, text), "line", len(text))
        if re.match(rb"\s*\[", text):
            records = enumerate(_array(source, text.decode()), start=1)
            return table_from_records(source, records, "record", len(text))
        return read_object(source, text)
    except json.JSONDecodeError as error:
        raise _not_json(source, error.lineno, error) from error
    except RecursionError as error:
        raise InputError(f"{source.name}: the JSON is nested too deeply.") from error
    except UnicodeError as error:
        raise InputError(f"{source.name} holds an escape that is no character.") from error


def _is_by_line(text: bytes) -> bool:
    """Whether the first line ends the object or array that it starts, and others follow."""
    first, _, rest = text[: limits.JSON_RECORD_BYTES].lstrip().partition(b"\n")
    closes = first[:1] + first.rstrip()[-1:] in (b"{}", b"[]")
    return closes and rest.lstrip()[:1] not in (b"", b",", b"]", b"}")


def _not_json(source: Source, line: int, error: json.JSONDecodeError) -> InputError:
    return InputError(
        f"{source.name}, line {line}: this is not JSON with one object a line, or one table "
        f"({error.msg})."
    )


def _read_lines_fast(source: Source, text: bytes) -> Table | None:
    lines = pl.read_lines(text).to_series()
    longest = int(lines.str.len_bytes().to_numpy().max())
    if longest > limits.LINE_BYTES or lines.str.contains(_TOO_ODD_FOR_POLARS).any():
        return None
    places = lines.str.contains(r"\S").arg_true() + 1
    # polars can find the keys too, but in a time that grows with the square of their number.
    keys: dict[str, None] = {}
    step = max(_KEY_BATCH_BYTES * len(lines) // len(text), 1)
    for start in range(0, len(lines), step):
        found = lines.slice(start, step).str.extract_all(_STRING_OR_KEY).explode()
        found = found.filter(found.str.ends_with(":")).unique(maintain_order=True)
        keys |= dict.fromkeys(json.loads(key[:-1]) for key in found)
        limits.check_filled(source.name, len(places), len(keys), len(text))
    frame = pl.read_ndjson(text, schema=dict.fromkeys(keys, pl.String))
    return make_table(source, frame.get_columns(), list(keys), "line", places)


def _lines(source: Source, text: bytes) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.BytesIO(text), start=1):
        if len(line) > limits.JSON_RECORD_BYTES:
            raise _too_long(source, f"line {number}")
        try:
            if not line.isspace():
                yield number, DECODER.decode(line.decode())
        except json.JSONDecodeError as error:
            raise _not_json(source, number, error) from error


def _too_long(source: Source, place: str) -> InputError:
    return InputError(
        f"{source.name}, {place}: the record is longer than the limit of "
        f"{limits.JSON_RECORD_BYTES // 2**20} MB."
    )


def _array(source: Source, text: str) -> Iterator[Any]:
    """One item at a time, each parsed within a window on the text, which bounds its size."""
    most = limits.JSON_RECORD_BYTES
    start, window, at, mark = 0, "", text.index("["), ","
    while mark == ",":
        at = _after_space(text, at + 1)
        if not window or at - start > most // 8:
            start, window = at, text[at : at + most + most // 8]
        try:
            item, end = DECODER.raw_decode(window, at - start)
        except json.JSONDecodeError as error:
            is_cut = error.pos > most or error.msg.startswith("Unterminated")
            if is_cut and start + len(window) < len(text):
                raise _too_long(source, f"line {text.count(chr(10), 0, at) + 1}") from error
            raise json.JSONDecodeError(error.msg, text, start + error.pos) from error
        yield item
        at = _after_space(text, start + end)
        mark = text[at : at + 1]
    if mark != "]" or _after_space(text, at + 1) < len(text):
        raise json.JSONDecodeError("Expecting ',' or the end", text, at)


def _after_space(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at
