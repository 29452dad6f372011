"""From a file's own columns to working columns of plain types.

An object gives a column for each field, as in `gold.spam`, and a vector one for each place, as in
`probability[1]`. Ragged lists and long vectors stay whole, as a list or as the text that they were.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import polars as pl

from cutline.reading import limits, names
from cutline.reading.formats import json_values
from cutline.reading.formats.json_values import DECODER, Records
from cutline.reading.values import spelling

Parts = dict[str, pl.Series]
"""The columns inside one, by what each adds to its name."""

_SHORT_VECTOR = 32
_MOST_DEPTH = 8
SPARK_VECTOR = {"type", "size", "indices", "values"}

_POLARS_PATTERN = r"(?s)\*|\^.*\$"  # a series with such a name cannot be worked on

_CALL = r"(?:tensor|array|Array|tf\.Tensor|DenseVector|Decimal|(?:np|numpy)\.\w+)\("
_WRAPPED = rf"(?s)^\s*(?:\[.*\]|{_CALL}.*\))\s*$"
_WRAPPING = rf"(?s),\s*(?:device|dtype|grad_fn|requires_grad|shape)=.*|{_CALL}|[\[\])]"
_ITEM = r"""'[^']*'|"[^"]*"|[^\s,;]+"""
_NUMBER = r"(?i)[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|nan|inf|infinity)|true|false|null"
_OBJECT = r"""[\s\[]*\{\s*["'}]"""


def working_columns(
    headers: Sequence[str], values: Sequence[pl.Series]
) -> tuple[list[str], list[pl.Series]]:
    """Each series keeps the name of the one that it came from."""
    room = limits.most_columns(len(values[0])) - len(values)
    found: list[tuple[str, pl.Series]] = []
    for header, column in zip(headers, values, strict=True):
        columns = _spread(header, column.alias(""), room + 1, len(values) == 1)
        room -= len(columns) - 1
        own = "" if re.fullmatch(_POLARS_PATTERN, column.name) else column.name
        found += [(name, part.alias(own)) for name, part in columns]
    return [header for header, _ in found], [column for _, column in found]


def _spread(
    header: str, values: pl.Series, room: int, alone: bool, depth: int = 0
) -> list[tuple[str, pl.Series]]:
    """At most `room` columns."""
    values = plain(values)
    parts = _parts(header, values, room, alone) if depth < _MOST_DEPTH else {}
    if not 0 < len(parts) <= room:
        return [(header, values)]
    found: list[tuple[str, pl.Series]] = []
    for later, (suffix, part) in zip(reversed(range(len(parts))), parts.items(), strict=True):
        found += _spread(header + suffix, part, room - len(found) - later, False, depth + 1)
    return found


def plain(values: pl.Series) -> pl.Series:
    dtype = values.dtype
    if isinstance(dtype, pl.BaseExtension):
        return plain(values.ext.storage())
    if dtype == pl.Float16:
        return values.cast(pl.Float32)
    if dtype == pl.Duration:
        return values.dt.to_string("polars")
    if dtype == pl.Binary:
        return _binary_as_text(values)
    if dtype in (pl.Decimal, pl.Time, pl.Null, pl.Categorical, pl.Enum):
        return values.cast(pl.String)
    return values


def _binary_as_text(values: pl.Series) -> pl.Series:
    with suppress(pl.exceptions.ComputeError):
        text = values.cast(pl.String)
        if not text.str.contains(r"[\x00-\x08]").any():
            return text
    return as_hex(values)


def as_hex(values: pl.Series) -> pl.Series:
    """Sixteen bytes get the hyphens of a UUID."""
    uuid = r"^(.{8})(.{4})(.{4})(.{4})(.{12})$"
    return values.bin.encode("hex").str.replace(uuid, "$1-$2-$3-$4-$5")


def _parts(header: str, values: pl.Series, room: int, alone: bool) -> Parts:
    dtype = values.dtype
    if dtype == pl.String:
        first = _first_filled(values)
        if re.match(_OBJECT, first):
            return _fields(_decoded(values, room))
        if re.match(_WRAPPED, first):
            return _text_items(header, values, first, room, alone)
    elif isinstance(dtype, pl.Struct):
        return _fields({field.name: field.alias("") for field in values.struct.unnest()})
    elif isinstance(dtype, pl.Map):
        entry = pl.Struct({"key": dtype.key, "value": dtype.value})
        return _parts(header, values.cast(pl.List(entry)), room, alone)
    elif isinstance(dtype, pl.List | pl.Array):
        if isinstance(dtype.inner, pl.Struct) and _is_label_and_score(dtype.inner):
            return {"": _as_json(values)}
        return _list_items(header, values, room, alone)
    return {}


def _first_filled(cells: pl.Series) -> str:
    start = cells.is_not_null().arg_max() if cells.has_nulls() else 0
    head = (cell.strip() for cell in cells.slice(start or 0, 100).to_list() if cell)
    return next((cell for cell in head if cell.lower() not in spelling.MISSING_NUMBER), "")


def _fields(fields: dict[str, pl.Series]) -> Parts:
    if {"type", "values"} <= fields.keys() <= SPARK_VECTOR:
        is_dense = (fields["type"].cast(pl.String) == "1").all()
        return {"": fields["values"]} if is_dense else {}
    return {f".{name}": field for name, field in fields.items()}


