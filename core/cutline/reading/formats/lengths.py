"""Among named arrays of several lengths, those that make the table."""

from collections import defaultdict
from collections.abc import Mapping

from cutline.errors import InputError, listed, quoted
from cutline.reading import names
from cutline.reading.source import Source

_TRUTH_OR_SCORE = (names.TRUTH | names.SCORE) - {"class"}


def of_one_length(source: Source, lengths: Mapping[str, int]) -> tuple[list[str], tuple[str, ...]]:
    """The table's arrays, and if there is a choice, the first array of each table on offer.

    A table has arrays that are named like a truth or a score. Failing that, it is the longest.
    """
    groups: dict[int, list[str]] = defaultdict(list)
    for name, length in lengths.items():
        groups[length].append(name)
    ordered = [groups[length] for length in sorted(groups, reverse=True)]
    tables = [group for group in ordered if _named(group) > 1]
    if not tables:
        _refuse_unequal(source, lengths)
    if len(tables) < 2:
        return (tables or ordered)[0], ()
    choices = tuple(group[0] for group in tables)
    if chosen := next((group for group in tables if source.sheet in group), None):
        return chosen, choices
    raise source.which_table("holds tables of different lengths: those with", choices)


def _refuse_unequal(source: Source, lengths: Mapping[str, int]) -> None:
    named = {name: size for name, size in lengths.items() if names.key(name) in _TRUTH_OR_SCORE}
    if len(named) > 1:
        sizes = listed(f"{quoted(name)} has {size:,}" for name, size in named.items())
        raise InputError(f"{source.name}: the columns need as many values each, but {sizes}.")


def _named(group: list[str]) -> int:
    return sum(not _TRUTH_OR_SCORE.isdisjoint([names.key(n), *names.words(n)]) for n in group)


def passed_over(left: list[str], why: str = "not having one value a row") -> list[str]:
    return [f"Passed over {listed(map(quoted, left))}, for {why}."] if left else []
