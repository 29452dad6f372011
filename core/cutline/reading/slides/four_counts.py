"""The four cells of two classes, each given by its name: TP 80 FN 20 FP 30 TN 870."""

import re

import numpy as np

from cutline.errors import InputError
from cutline.reading.slides.cells import numbers_in, without_annotations
from cutline.reading.slides.margins import Square

_CELLS = ("tp", "fn", "fp", "tn")
_LONGEST = 5000  # letters
_NAME = (
    r"(?i)(?<![^\W\d_])(?:([tf])([pn])s?|(true|false)[ _-]?(pos|neg)(?:itive|ative)?s?)(?![^\W\d_])"
)
_NUMBER = r"-?[$€£]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+(?![\d,]*,\d))?)(?:\.\d+)?%?"


def four_counts(text: str, are_counts: bool) -> Square | None:
    """None unless all four are named."""
    marked = re.sub(_NAME, _mark, without_annotations(text).replace("§", ""))
    marked = re.sub(r"(§\w\w) ?\(\1\)", r"\1", marked)  # True positives (TP)
    names = re.findall(r"§(\w\w)", marked)
    if set(names) != set(_CELLS) or len(marked) > _LONGEST:
        return None
    found = _beside(marked) or _in_order(marked, names)
    if found is None:
        raise InputError(
            "It is not clear which number goes with which of TP, FN, FP and TN. "
            "Write them like TP 80 FN 20 FP 30 TN 870."
        )
    cells = [found[name] for name in _CELLS]
    numbers, slack = (each.reshape(2, 2) for each in numbers_in(cells, are_counts))
    percents = np.char.endswith(cells, "%").reshape(2, 2)
    return Square(numbers, slack, ["positive", "negative"], percents, [])


def _mark(name: re.Match[str]) -> str:
    return "§" + "".join(part[0] for part in name.groups() if part).lower()


def _beside(text: str) -> dict[str, str] | None:
    """Each number follows its name, or each goes before it: within a cell, or else a line."""
    for gap in (r"[ :=()\"'*]*", r"[ :=()\"'*\t|;,]*"):
        after = re.findall(rf"§(\w\w){gap}((?>{_NUMBER}))(?![ '’]?\d)", text)
        before = [
            pair[::-1]
            for pair in re.findall(rf"(?<![\d.])(?<!\d[ '’,])({_NUMBER}){gap}§(\w\w)", text)
        ]
        ways = [dict(pairs) for pairs in (after, before) if len(pairs) == len(dict(pairs)) == 4]
        if len(ways) == 1:
            return ways[0]
    return None


def _in_order(text: str, names: list[str]) -> dict[str, str] | None:
    """A line of names over a line of numbers."""
    numbers = re.findall(_NUMBER, text)
    if len(numbers) != 4:
        numbers = re.findall(r"-?\d+(?:\.\d+)?%?", text)  # the commas stand between them
    return dict(zip(names, numbers, strict=True)) if len(names) == len(numbers) == 4 else None