def _is_label_and_score(entry: pl.Struct) -> bool:
    types = [field.dtype for field in entry.fields]
    is_told = pl.String in types or _score_key(tuple(entry.to_schema())) is not None
    return len(types) == 2 and is_told and any(each.is_numeric() for each in types)


@lru_cache(64)
def _score_key(keys: tuple[str, ...]) -> str | None:
    """Where the label is a number too, only a name tells it from its score."""
    found = [key for key in keys if names.key(key) in names.SCORE]
    return found[0] if len(found) == 1 else None


def _as_json(values: pl.Series) -> pl.Series:
    text = values.to_frame("").select(pl.struct(pl.first()).struct.json_encode()).to_series()
    return text.str.strip_prefix('{"":').str.strip_suffix("}")


def _decoded(cells: pl.Series, room: int) -> dict[str, pl.Series]:
    """Nothing, unless every cell is blank or an object, and the objects have few keys in all."""
    most_cells = max(limits.SPARSE_CELLS // 10, int(cells.str.len_bytes().cast(pl.Int64).sum()))
    most = min(room, limits.CLASSES, most_cells // len(cells))
    records = Records()
    try:
        for cell in cells:
            if cell is None or cell.strip().lower() in spelling.MISSING_NUMBER:
                cell = "{}"
            elif len(cell) > limits.LINE_BYTES:
                return {}
            # Python prints a dictionary with single quotes.
            records.add(_as_object(DECODER.decode(cell if '"' in cell else cell.replace("'", '"'))))
            if len(records.names) > most:
                return {}
        return records.columns()
    except (ValueError, RecursionError):
        return {}


def _as_object(value: Any) -> dict[str, Any]:
    """A list of labels, each with its score, is an object of scores by label."""
    while isinstance(value, list) and len(value) == 1 and not _is_map_entry(value[0]):
        value = value[0]
    if isinstance(value, dict):
        return value
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise ValueError("no object")
    scores = dict(map(_label_and_score, value))
    if len(scores) < len(value):
        raise ValueError("no score for each label")
    return scores


def _label_and_score(entry: dict[str, Any]) -> tuple[str, Any]:
    label, score = sorted(entry.values(), key=lambda each: type(each) is not str)
    if type(label) is str:
        return label, score
    if (key := _score_key(tuple(entry))) is None:
        raise ValueError("no label")
    return next(str(json_values.cell(entry[other])) for other in entry if other != key), entry[key]


def _is_map_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and list(entry) == ["key", "value"]


def _is_worth_spreading(header: str, first: pl.Series, room: int, alone: bool) -> bool:
    """A long vector is spread only if it holds a score for each class, unlike an embedding."""
    if not 0 < len(first) <= min(room, limits.CLASSES):
        return False
    if len(first) <= _SHORT_VECTOR or alone:
        return True
    numbers = first.cast(pl.Float64, strict=False)
    are_chances = (numbers >= 0).all() and abs(float(numbers.sum()) - 1) < 0.01
    return are_chances or not names.SCORE.isdisjoint(names.words(header))


def _suffixes(width: int) -> list[str]:
    return [f"[{at}]" for at in range(width)] if width > 1 else [""]


def _list_items(header: str, values: pl.Series, room: int, alone: bool) -> Parts:
    items: Any = values.arr if values.dtype == pl.Array else values.list
    lengths = items.len()
    if not lengths.count() or lengths.min() != lengths.max():
        return {}
    first = values[lengths.is_not_null().arg_max()]
    are_numbers = first.dtype.is_numeric() or first.dtype == pl.Boolean
    if len(first) == 1 or (are_numbers and _is_worth_spreading(header, first, room, alone)):
        return {suffix: items.get(at) for at, suffix in enumerate(_suffixes(len(first)))}
    return {}


def _text_items(header: str, cells: pl.Series, first: str, room: int, alone: bool) -> Parts:
    """A cell with no wrapping, such as NA, goes into each of the columns as it is."""
    head = re.findall(_ITEM, re.sub(_WRAPPING, " ", first[: 100 * limits.CLASSES]))
    is_label = len(head) == 1 and head[0][0] in "'\""
    if not (is_label or all(re.fullmatch(_NUMBER, item) for item in head)):
        return {}
    if not _is_worth_spreading(header, pl.Series(head, dtype=pl.String), room, alone):
        return {}
    wrapped = cells.str.contains(_WRAPPED)
    bare = cells.str.replace_all(_WRAPPING, " ")
    if (wrapped & (bare.str.count_matches(_ITEM) != len(head))).any():
        return {}
    items = bare.set(~wrapped, None).str.extract_all(_ITEM).list
    parts = {
        suffix: items.get(at).str.strip_chars("'\"").zip_with(wrapped, cells)
        for at, suffix in enumerate(_suffixes(len(head)))
    }
    return parts if is_label else {suffix: _typed(part) for suffix, part in parts.items()}


def _typed(cells: pl.Series) -> pl.Series:
    """A program wrote these with a point, whatever the rest of the file uses."""
    if cells.str.contains(r"^0\d").any():
        return cells  # codes
    for dtype in (pl.Int64, pl.Float64):
        if (numbers := cells.cast(dtype, strict=False)).null_count() == cells.null_count():
            return numbers
    return cells
