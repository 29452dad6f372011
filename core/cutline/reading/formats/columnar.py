"""Parquet, and Arrow's file and stream, of which Feather is the first."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from cutline.reading import limits
from cutline.reading.formats.ipc_sizes import FILE_MARK, unpacked_size
from cutline.reading.formats.nested import as_hex
from cutline.reading.formats.records import table_from_columns
from cutline.reading.source import Source
from cutline.reading.table import Table

_DAMAGE = (
    OSError,
    UnicodeError,
    OverflowError,
    struct.error,
    pa.ArrowException,
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
)
_PROBE_ROWS = 128
_SHORT_TEXT_BYTES = 64


def read_parquet(source: Source, data: bytes) -> Table:
    with source.refusing(_DAMAGE, "is a damaged Parquet file."):
        file = pq.ParquetFile(pa.BufferReader(data))
        schema = file.schema_arrow
        suits_polars = len(set(schema.names)) == len(schema) and all(map(_is_known, schema.types))
        _check_parquet(source, file, suits_polars)
        if suits_polars:  # it is faster, and keeps one copy of a text that repeats
            columns = list(map(_unextended, pl.read_parquet(io.BytesIO(data)), schema.types))
        else:
            columns = columns_from_arrow(file.read())
    return _table(source, columns, schema)


def read_arrow(source: Source, data: bytes) -> Table:
    with source.refusing(_DAMAGE, "is a damaged Arrow file."):
        reader = (pa.ipc.open_file if data.startswith(FILE_MARK) else pa.ipc.open_stream)(data)
        rows, values, size = unpacked_size(data)
        limits.check_shape(source.name, rows, len(reader.schema))
        limits.check_shape(source.name, values // 4, 4)
        limits.check_bytes(source.name, size)
        table = reader.read_all()
        table.validate(full=True)
        limits.check_bytes(source.name, sum(map(_most_decoded_bytes, table.columns)))
        columns = columns_from_arrow(table)
    return _table(source, columns, table.schema)


def columns_from_arrow(table: pa.Table) -> list[pl.Series]:
    """A type that polars lacks, such as a time in the zone +05:30, comes as text."""
    return [
        _unextended(pl.Series(name, column), column.type)
        if _is_known(column.type)
        else _as_text(column).alias(name)
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]


def _is_known(kind: pa.DataType) -> bool:
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or kind in (pa.string(), pa.bool_()):
        return True
    if "decimal256" in str(kind):  # polars would panic
        return False
    try:
        pl.Series(pa.nulls(0, kind))
    except (pl.exceptions.PolarsError, pa.ArrowException):
        return False
    return True


def _as_text(column: pa.ChunkedArray) -> pl.Series:
    if pa.types.is_timestamp(column.type) or pa.types.is_decimal(column.type):
        return pl.Series(column.cast(pa.large_string()))
    return pl.Series(map(_text, column.to_pylist()), dtype=pl.String)


def _text(value: Any) -> str | None:
    if isinstance(value, dict | list):
        return msgspec.json.encode(value, enc_hook=str).decode()
    return None if value is None else str(value)


def _unextended(column: pl.Series, kind: pa.DataType) -> pl.Series:
    """As it is stored, but a UUID as text."""
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    stored = column.ext.storage()
    return as_hex(stored) if kind == pa.uuid() else stored


def _check_parquet(source: Source, file: pq.ParquetFile, suits_polars: bool) -> None:
    about = file.metadata
    limits.check_shape(source.name, about.num_rows, about.num_columns)
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    limits.check_bytes(source.name, sum(group.total_byte_size for group in groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    limits.check_shape(source.name, sum(chunk.num_values for chunk in chunks) // 4, 4)
    widths = {column.path: column.length for column in file.schema}
    limits.check_bytes(source.name, sum(c.num_values * widths[c.path_in_schema] for c in chunks))

    # No header says how long a repeated text is, so where each repeat is copied, measure first.
    copied = {
        chunk.path_in_schema
        for chunk in chunks
        if chunk.physical_type == "BYTE_ARRAY"
        and (not suits_polars or "DELTA_BYTE_ARRAY" in chunk.encodings)
    }
    size = 0
    for batch in file.iter_batches(_PROBE_ROWS, columns=list(copied)) if copied else ():
        size += batch.nbytes
        limits.check_bytes(source.name, size - _SHORT_TEXT_BYTES * about.num_rows)


def _most_decoded_bytes(column: pa.ChunkedArray) -> int:
    """For the rare column that stores once what polars would copy to every row."""
    kind = column.type
    is_coded = pa.types.is_dictionary(kind) and "string" not in str(kind.value_type)
    if not (is_coded or pa.types.is_run_end_encoded(kind)):
        return 0
    if pa.types.is_primitive(kind.value_type):
        return 0
    return sum(len(c) * (c.dictionary if is_coded else c.values).nbytes for c in column.chunks)


def _table(source: Source, columns: list[pl.Series], schema: pa.Schema) -> Table:
    """A long text that is stored once and repeated counts in full."""
    lengths = (each for column in columns for each in _text_lengths(column))
    excess = (each.filter(each > _SHORT_TEXT_BYTES).cast(pl.Int64).sum() for each in lengths)
    limits.check_bytes(source.name, int(sum(excess)))
    return table_from_columns(source, columns, arrow_types=list(map(_restorable, schema.types)))


def _restorable(kind: pa.DataType) -> pa.DataType | None:
    """The type, if a cast can bring it back."""
    if pa.types.is_timestamp(kind) or pa.types.is_decimal(kind):
        return kind
    has_inner_extension = pa.types.is_nested(kind) and "extension<" in str(kind)
    return kind if _is_known(kind) and not has_inner_extension else None


def _text_lengths(column: pl.Series) -> Iterator[pl.Series]:
    dtype, column = column.dtype, column.alias("")
    if dtype == pl.String:
        yield column.str.len_bytes()
    elif dtype == pl.Binary:
        yield column.bin.size()
    elif dtype in (pl.Categorical, pl.Enum):
        yield column.cat.len_bytes()
    elif isinstance(dtype, pl.BaseExtension):
        yield from _text_lengths(column.ext.storage())
    elif isinstance(dtype, pl.Struct):
        for field in column.struct.unnest():
            yield from _text_lengths(field)
    elif isinstance(dtype, pl.Map):
        yield from _text_lengths(column.to_physical())
    elif isinstance(dtype, pl.List | pl.Array) and not dtype.inner.is_numeric():
        yield from _text_lengths(column.explode())
