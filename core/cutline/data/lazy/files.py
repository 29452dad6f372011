"""Files on this machine, or an engine's own frame, as one lazy table."""

import glob
import gzip
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import duckdb
import narwhals as nw
import pyarrow as pa
import pyarrow.parquet

from cutline.data.lazy.folders import Folder, shared_names
from cutline.data.lazy.frames import Frame, Query, numbered, refusing
from cutline.data.lazy.table import LazyTable
from cutline.errors import InputError, listed, quoted
from cutline.reading.formats.delimited import read_delimited
from cutline.reading.formats.dispatch import as_utf8
from cutline.reading.formats.fields import records
from cutline.reading.paths import short_name
from cutline.reading.source import GZIP_MARK, Source
from cutline.reading.table import unique_names

_PRIVATE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1GB",
    "temp_directory": "",
}
_HEAD_BYTES, _HEAD_LINES = 2**18, 1000


@dataclass(frozen=True)
class _Form:
    """`names` pairs the place of each field with its column's name. Parquet has no `separator`."""

    names: tuple[tuple[int, str], ...]
    fields: int
    float32: tuple[str, ...] = ()
    separator: str = ""
    lines_above: int = 0
    is_packed: bool = False


def open_frame(native: Any, how: Source) -> LazyTable:
    try:
        frame = nw.from_native(native).lazy()
    except TypeError as error:
        raise InputError("A lake is a data frame, a relation or a pattern of files.") from error
    with refusing(OSError, pa.ArrowException):
        flaws = _mixed_floats(native.inputFiles() if frame.implementation.is_spark_like() else [])
        flaws = {f"c{at}": flaws[name] for at, name in enumerate(frame.columns) if name in flaws}
        return LazyTable(Frame(lambda: numbered(frame)), frame.columns, how, flaws=flaws).spread()


