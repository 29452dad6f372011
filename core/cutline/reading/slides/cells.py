"""Typed or pasted text as lines of cells, and cells as numbers."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile, zip_longest

import numpy as np
import polars as pl

from cutline.caching import cached_property
from cutline.errors import InputError, quoted
from cutline.kernels.arrays import LARGEST_AMOUNT, Array
from cutline.reading import limits
from cutline.reading.values import spelling

_MOST_LINES = 2 * limits.CLASSES + 100
_LONGEST_LINE = 40 * limits.CLASSES
_ZEROS = frozenset(["", "-", "--", "–", "—", "−", ".", "·"])
_NUMBER = re.compile(
    r"(?i)[-+−–($€£¥₹]{0,3} ?(\.?\d([\d.,'’]|\s\d{3}\b)*(e[-+]?\d+)?|inf) ?[%)$€£¥₹]?"
)
_NOISE = re.compile(
    r"(?m)^(##|#>|```\w*|Out ?\[\d+\]:)"  # what notebooks put before output
    r"|\b(array|tensor)\(|\[\d+,\]|\[,\d+\]|\*\*|\ufeff"
    r"|(?<=\d)[\u2009\u202f](?=\d{3})|(?<=\d)[^\S\t\n](?=%)"
)
_ANNOTATED = re.compile(r"(?<![\w.])(\d[\d.,]{0,20}%?) ?\((?:[nN] ?= ?)?(\d[\d.,]{0,20}%?)\)")


@dataclass(frozen=True)
class Line:
    """The cells of a line that `is_spaced` are words, and a label may be several of them."""

    text: str
    cells: tuple[str, ...]
    is_spaced: bool
    after_gap: bool = False

    @cached_property
    def values(self) -> int:
        """How many of the last cells could be counts."""
        return len(list(takewhile(lambda c: c in _ZEROS or is_number(c), reversed(self.cells))))

    @property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.cells))

    def __str__(self) -> str:
        return " ".join(filter(None, self.cells))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def lines_of(text: str) -> list[Line]:
    """Without blank lines and rules."""
    text = without_annotations(text)
    if nested := re.search(r"\[\s*\[", text):  # numpy wraps a long row
        rows = re.findall(r"\[([^\[\]]*)\]", text[nested.start() :])
        text = "\n".join([text[: nested.start()], *(" ".join(row.split()) for row in rows)])
    elif "\n" not in text.strip():
        text = re.sub(r"(?<=[\d%]) / |\],?", "\n", text)
    texts = re.sub(r"[\[\]]", " ", text).split("\n")
    if len(texts) > _MOST_LINES or max(map(len, texts)) > _LONGEST_LINE:
        raise InputError(f"This is too long for a table of up to {limits.CLASSES:,} classes.")
    return [
        _line(own, after_gap=not before.strip())
        for before, own in zip(["", *texts], texts, strict=False)
        if re.search(r"\w", own) or (re.search(r"[-+–−]", own) and not re.search(r":-|---", own))
    ]


def without_annotations(text: str) -> str:
    return _ANNOTATED.sub(_the_count, _NOISE.sub("", "\n".join(text.splitlines())))


def _the_count(pair: re.Match[str]) -> str:
    """Of `80 (80%)` or `0.80 (80)`."""
    if "%" in pair[2]:
        return pair[1]
    return pair[2] if re.search(r"%|^\d[.,](\d\d?|\d{4,})$|^0[.,]", pair[1]) else pair[1]


def _line(text: str, after_gap: bool) -> Line:
    bare = re.sub(r"[^\S\t]", " ", re.sub("[│┃║┆]", "|", text)).strip(" ")
    unquoted = re.sub(r'"[^"]*"', "", bare)
    if found := re.search(r"[\t;|]", unquoted):
        separator, bare = found[0], bare.removeprefix("|").removesuffix("|")
    elif re.search(r"[\d%]\s+[-+.\d]|^[^,]*$", unquoted):
        separator = " "
    else:
        separator, bare = ",", re.sub(r"(?<=\d),(?=\d{3}\b)", "", bare) if ", " in bare else bare
    cells = next(csv.reader([bare], delimiter=separator, skipinitialspace=True))
    if separator == "|":  # which may fence off only the labels and the totals
        cells = [part for cell in cells for part in re.split(r" {2,}", cell.strip())]
    return Line(text, tuple(cell.strip(' "*,') for cell in cells), separator == " ", after_gap)


def aligned(lines: Sequence[Line]) -> list[Line]:
    """Spaced rows cut at the gutters that all of them share, which shows their empty cells."""
    rows = [line for line in lines if line.is_spaced and line.values and line.has_numbers]
    taken = "".join(
        "x" if "".join(letters).strip() else " "
        for letters in zip_longest(*(row.text for row in rows), fillvalue=" ")
    )
    fields = [slice(*found.span()) for found in re.finditer(r"x+( x+)*", taken)]
    cut = {row: tuple(row.text[field].strip() for field in fields) for row in rows}
    if not any(map(all, cut.values())):  # with no full row, they may only be out of line
        return list(lines)
    return [replace(line, cells=cut[line]) if line in cut else line for line in lines]


def numbers_in(cells: Sequence[str], are_counts: bool = True) -> tuple[Array, Array]:
    """The numbers, 0 for a blank or a dash, and how far rounding may have moved each.

    All have one decimal mark. If none shows which it is, a count of 1.008 is over a thousand.
    """
    bare = spelling.bare_numbers(
        pl.Series(["0" if c in _ZEROS else c for c in cells], dtype=pl.String)
    )
    mark = spelling.decimal_mark(bare)
    if mark is None and are_counts:
        are_ones = bare.str.contains(r"^(0|1[.,]000)$").all()
        mark = "," if bare.str.contains(",").any() == are_ones else "."
    mark = mark or "."
    numbers = spelling.parse(bare, mark)
    if numbers.has_nulls():
        odd = cells[numbers.is_null().arg_true()[0]]
        raise InputError(f"{quoted(odd)} is no number, or has another decimal mark than the rest.")
    if (huge := numbers.abs() > LARGEST_AMOUNT).any():
        raise InputError(f"{quoted(cells[huge.arg_true()[0]])} is infinite, or too large.")
    decimals = bare.str.extract(rf"\{mark}(\d+)").str.len_chars().fill_null(0).to_numpy()
    exponents = bare.str.extract(r"e([-+]?\d{1,2})$").cast(pl.Int32).fill_null(0).to_numpy()
    last_digit = 10.0 ** (exponents - decimals.astype(int))
    return numbers.to_numpy(), np.where(last_digit < 1, last_digit / 2, 0)
