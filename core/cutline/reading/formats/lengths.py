"""Among named arrays of several lengths, those that make the table."""

from collections import defaultdict
from collections.abc import Mapping

from cutline.errors import Doubt, listed, quoted
from cutline.reading import names
from cutline.reading.source import Source


def of_one_length(source: Source, lengths: Mapping[str, int]) -> tuple[list[str], tuple[str, ...]]:
    """The table's arrays, and if there is a choice, the first array of each table on offer.

    A table has arrays that are named like a truth or a score. Failing that, it is the longest.
    """
    groups: dict[int, list[str]] = defaultdict(list)
    for name, length in lengths.items():
        groups[length].append(name)
    ordered = [groups[length] for length in sorted(groups, reverse=True)]
    tables = [group for group in ordered if _named(group) > 1]
    if len(tables) < 2:
        return max(ordered, key=_named) if tables else ordered[0], ()
    choices = tuple(group[0] for group in tables)
    if chosen := next((group for group in tables if source.sheet in group), None):
        return chosen, choices
    raise Doubt(
        f"{source.name} holds tables of different lengths: those with "
        f"{listed(map(quoted, choices))}.",
        "sheet",
        choices,
    )


def _named(group: list[str]) -> int:
    words = (names.SURE_TRUTH | names.LIKELY_TRUTH | names.SCORE) - {"class"}
    return sum(not words.isdisjoint(names.words(name)) for name in group)


def passed_over(left: list[str], why: str = "not having one value a row") -> list[str]:
    return [f"Passed over {listed(map(quoted, left))}, for {why}."] if left else []
