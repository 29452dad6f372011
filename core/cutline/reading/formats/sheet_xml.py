"""What a workbook's reader does not tell: its size, merged cells, formulas and long ids."""

import html
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from cutline.errors import InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading import limits
from cutline.reading.source import Source

_PLACE = rb"([A-Z]{1,3})(\d{1,9})"
_CELL = rb"""<(?:\w+:)?c\s[^<>]*?\br=["']""" + _PLACE + rb"""["'][^<>/]*>"""
_FILLED_CELL = re.compile(_CELL)
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,9})""")
_TEXT_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_FORMULA = re.compile(
    _CELL + rb"\s*<(?:\w+:)?f\b[^<>]*?(?:/>|>([^<]*)</[^<>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_LONG_NUMBER = re.compile(_CELL + rb"\s*<(?:\w+:)?v>(-?\d{16,})<")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']""" + _PLACE + b":" + _PLACE)
_SPREADSHEET_CELL_BYTES = 32
_PIECE = 2**22


def check_size(source: Source, zipped: zipfile.ZipFile) -> None:
    """The reader lays a sheet out in full, and copies a shared text into each of its cells."""
    lengths, shared = _text_lengths(zipped), 0
    stored = sum(entry.file_size for entry in zipped.infolist())
    for name in zipped.namelist():
        rows = columns = 0
        for piece in _pieces(zipped, name):
            if cells := _FILLED_CELL.findall(piece):
                letters, numbers = zip(*cells, strict=True)
                columns = max(columns, *map(_column_number, set(letters)))
                rows = max(rows, *map(int, set(numbers)))
                limits.check_shape(source.name, rows, columns)
                limits.check_bytes(source.name, rows * columns * _SPREADSHEET_CELL_BYTES)
            used = np.fromiter(map(int, _SHARED_TEXT.findall(piece)), np.int64)
            shared += int(lengths[used[used < len(lengths)]].sum())
            if shared > limits.SHARED_TEXT_BYTES + 2 * stored:
                raise InputError(
                    f"{quoted(source.name)} repeats long texts past the limit of "
                    f"{limits.SHARED_TEXT_BYTES // 2**20} MB. Keep only the columns that you need."
                )


def path_of(zipped: zipfile.ZipFile, sheet: str) -> str:
    book, links = (
        ElementTree.fromstring(_start(zipped, name))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def merged_rows(zipped: zipfile.ZipFile, path: str) -> dict[int, list[tuple[int, int]]]:
    """By column from 0, the first and last row of each cell that is merged downwards."""
    merged = defaultdict(list)
    for piece in _pieces(zipped, path):
        for letters, first, _, last in _MERGED.findall(piece) if b"mergeCell" in piece else ():
            if int(last) > int(first):
                merged[_column_number(letters) - 1].append((int(first), int(last)))
    return merged


def bare_formulas(zipped: zipfile.ZipFile, path: str) -> dict[int, dict[int, str]]:
    """By column from 0 and by row, the formulas that were never calculated.

    A program that writes formulas stores no result, or stores 0 for each and asks the
    spreadsheet to calculate on opening.
    """
    is_stale = re.search(rb"""fullCalcOnLoad=["'](1|true)""", _start(zipped, "xl/workbook.xml"))
    formulas: dict[bytes, dict[int, str]] = defaultdict(dict)
    calculated = set()
    for piece in _pieces(zipped, path):
        found = _FORMULA.findall(piece) if re.search(rb"[<:]f[\s>]", piece) else ()
        for letters, row, formula, result in found:
            if result and (result != b"0" or not is_stale):
                calculated.add(letters)
            elif letters not in calculated:
                formulas[letters][int(row)] = "=" + html.unescape(formula.decode(errors="replace"))
    return {_column_number(c) - 1: rows for c, rows in formulas.items() if c not in calculated}


def long_numbers(zipped: zipfile.ZipFile, path: str) -> dict[int, dict[int, str]]:
    """By column from 0 and by row, the whole numbers that a float might round."""
    numbers: dict[int, dict[int, str]] = defaultdict(dict)
    for piece in _pieces(zipped, path):
        found = _LONG_NUMBER.findall(piece) if re.search(rb"v>-?\d{16}", piece) else ()
        for letters, row, digits in found:
            numbers[_column_number(letters) - 1][int(row)] = digits.decode()
    return numbers


def _start(zipped: zipfile.ZipFile, name: str) -> bytes:
    with zipped.open(name) as stream:
        return stream.read(4 * _PIECE)


def _pieces(zipped: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Each ends where a cell or a text does, so that no pattern is cut in two."""
    with zipped.open(name) as stream:
        rest = b""
        while chunk := stream.read(_PIECE):
            piece = rest + chunk
            end = max(map(piece.rfind, (b"</c>", b":c>", b"</si>", b":si>", b"<mergeCell ")))
            end = end if end >= max(len(rest), 1) else len(piece)
            yield piece[:end]
            rest = piece[end:]
        yield rest


def _text_lengths(zipped: zipfile.ZipFile) -> Array:
    starts, size = [], 0
    for name in zipped.namelist():
        if name.lower() == "xl/sharedstrings.xml":
            for piece in _pieces(zipped, name):
                found = (size + each.start() for each in _TEXT_START.finditer(piece))
                starts.append(np.fromiter(found, np.int64))
                size += len(piece)
    return np.diff(np.concatenate([*starts, [size]]))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
