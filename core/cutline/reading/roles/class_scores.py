"""Match one score column to each class: by name, or by position for the codes 0, 1, 2 and so on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cutline.errors import Doubt, listed, quoted
from cutline.reading import names
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Column, column_names
from cutline.reading.values.classes import tidy_label
from cutline.reading.values.numbers import read_numbers

BY_POSITION = "The score columns are matched to the classes 0, 1, 2 and so on by position"


def class_scores(columns: Columns, given: Sequence[Column]) -> tuple[dict[Column, str], str]:
    """Each score column with its class, and how they were matched. Empty if there are none."""
    classes = columns.classes.names
    numeric = list(given) or [kind.column for kind in columns.unused if kind.is_numeric]
    named = {column: label for column in numeric if (label := columns.class_named_by(column))}
    named = _with_absent_classes(columns, named, numeric, everything=bool(given))

    chances = list(given) or [c for c in numeric if columns.kind(c).is_probability]
    codes = [str(code) for code in range(len(chances))]
    are_codes = len(chances) > 1 and set(classes) <= set(codes)
    # p1, p2 and p3 are the classes 0, 1 and 2 if there is a class 0, and no column for it.
    misnumbered = "0" in classes and "0" not in named.values()
    if are_codes and (misnumbered or not named) and (given or _add_up_to_one(chances)):
        return dict(zip(chances, codes, strict=True)), f"{BY_POSITION}: {column_names(chances)}."
    if given and len(named) < max(len(given), 2):
        raise Doubt(
            f"Each class needs one score column named after it, and {column_names(given)} do not "
            f"name {listed(map(quoted, classes))}.",
            "score",
        )
    if len(named) < 2:
        return {}, ""
    label, uses = Counter(named.values()).most_common(1)[0]
    if uses > 1:
        rivals = [column for column in named if named[column] == label]
        raise Doubt(f"{column_names(rivals)} are each a score for {quoted(label)}.", "score")
    return named, "The score columns are matched to the classes by name."


def _with_absent_classes(
    columns: Columns, named: dict[Column, str], numeric: list[Column], everything: bool
) -> dict[Column, str]:
    """A class that no row has still has its column, spelled like the others: p_c beside p_a."""
    if not named:
        return named
    column, label = next(iter(named.items()))
    at = column.header.casefold().rfind(label.casefold())
    prefix, suffix = (column.header[:at], column.header[at + len(label) :]) if at >= 0 else ("", "")
    others = [
        other
        for other in numeric
        if other not in named
        and other.header.startswith(prefix)
        and other.header.endswith(suffix)
        and (everything or other.key not in names.SCORE)
    ]
    if not (everything or (names.words(prefix + suffix) and len(prefix + suffix) > 1)):
        others = [other for other in others if columns.kind(other).is_probability]
        if _add_up_to_one(list(named)) or not _add_up_to_one([*named, *others]):
            others = []
    absent = {o: tidy_label(o.header[len(prefix) : len(o.header) - len(suffix)]) for o in others}
    return {c: label for c in numeric if (label := named.get(c) or absent.get(c, ""))}


def _add_up_to_one(chances: list[Column]) -> bool:
    sums = sum(read_numbers(column, "score") for column in chances)
    return bool(np.mean(np.abs(sums - 1) < 0.02) > 0.5)
