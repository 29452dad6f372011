"""Numbers and blanks as people write them in a cell."""

import polars as pl

from cutline.reading.source import DecimalMark

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n")
BLANKS = ("", "nan", "null", "#n/a", "<na>")  # among categories, NA may be Namibia
MISSING_NUMBER = (*MISSING, "none", "-nan")  # "none" may well be the name of a class

_LONGEST = 1200  # no float needs more digits
_EXPONENT = r"(e[+-]?\d+)?"
STYLES: dict[DecimalMark, str] = {
    ".": rf"^[+-]?(([1-9]\d{{0,2}}(,\d{{2,3}})*,\d{{3}}|\d+)(\.\d*)?|\.\d+){_EXPONENT}$",
    ",": rf"^[+-]?(([1-9]\d{{0,2}}(\.\d{{3}})+|\d+)(,\d+)?|,\d+){_EXPONENT}$",
}
EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
"""1.234 and 1,234 are each a little over one, or a little over a thousand."""


def plain_numbers(cells: pl.Series, mark: DecimalMark) -> pl.Series:
    """Quick, and null for a cell that holds more than digits, a sign, an exponent and the mark."""
    text = pl.first()
    if mark == ",":
        pointed = text.str.replace(",", ".", literal=True)
        text = pl.when(text.str.contains(r"^[^.]*[^.,]$")).then(pointed)
    return cells.to_frame().lazy().select(text.cast(pl.Float64, strict=False)).collect().to_series()


def bare_numbers(cells: pl.Series) -> pl.Series:
    """Cells without padding, currency signs, spaced thousands and typographer's minus signs.

    A percent sign becomes an exponent, which divides by 100 without a second rounding.
    """
    text = (
        pl.when(pl.first().str.len_bytes() > _LONGEST)
        .then(pl.lit("too long"))  # a text that is stored once would be copied for every row
        .otherwise(pl.first())
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"[$€£¥₹]", "")
        .str.strip_chars()
        .str.replace_all("[−–]", "-")
        .str.replace_all(r"[ '’](\d{3})\b", "$1")
        .str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", "-$1$2")
        .str.replace(r"\s?%$", "e-2")
    )
    missing = text.is_in(MISSING_NUMBER)
    return cells.to_frame().select(pl.when(~missing).then(text).alias(cells.name)).to_series()


def parse(bare: pl.Series, mark: DecimalMark) -> pl.Series:
    """Floats, and null for whatever is no number with this decimal mark."""
    text = pl.first()
    plain = text.str.replace_all("," if mark == "." else ".", "", literal=True)
    fits = text.str.contains(STYLES[mark]) | text.str.contains(r"^[+-]?inf(inity)?$")
    number = plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return bare.to_frame().select(pl.when(fits).then(number)).to_series()


def numbers_either_way(cells: pl.Series) -> pl.Series:
    """Good enough to tell what kind of column this is."""
    bare = bare_numbers(cells)
    return parse(bare, ".").fill_null(parse(bare, ","))


def decimal_mark(bare: pl.Series) -> DecimalMark | None:
    """The mark of the cells that can be read in one way only, if most of them agree."""
    point, comma = parse(bare, ".").is_not_null(), parse(bare, ",").is_not_null()
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return None if points == commas else "." if points > commas else ","
