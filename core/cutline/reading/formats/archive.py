"""The tables in a zip archive."""

import re
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

from cutline.errors import InputError, quoted
from cutline.reading import limits
from cutline.reading.formats.unread import unread
from cutline.reading.source import Source, measure, read_within_limit

_CLUTTER = r"(?i)(^|/)(\.[^./]|__MACOSX/|_SUCCESS$|readme|licen[cs]e|thumbs\.db|desktop\.ini)|/$"
_TABLE = r"(?i)\.(csv|tsv|txt|jsonl?|ndjson|parquet|xlsx|np[yz]|feather|arrows?)(\.gz)?$"


def check(source: Source, zipped: zipfile.ZipFile) -> None:
    entries = zipped.infolist()
    limits.check_bytes(source.name, sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise unread(source.name, "a zip archive with a password", "Unpack it first.")
    # Python unpacks the other methods with no bound on memory.
    if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise unread(source.name, "a zip archive packed by a rare method", "Unpack it first.")


def tables(source: Source, zipped: zipfile.ZipFile) -> list[str]:
    """The files that are named like tables, or else all but what archivers and systems add."""
    files = [name for name in zipped.namelist() if not re.search(_CLUTTER, name)]
    if not files:
        raise InputError(f"{source.name} is a zip archive with no table in it.")
    return [name for name in files if re.search(_TABLE, name)] or files


def choose(source: Source, members: list[str]) -> str:
    wanted = (source.sheet or "").strip().casefold()
    found = [name for name in members if name == source.sheet] or [
        name for name in members if wanted in (name.casefold(), PurePosixPath(name).name.casefold())
    ]
    if len(found) == 1:
        return found[0]
    problem = f"has no table {quoted(source.sheet)}, only" if wanted else "holds the tables"
    raise source.which_table(problem, members)


def member(source: Source, zipped: zipfile.ZipFile, name: str) -> Source:
    with zipped.open(name) as stream:
        measure(source.name, stream)
        stream.seek(0)
        data = read_within_limit(source.name, stream)
    return replace(source, name=quoted(PurePosixPath(name).name, 200)[1:-1], data=data)