def _mixed_floats(addresses: list[str]) -> dict[str, str]:
    """Spark widens a float32 0.7 to a little under 0.7, and does not say which rows had one."""
    local = (urlsplit(each) for each in sorted(addresses))
    paths = [Path(unquote(a.path)) for a in local if a.scheme == "file" and ".parquet" in a.path]
    files: dict[str, dict[bool, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in filter(Path.is_file, paths):
        for field in pyarrow.parquet.read_schema(path):
            if pa.types.is_floating(field.type):
                files[field.name][field.type == pa.float64()].append(quoted(path.name))
    return {
        name: f"Column {quoted(name)} is float32 in {listed(widths[False], 5)}, and float64 in "
        f"{listed(widths[True], 5)}. Give cutline.Lake their folder, or write them in one type."
        for name, widths in files.items()
        if len(widths) > 1
    }


def open_files(how: Source) -> LazyTable:
    """Parquet or CSV files. The source's name is a file's, a pattern or their folder."""
    with refusing(OSError, EOFError, zlib.error, pa.ArrowException):
        folder, alike = Folder.named(how.name), defaultdict(list)
        parquet = [path for path in folder.paths if _starts_with(path, b"PAR1")]
        if parquet and (text := sorted({*folder.paths} - {*parquet})):
            raise InputError(
                f"{quoted(how.name, 200)} has Parquet ({folder.names(parquet)}) beside other files "
                f"({folder.names(text)}), which may hold the same rows. Name one kind, by a "
                "pattern such as *.parquet."
            )
        for path in folder.paths:
            form = _parquet_form(path) if parquet else _text_form(path, how)
            alike[form, folder.partitions(path)].append(path)
        return _joined(folder, alike, replace(how, name=short_name(how.name))).spread()


def _joined(
    folder: Folder, alike: dict[tuple[_Form, tuple[str, ...]], list[Path]], how: Source
) -> LazyTable:
    """Files of different forms are joined by the names of their columns."""
    engine = duckdb.connect(config=_PRIVATE)
    engine.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    read = [(key[0], paths, *_read(engine, folder, *key, paths)) for key, paths in alike.items()]
    shared = shared_names([list(columns) for *_, columns in read])
    keys = {name: f"c{at}" for at, name in enumerate(dict.fromkeys(shared.values()))}
    wide = {shared[name] for form, *_, columns in read for name in columns.keys() - form.float32}

    frames, lacking = [], defaultdict(list)
    for form, paths, frame, columns in read:
        for name in form.float32:
            if shared[name] in wide:  # by its digits, so that 0.7 stays 0.7
                columns[name] = columns[name].cast(nw.String).cast(nw.Float64)
        frames.append(frame.select(**{keys[shared[n]]: cells for n, cells in columns.items()}))
        for name in keys.keys() - map(shared.get, columns):
            lacking[name].extend(paths)
    flaws = {
        keys[name]: f"Column {quoted(name)} is missing from {folder.names(sorted(paths))}. "
        "Name it alike in every file, or leave those files out."
        for name, paths in lacking.items()
    }
    partitions = [keys[shared[name]] for _, names in alike for name in names if name in shared]
    frame = nw.concat(frames, how="diagonal").select(*keys.values())
    return LazyTable(Frame(lambda: frame), list(keys), how, folder.notes, flaws, partitions)


def _read(
    engine: duckdb.DuckDBPyConnection,
    folder: Folder,
    form: _Form,
    partitions: tuple[str, ...],
    paths: list[Path],
) -> tuple[Query, dict[str, nw.Expr]]:
    """The files, and their columns by name. A file's own column goes before its folder's."""
    files, own = [glob.escape(str(path)) for path in paths], {n.casefold() for _, n in form.names}
    added = [name for name in partitions if name.casefold() not in own]
    if added and (hidden := [name for name in folder.keys_above if name.casefold() in own]):
        raise InputError(f"A folder above the data is named like its column {quoted(hidden[0])}.")
    if form.separator:
        # As text, or a score column that starts with whole numbers would be rounded.
        rows = engine.read_csv(
            files,
            auto_detect=False,
            header=False,
            sep=form.separator,
            skiprows=form.lines_above,
            columns={f"={at}": "VARCHAR" for at in range(form.fields)},
            quotechar='"',
            escapechar='"',
            compression="gzip" if form.is_packed else "none",
            hive_partitioning=bool(added),
        )
    else:
        rows = engine.read_parquet(files, hive_partitioning=bool(added))
    places = {name: at for at, name in form.names} | {n: rows.columns.index(n) for n in added}
    return numbered(nw.from_native(rows)), {name: nw.col(f"c{at}") for name, at in places.items()}


def _parquet_form(path: Path) -> _Form:
    with path.open("rb") as stream:
        schema = pyarrow.parquet.read_schema(stream)
    names = unique_names(schema.names)
    narrow = (n for n, kind in zip(names, schema.types, strict=True) if kind == pa.float32())
    return _Form(tuple(enumerate(names)), len(names), tuple(narrow))


def _starts_with(path: Path, mark: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(mark)) == mark


def _text_form(path: Path, how: Source) -> _Form:
    """By the reader of small files, so that both take a file in the same way."""
    is_packed, source = _starts_with(path, GZIP_MARK), replace(how, name=path.name)
    with gzip.open(path) if is_packed else path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        # On to the end of a record, which may hold line breaks within quotes.
        for _ in range(_HEAD_LINES):
            head += stream.readline(_HEAD_BYTES)
            if head.count(b'"') % 2 == 0 or len(head) > 2 * _HEAD_BYTES:
                break
    text = as_utf8(source, head)
    table = read_delimited(source, text)
    separator = table.separator
    first_line = table.columns[0].origin.places[0]
    fields = next(row for line, row in records(source, text, separator) if line == first_line)
    own = {each.cells().name: each for each in table.written}
    headers = {
        place: " ".join(each.header.split())
        for place, each in own.items()
        if each.header.strip() or each.cells().str.contains(r"\S").any()
    }
    named = zip(map(int, headers), unique_names(list(headers.values())), strict=True)
    names = tuple((at, name) for at, name in named if at < len(fields))
    return _Form(names, len(fields), (), separator, first_line - 1, is_packed)
