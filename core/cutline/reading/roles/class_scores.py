"""Which class each score column is for: by its name, or else by its position."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

import numpy as np

from cutline.counts.labels import conventional_pair
from cutline.errors import Doubt, listed, quoted
from cutline.reading import names
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.relations import Chances, are_identical, fit_of_scores
from cutline.reading.table import column_names
from cutline.reading.values.classes import answered_as, label_key, tidy_label


@dataclass(frozen=True)
class Matching:
    """One score column for each class."""

    classes: dict[Kind, str]
    by_position: bool = False

    @property
    def note(self) -> str:
        if not self.by_position:
            return "The score columns are matched to the classes by name."
        pairs = (f"{quoted(k.column.name)} is {quoted(label)}" for k, label in self.classes.items())
        return f"The score columns are matched to the classes by position: {listed(pairs, 4)}."


class ClassScores:
    """The score columns among `kinds` for one truth, whose classes are `labels`."""

    def __init__(
        self, truth: Kind, labels: Sequence[str], kinds: Sequence[Kind], sets: Sequence[Chances]
    ) -> None:
        self._truth, self._labels, self._kinds = truth, labels, kinds
        self._names = names.ClassNames(labels, truth.column.header)
        self.matchings = list(filter(None, map(self._matched, sets)))
        in_sets = {kind for each in sets for kind in each}
        self.named = self._named([kind for kind in kinds if kind not in in_sets])
        self.classes = self.named | {k: c for m in self.matchings for k, c in m.classes.items()}

    def _named(self, kinds: Sequence[Kind]) -> dict[Kind, str]:
        """Columns that are called after a class, and are not known to add up to 1."""
        named = {k: label for k in kinds if (label := self._name_of(k)) and k.is_numeric}
        families = Counter(map(_family, kinds))
        members = Counter(map(_family, named))

        def is_class(kind: Kind, label: str) -> bool:
            """The 1 of "score_1" or "prob_1" may be the first model's."""
            if not label.lstrip("-").isdigit() or members[_family(kind)] > 1:
                return True
            about_truth = names.without(_family(kind), names.subject(self._truth.column.header))
            is_chance = bool(kind.words & names.PROBABILITY_WORDS) or about_truth is not None
            return is_chance and families[_family(kind)] == 1

        return {kind: label for kind, label in named.items() if is_class(kind, label)}

    def _name_of(self, kind: Kind) -> str | None:
        return self._names.find(kind.column.header) if kind.is_named else None

    def _matched(self, group: Sequence[Kind], is_given: bool = False) -> Matching | None:
        """Names that cover every class decide. Otherwise the values must bear the order out."""
        by_name = self._by_name(group)
        covered = set(map(label_key, self._labels)) <= set(map(label_key, by_name))
        orders = [] if covered else self._orders(len(group))
        if orders and not by_name and self._tells_two_classes_apart(group):
            orders.append(orders[-1][::-1])
        fits = [self._fit(group, order) for order in orders]
        if orders and max(fits) >= (self._fit(group, by_name) if by_name else 0):
            order = orders[int(np.argmax(fits))]
            are_codes = order == list(map(str, range(len(group))))
            if max(fits) == 1 or (are_codes and (is_given or len(group) > 2)):
                return Matching(dict(zip(group, order, strict=True)), by_position=True)
        return Matching(dict(zip(group, by_name, strict=True))) if by_name else None

    def _tells_two_classes_apart(self, group: Sequence[Kind]) -> bool:
        """Then the values show which is which, as for "p_fraud" and "p_legit" against 0 and 1."""
        is_pair = len(group) == len(self._labels) == 2
        return is_pair and fit_of_scores(self._truth.codes, group[0].numbers).follows

    def _by_name(self, group: Sequence[Kind]) -> list[str]:
        """A class that no row has still has its column, spelled like the others."""
        if not all(kind.is_named for kind in group):
            return []
        parts = _own_parts([kind.column.header for kind in group])
        keys = {label_key(label): label for label in self._labels}
        for found in (
            [keys.get(label_key(part)) for part in answered_as(parts, self._labels)],
            [self._name_of(kind) for kind in group],
            [self._spelled_in(kind.column.header) for kind in group],
        ):
            labels = [label or part for label, part in zip(found, parts, strict=True)]
            is_enough = len(list(filter(None, found))) >= min(2, len(self._labels))
            if is_enough and len(set(map(label_key, labels))) == len(labels):
                return labels
        return []

    def _spelled_in(self, header: str) -> str | None:
        """For labels that are glued on, or differ in their signs alone, as >50K from <=50K."""
        text = header.casefold().rstrip(")]")
        found = (
            label
            for label in self._labels
            if text.endswith(label.casefold()) or (not label.isalnum() and label in header)
        )
        return max(found, key=len, default=None)

    def _orders(self, size: int) -> list[list[str]]:
        """Tools put the columns in the order of the sorted classes, or of codes from 0 or 1."""
        codes = ([str(code + first) for code in range(size)] for first in (0, 1))
        orders = [order for order in codes if set(self._labels) <= set(order)]
        if len(self._labels) == size:
            pair = conventional_pair(self._labels)
            orders.append(list(pair[::-1] if pair else self._labels))
        return orders

    def _fit(self, group: Sequence[Kind], order: Sequence[str]) -> float:
        """The share of the classes whose rows raise their own column the most."""
        table = np.nan_to_num(np.column_stack([kind.numbers for kind in group]), False, 0, 0, 0)
        sample = self._truth.classes
        places = {label_key(label): at for at, label in enumerate(order)}
        if sample is None or len(sample.names) < 2:
            return 0
        own = [places.get(label_key(name), -1) for name in sample.names]
        rises = table - table.mean(axis=0)
        tops = [rises[sample.codes == code].mean(axis=0).argmax() for code in range(len(own))]
        return float(np.mean(np.equal(tops, own)))

    def notes(self, score: Kind) -> list[str]:
        """What to know if only this column is cut."""
        said = [each.note for each in self.matchings if each.by_position and score in each.classes]
        if other := self._other_logit(score):
            said.append(
                f"Only {quoted(score.column.name)} is cut, but a model with two logits goes by its "
                f"lead over {quoted(other.column.name)}. Save that difference, or the softmax, "
                "as the score."
            )
        return said

    def _other_logit(self, score: Kind) -> Kind | None:
        """The other of two logits, unless it mirrors `score` and so adds nothing."""
        others = [kind for kind in self.named if kind is not score and kind.is_margin]
        if score not in self.named or not score.is_margin or len(others) != 1:
            return None
        sums = score.numbers + others[0].numbers
        sums = sums[np.isfinite(sums)]
        return None if np.allclose(sums, sums[:1], 0, 0.01) else others[0]

    def one_for_each_class(self, given: Sequence[Kind]) -> Matching | None:
        """The `given` columns, or else the one set that the table has."""
        if given:
            if found := self._matched(given, is_given=True):
                return found
            raise Doubt(
                f"Each class needs one score column named after it, and {_listed(given)} do not "
                f"name {listed(map(quoted, self._labels))}.",
                "score",
            )
        sets = [m for m in self.matchings if not m.by_position] or self.matchings
        sets = sets or self._named_sets()
        for first, other in pairwise(sets):
            if not all(map(are_identical, first.classes, other.classes)):
                raise Doubt(
                    f"There is more than one score for each class: {_listed([*first.classes])}, "
                    f"and {_listed([*other.classes])}.",
                    "score",
                )
        return sets[0] if sets else None

    def _named_sets(self) -> list[Matching]:
        """Scores that need not add up to 1, such as logits, with those spelled like them."""
        groups: dict[tuple[str, str], list[Kind]] = {}
        for kind, label in self.named.items():
            before, found, after = kind.column.header.casefold().rpartition(label.casefold())
            groups.setdefault((before, after) if found else ("", ""), []).append(kind)
        for (before, after), group in groups.items():
            if len(names.key(before + after)) > 1 and len(group) > 1:
                group[:] = [
                    kind
                    for kind in self._kinds
                    if (header := kind.column.header.casefold()).startswith(before)
                    and header.endswith(after)
                    and kind.is_numeric
                    and kind.column.key not in names.SCORE
                ]
        whole = [group for group in groups.values() if len(group) > 1] or [list(self.named)]
        return list(filter(None, (self._matched(group) for group in whole if len(group) > 1)))


def _family(kind: Kind) -> tuple[str, ...]:
    return tuple(word for word in names.words(kind.column.header) if not word[-1].isdigit())


def _own_parts(headers: Sequence[str]) -> list[str]:
    """What is left of each name without the beginning and the end that all share.

    >>> _own_parts(["Tree (no)", "Tree (none)"]), _own_parts(["p10", "p11"])
    (['no', 'none'], ['10', '11'])
    """

    def shared(texts: Sequence[str]) -> int:
        size = len(list(takewhile(lambda same: len(set(same)) == 1, zip(*texts, strict=False))))
        while size and any(_in_a_word(text, size) for text in texts):
            size -= 1
        return size

    start = shared(headers)
    end = shared([header[start:][::-1] for header in headers])
    return [tidy_label(header[start : len(header) - end]) or header for header in headers]


def _in_a_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit())


def _listed(kinds: Sequence[Kind]) -> str:
    return column_names([kind.column for kind in kinds])
