"""Formats that Cutline does not read, known by their marks so that a refusal can name them."""

import re

from cutline.errors import InputError

_SAVE = "Save it as CSV, Parquet, JSON or .xlsx."
_UNPACK = "Unpack it first."
_PICKLE = "Loading one can run code, so save the table as Parquet, CSV or .npz."

# How a file starts, what it is, and what to do.
_MARKS = (
    (rb"(?i:(\s|%[^\n]*\n)*+@relation\s)", "an ARFF file", _SAVE),
    (rb"\x80[\x02\x03][c}\](]|\x80[\x02-\x05][\x8a\x95]", "a Python pickle", _PICKLE),
    (rb"PK\x03\x04.{26}[\w./-]*data\.pkl", "a PyTorch file", _PICKLE),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", _SAVE),
    (rb"\xd0\xcf\x11\xe0", "an old Excel .xls file, or a workbook with a password", _SAVE),
    (rb"\$FL[23]@", "an SPSS file", _SAVE),
    (rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00", "a Stata file", _SAVE),
    (rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", _SAVE),
    (rb"(RD[XA][23]\n)?X\n\x00\x00\x00", "an R data file", _SAVE),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _SAVE),
    (rb"\x89HDF", "an HDF5 file", _SAVE),
    (rb"ORC[^\n]{0,60}[\x00-\x08]|ORC\n[\x00-\x1f]", "an ORC file", _SAVE),
    (rb"Obj\x01", "an Avro file", _SAVE),
    (rb"FEA1\x00", "a Feather file of version 1", _SAVE),
    (rb"SQLite format 3\x00", "an SQLite database", _SAVE),
    (rb"%PDF-", "a PDF file", _SAVE),
    (rb"\s*(?i:<!doctype html|<html|<\?xml)", "an HTML or XML file", _SAVE),
    (rb"BZh\d1AY&SY", "a bzip2 file", _UNPACK),
    (rb"\xfd7zXZ", "an xz file", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard file", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb".{257}ustar[\x00 ][0 ]", "a tar archive", _UNPACK),
)


def refuse_known(name: str, data: bytes) -> None:
    head = data[: 2**16]
    for mark, kind, advice in _MARKS:
        if re.match(mark, head, re.DOTALL):
            raise unread(name, kind, advice)


def unread(name: str, kind: str, advice: str = _SAVE) -> InputError:
    return InputError(f"{name} is {kind}, which Cutline does not read. {advice}")
