"""Tell a file's format by its content, and read it."""

import re

import charset_normalizer

from cutline.errors import InputError
from cutline.reading.delimited import read_delimited
from cutline.reading.records import read_json, read_parquet
from cutline.reading.source import Source, unpacked
from cutline.reading.table import Table


def read_table(source: Source) -> Table:
    data = unpacked(source)
    if data.startswith(b"PAR1"):
        return read_parquet(source, data)
    if data.startswith(b"PK\x03\x04"):
        from cutline.reading.workbook import read_workbook  # only workbooks need its library

        return read_workbook(source, data)
    text = _decoded(source, data)
    if re.match(r'\s*(\[\s*)?\{\s*["}]', text):
        return read_json(source, text)
    return read_delimited(source, text)


def read_text(source: Source) -> str:
    return _decoded(source, unpacked(source))


def _decoded(source: Source, data: bytes) -> str:
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if decoded is None or (text := str(decoded))[:1000].count("\0") > 3:
        raise InputError(
            f"{source.name} is in no format that Cutline reads. "
            "Save it as CSV in UTF-8, or as .xlsx, Parquet or JSON Lines."
        )
    return _bare(text)


def _bare(text: str) -> str:
    """With one kind of line end, and without the fence of a table copied from a chat."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):
        text = text[max(text.find("\n"), 0) :].rstrip().removesuffix("```")
    return text
