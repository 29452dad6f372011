"""Tell a file's format by its content, and read it."""

import re

import charset_normalizer

from cutline.errors import InputError
from cutline.reading.formats.delimited import read_delimited
from cutline.reading.formats.records import read_json, read_parquet
from cutline.reading.source import Source, unpacked
from cutline.reading.table import Table


def read_table(source: Source) -> Table:
    data = unpacked(source)
    if data.startswith(b"PAR1"):
        return read_parquet(source, data)
    if data.startswith(b"PK\x03\x04"):
        from cutline.reading.formats.workbook import (
            read_workbook,  # only workbooks need its library
        )

        return read_workbook(source, data)
    text = as_utf8(source, data)
    if re.match(rb'\s*(\[\s*)?\{\s*["}]', text):
        return read_json(source, text)
    return read_delimited(source, text)


def read_text(source: Source) -> str:
    return as_utf8(source, unpacked(source)).decode()


def as_utf8(source: Source, data: bytes) -> bytes:
    found = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if found is not None and (found.bom or found.encoding != "utf_8"):
        data = str(found).encode()
    if found is None or data.count(b"\0", 0, 1000) > 3:
        raise InputError(
            f"{source.name} is in no format that Cutline reads. "
            "Save it as CSV in UTF-8, or as .xlsx, Parquet or JSON Lines."
        )
    return _bare(data)


def _bare(text: bytes) -> bytes:
    """With one kind of line end, and without the fence of a table copied from a chat."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.startswith(b"```"):
        text = text[max(text.find(b"\n"), 0) :].rstrip().removesuffix(b"```")
    return text
