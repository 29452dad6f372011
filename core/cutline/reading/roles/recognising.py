"""Find the truth, the predicted label, the weight and the score, by name and by content."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from cutline.errors import Doubt, quoted
from cutline.reading import names
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.layout import ROLES, UNUSED, Layout
from cutline.reading.table import Column, Table, column_names
from cutline.reading.values.classes import Classes, read_classes

Test = Callable[[Kind], bool]


class Columns:
    """Each part is worked out when it is first asked for, and raises `Doubt` if it is unclear."""

    def __init__(self, table: Table, layout: Layout, also_taken: Iterable[str] = ()) -> None:
        self.table, self.layout = table, layout
        self._also_taken = tuple(also_taken)
        self._kinds = {column: Kind(column) for column in table.columns}

    def kind(self, column: Column) -> Kind:
        return self._kinds[column]

    def given(self, role: str) -> Column | None:
        name = getattr(self.layout, role)
        among = self.table.truth_columns if role == "truth" else self._score_side
        return self.table.column(name, role, among) if name else None

    @cached_property
    def _score_side(self) -> list[Column]:
        of_truth = set(self.table.truth_columns)
        return [column for column in self.table.columns if column not in of_truth]

    def _free(self, among: Sequence[Column], *taken: Column | None) -> list[Kind]:
        given = {self.given(role) for role in ROLES} | set(taken)
        given |= {self.table.column(name, "score", self._score_side) for name in self._also_taken}
        return [self._kinds[column] for column in among if column not in given]

    @cached_property
    def grouped(self) -> tuple[Column, Column] | None:
        """The columns of counts of positives and of negatives, if the file is grouped by score."""
        if self.layout.truth:
            return None
        free = self._free(self.table.columns)
        asked = bool(self.layout.positives or self.layout.negatives)
        found = []
        for role, known in (("positives", names.POSITIVES), ("negatives", names.NEGATIVES)):
            named = [k.column for k in free if k.column.key in known and not k.is_probability]
            column = self.given(role) or (named[0] if len(named) == 1 else None)
            if column is None and asked:
                raise Doubt(f"Which column counts the {role}?", role)
            found.append(column)
        positives, negatives = found
        has_truth = any(k.column.key in names.SURE_TRUTH | names.LIKELY_TRUTH for k in free)
        return (
            (positives, negatives) if positives and negatives and (asked or not has_truth) else None
        )

    @cached_property
    def truth(self) -> Column:
        if given := self.given("truth"):
            return given
        free = self._free(self.table.truth_columns or self.table.columns)
        if len(free) == 1 and self.table.truth_columns:
            return free[0].column
        outputs = names.PREDICTED | names.SCORE
        free = [kind for kind in free if kind.column.key not in outputs]
        found = _first_that_any_pass(
            free,
            lambda k: k.column.key in names.SURE_TRUTH and not _is_measurement(k),
            lambda k: k.column.key in names.LIKELY_TRUTH and not _is_measurement(k),
            self._has_a_column_for_each_label,
            lambda k: len(k.labels) == 2 and _could_be_truth(k),
            lambda k: len(k.labels) > 1 and not k.is_numeric and _could_be_truth(k),
        )
        if len(found) == 1 and (rival := self._real_target_beside(found[0], free)):
            found.append(rival)
        return self._only(found, "truth", "what really happened")

    def _has_a_column_for_each_label(self, kind: Kind) -> bool:
        if len(kind.labels) < 3 or not _could_be_truth(kind):
            return False
        classes = names.ClassNames(kind.labels)
        headers = (c.header for c in self.table.columns if not self._is_numbered)
        return kind.labels <= set(map(classes.find, headers))

    def _real_target_beside(self, label: Column, free: list[Kind]) -> Column | None:
        """Older PyCaret adds "Label" and "Score" to the data, and that label is its prediction."""
        if [column.header for column in self.table.columns[-2:]] != ["Label", "Score"]:
            return None
        twins = (k for k in free if k.column is not label and k.labels == self.kind(label).labels)
        return next((kind.column for kind in twins), None)

    @cached_property
    def classes(self) -> Classes:
        return read_classes(self.truth)

    @cached_property
    def predicted(self) -> Column | None:
        if self.layout.predicted is not None:
            return self.given("predicted")
        if self.grouped:
            return None
        labels, keys = self.kind(self.truth).labels, names.PREDICTED | {"label"}
        named = [k for k in self._free(self._score_side, self.truth) if k.column.key in keys]
        found = _first_that_any_pass(
            [k for k in named if not k.has_fractions],
            lambda k: (
                k.column.key in names.PREDICTED
                and (len(labels) > 2 or not (k.is_numeric and k.labels - labels))
            ),
            lambda k: k.column.key == "label" and bool(k.labels) and k.labels <= labels,
        )
        return found[0] if len(found) == 1 else None

    @cached_property
    def weight(self) -> Column | None:
        if self.layout.weight is not None or self.grouped:
            return self.given("weight")
        free = self._free(self.table.columns, self.truth, self.predicted)
        found = _first_that_any_pass(
            free,
            lambda k: k.column.key in names.SURE_WEIGHT,
            lambda k: k.column.key in names.LIKELY_WEIGHT and k.is_numeric,
        )
        if not found:
            return None
        if len(found) > 1 or not self._is_plainly_a_weight(found[0], free):
            raise Doubt(
                f"Is {column_names(found)} how much each row counts, or just a measurement?",
                "weight",
            )
        return found[0]

    def _is_plainly_a_weight(self, column: Column, free: list[Kind]) -> bool:
        """Among other measurements "weight" may be a patient's, and "count" or "n" anything."""
        if column.key in names.SURE_WEIGHT:
            return True
        others = [k for k in free if k.column is not column and not k.is_named_as_id]
        unexplained = [k for k in others if not self._is_named_as_score(k)]
        if not self.layout.score and len(unexplained) == len(others):  # one of them is the score
            unexplained = sorted(unexplained, key=lambda k: not k.is_numeric)[1:]
        if column.key in names.REPEATS:
            return column.key == "count" and not unexplained
        return not any(k.is_numeric for k in unexplained)

    @cached_property
    def score_candidates(self) -> list[Column]:
        """The columns that look most like scores."""
        free = self.unused
        if len(free) == 1 and self.table.truth_columns and not free[0].could_be_id:
            return [free[0].column]
        return _first_that_any_pass(
            free,
            lambda k: self.class_named_by(k.column) is not None and k.is_numeric,
            lambda k: k.column.key in names.SCORE and (k.is_numeric or "score" in k.words),
            lambda k: bool(k.words & names.SCORE_WORDS) and k.is_numeric,
            lambda k: (
                k.is_numeric
                and not (k.could_be_id or k.is_two_valued or k.words & names.NEVER_SCORE_WORDS)
            ),
        )

    def completed(self, layout: Layout) -> Layout:
        """With the truth, the predicted label and the weight written in."""
        weight, kind = self.weight, layout.weight_kind
        if weight and not kind:
            # Sampling weights give the wider intervals, so only a clear name makes them repeats.
            kind = "repeats" if weight.key in names.REPEATS else "sampling"
        return replace(
            layout,
            truth=self.truth.name,
            predicted=self.predicted.name if self.predicted else UNUSED,
            weight=weight.name if weight else UNUSED,
            weight_kind=kind,
        )

    def only_score(self) -> Column:
        return self._only(self.score_candidates, "score", "the model's score")

    def class_named_by(self, column: Column) -> str | None:
        """The class whose score this column says that it holds."""
        label = None if self.grouped else self._named_classes.get(column)
        is_number = label is not None and label.lstrip("-").isdigit()
        # "score_1" may be the first model's: a number names a class only beside a sibling.
        if is_number and not self.kind(column).words & names.PROBABILITY_WORDS:
            return label if any(other != label for other in self._named_classes.values()) else None
        return label

    @cached_property
    def _named_classes(self) -> dict[Column, str]:
        classes = names.ClassNames(self.classes.names)
        named = (c for c in self.table.columns if c is not self.truth and not self._is_numbered)
        return {column: label for column in named if (label := classes.find(column.header))}

    @cached_property
    def unused(self) -> list[Kind]:
        """The columns that are neither truth, predicted label, weight nor id."""
        taken = self.grouped or (self.truth, self.predicted, self.weight)
        return [kind for kind in self._free(self._score_side, *taken) if not kind.is_named_as_id]

    @cached_property
    def _is_numbered(self) -> bool:
        """With no header, a column called 1 is not the score of class 1."""
        return all(column.header.isdigit() for column in self._score_side)

    def _is_named_as_score(self, kind: Kind) -> bool:
        by_name = kind.column.key in names.SCORE or bool(kind.words & names.SCORE_WORDS)
        return by_name or self.class_named_by(kind.column) is not None

    def _only(self, found: list[Column], role: str, meaning: str) -> Column:
        if len(found) == 1:
            return found[0]
        if found:
            raise Doubt(f"Which column is {meaning}? {column_names(found)} each could be.", role)
        raise Doubt(
            f"No column of {quoted(self.table.name)} looks like {meaning}. "
            f"Its columns are {column_names(self.table.columns)}.",
            role,
        )


def _is_measurement(kind: Kind) -> bool:
    return kind.has_fractions or (kind.is_numeric and not kind.labels and kind.is_all_different)


def _could_be_truth(kind: Kind) -> bool:
    return not (kind.has_fractions or kind.is_named_as_id or kind.words & names.NEVER_TRUTH_WORDS)


def _first_that_any_pass(kinds: list[Kind], *tests: Test) -> list[Column]:
    for test in tests:
        if found := [kind.column for kind in kinds if test(kind)]:
            return found
    return []
