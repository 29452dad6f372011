"""Tell a file's format by its content, and read it."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

from cutline.errors import Doubt, InputError
from cutline.reading.formats import archive
from cutline.reading.formats.arrays import NPY_MARK, read_npy, read_npz
from cutline.reading.formats.delimited import read_delimited
from cutline.reading.formats.json_records import read_json
from cutline.reading.formats.text import decoded
from cutline.reading.formats.unread import refuse_known, unread
from cutline.reading.source import JSON_START, Source, unpacked
from cutline.reading.table import Table

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def read_table(source: Source, is_member: bool = False) -> Table:
    """`is_member` says that the file came out of a zip archive."""
    data = unpacked(source)
    if data.startswith((b"PAR1", b"ARROW1\0\0", b"\xff\xff\xff\xff")):
        from cutline.reading.formats import columnar  # its library is slow to import

        read = columnar.read_parquet if data.startswith(b"PAR1") else columnar.read_arrow
        return read(source, data)
    if data.startswith(NPY_MARK):
        return read_npy(source, data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        refuse_known(source.name, data)
        problem = "is a damaged zip archive, and no Excel workbook that can be read."
        with source.refusing(_DAMAGE, problem), zipfile.ZipFile(io.BytesIO(data)) as zipped:
            return _read_zip(source, data, zipped, is_member)
    text, notes = decoded(source, data)
    # An array of bare values could as well be a line of CSV, so there the name decides.
    is_json = re.match(JSON_START, text) or (".json" in source.name and re.match(rb"\s*\[", text))
    table = read_json(source, text) if is_json else read_delimited(source, text)
    return replace(table, notes=table.notes + notes)


def read_text(source: Source) -> str:
    return as_utf8(source, unpacked(source)).decode()


def as_utf8(source: Source, data: bytes) -> bytes:
    return decoded(source, data)[0]


def _read_zip(source: Source, data: bytes, zipped: zipfile.ZipFile, is_member: bool) -> Table:
    archive.check(source, zipped)
    names = zipped.namelist()
    if "xl/workbook.xml" in names:
        from cutline.reading.formats.workbook import read_workbook  # only they need its library

        return read_workbook(source, data, zipped)
    if "[Content_Types].xml" in names:
        raise unread(source.name, "an Office file other than .xlsx")
    members = archive.tables(source, zipped)
    if all(name.endswith(".npy") for name in members):
        return read_npz(source, zipped, members)
    if is_member:
        raise unread(source.name, "a zip archive inside another", "Unpack it first.")
    if len(members) == 1:
        table = read_table(archive.member(source, zipped, members[0]), is_member=True)
        return replace(table, name=source.name)
    chosen = archive.choose(source, members)
    try:
        table = read_table(archive.member(replace(source, sheet=None), zipped, chosen), True)
    except Doubt as doubt:
        if doubt.setting != "sheet":
            raise
        raise InputError(f"{doubt} Unpack it from {source.name} to choose one.") from doubt
    return replace(table, name=source.name, sheet=chosen, sheets=tuple(members))
