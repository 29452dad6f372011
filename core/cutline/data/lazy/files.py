"""Files on this machine as one lazy frame of DuckDB's."""

import glob
import gzip
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb
import narwhals as nw

from cutline.data.lazy.frames import Frame, refusal
from cutline.errors import InputError, quoted
from cutline.reading.formats.delimited import read_delimited
from cutline.reading.formats.dispatch import as_utf8
from cutline.reading.formats.fields import records, with_line_feeds
from cutline.reading.paths import files_named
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
    """How a text file is laid out. `names` pairs the place of each field with its column's name."""

    separator: str
    lines_above: int
    fields: int
    names: tuple[tuple[str, str], ...]
    is_packed: bool


def open_files(how: Source) -> Frame:
    """Parquet or CSV files. The source's name is a file's, a pattern or their folder."""
    paths = _paths(how.name)
    engine = duckdb.connect(config=_PRIVATE)
    engine.execute("SET enable_progress_bar = false")
    try:
        if _starts_with(paths[0], b"PAR1"):
            return nw.from_native(engine.read_parquet(_literally(paths), union_by_name=True))
        alike = defaultdict(list)
        for path in paths:
            alike[_form_of(path, how)].append(path)
        frames = [_text_frame(engine, form, files) for form, files in alike.items()]
        return nw.concat(frames, how="diagonal")
    except (OSError, EOFError, zlib.error, duckdb.Error) as error:
        raise refusal(error) from error


def _paths(pattern: str) -> list[Path]:
    # Found here, so that DuckDB is never handed something that it would take for a URL.
    found = files_named(pattern)
    if found and Path(pattern).is_dir():
        found = [path for path in found if path.suffix == ".parquet"] or found
    if found:
        return [path.resolve() for path in found]
    raise InputError(f"No Parquet or CSV file matches {quoted(pattern, 200)}.")


def _literally(paths: list[Path]) -> list[str]:
    return [glob.escape(str(path)) for path in paths]


def _starts_with(path: Path, mark: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(mark)) == mark


def _form_of(path: Path, how: Source) -> _Form:
    """By the reader of small files, so that both take a file in the same way."""
    is_packed, source = _starts_with(path, GZIP_MARK), replace(how, name=path.name)
    with gzip.open(path) if is_packed else path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        # On to the end of a record, which may hold line breaks within quotes.
        for _ in range(_HEAD_LINES):
            head += stream.readline(_HEAD_BYTES)
            if head.count(b'"') % 2 == 0 or len(head) > 2 * _HEAD_BYTES:
                break
    text = with_line_feeds(as_utf8(source, head))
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
    names = tuple(zip(headers, unique_names(list(headers.values())), strict=True))
    return _Form(separator, first_line - 1, len(fields), names, is_packed)


def _text_frame(engine: duckdb.DuckDBPyConnection, form: _Form, paths: list[Path]) -> Frame:
    # As text, or a score column that starts with whole numbers would be rounded.
    rows = engine.read_csv(
        _literally(paths),
        auto_detect=False,
        header=False,
        sep=form.separator,
        skiprows=form.lines_above,
        columns={str(at): "VARCHAR" for at in range(form.fields)},
        quotechar='"',
        escapechar='"',
        compression="gzip" if form.is_packed else "none",
    )
    named = {name: nw.col(place) for place, name in form.names if int(place) < form.fields}
    return nw.from_native(rows).select(**named)
