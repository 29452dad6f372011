"""Find the truth, the predicted label, the weight and the score, or ask."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cutline.caching import cached_property
from cutline.errors import Doubt, NotInFile, listed, quoted
from cutline.reading import names
from cutline.reading.roles.class_scores import Matching
from cutline.reading.roles.column_roles import ROLES, UNUSED, ColumnRoles
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.outputs import Outputs
from cutline.reading.roles.points import predicted_name, score_name, truth_name
from cutline.reading.roles.readings import Reading, best_truths
from cutline.reading.table import Column, Table, column_names
from cutline.reading.values.classes import Classes, read_classes

_MEANINGS = {
    "truth": "what really happened",
    "score": "the model's score",
    "predicted": "the predicted label",
}
_MOST_UNNAMED = 80
_MOST_TRUTHS = 40
_MOST_OFFERED = 30


class Columns:
    """Each part is worked out when it is first asked for, and raises `Doubt` if it is unclear.

    `class_scores` names one score column for each class.
    """

    def __init__(self, table: Table, roles: ColumnRoles, class_scores: Iterable[str] = ()) -> None:
        self.table, self.roles = table, roles
        self._class_scores = tuple(class_scores)
        with_header = {c.origin for c in table.columns if not c.header.isdigit()}
        self._kinds = {c: Kind(c, c.origin in with_header) for c in table.columns}

    def kind(self, column: Column) -> Kind:
        return self._kinds[column]

    def given(self, role: str) -> Column | None:
        name = getattr(self.roles, role)
        among = self.table.truth_columns if role == "truth" else self._score_side
        return self.table.column(name, role, among) if name else None

    @cached_property
    def _score_side(self) -> list[Column]:
        of_truth = set(self.table.truth_columns)
        return [column for column in self.table.columns if column not in of_truth]

    @cached_property
    def _given_scores(self) -> list[Kind]:
        wanted = self._class_scores or filter(None, [self.roles.score])
        return [self.kind(self.table.column(name, "score", self._score_side)) for name in wanted]

    def _free(self, *taken: Column | None) -> list[Kind]:
        given = {*map(self.given, ROLES), *taken, *(kind.column for kind in self._given_scores)}
        return [kind for column, kind in self._kinds.items() if column not in given]

    @cached_property
    def grouped(self) -> tuple[Column, Column] | None:
        """The columns of counts of positives and of negatives, if the file is grouped by score."""
        if self.roles.truth:
            return None
        free = self._free()
        asked = bool(self.roles.positives or self.roles.negatives)
        found = []
        for role, known in (("positives", names.POSITIVES), ("negatives", names.NEGATIVES)):
            named = [k.column for k in free if k.column.key in known and not k.is_probability]
            column = self.given(role) or (named[0] if len(named) == 1 else None)
            if column is None and asked:
                raise Doubt(f"Which column counts the {role}?", role)
            found.append(column)
        positives, negatives = found
        has_truth = any(k.column.key in names.TRUTH for k in free)
        is_wanted = asked or not has_truth
        return (positives, negatives) if positives and negatives and is_wanted else None

    @cached_property
    def _outputs(self) -> Outputs:
        free = self._free(*(self.grouped or ()))
        free = [k for k in free if k.column.key not in names.SURE_WEIGHT | names.LIKELY_WEIGHT]
        wanted = {*self._worth_a_look(free), *self._given_scores}
        predicted = self.given("predicted")
        return Outputs(
            [kind for kind in self._kinds.values() if kind in wanted],
            self._given_scores,
            self.kind(predicted) if predicted else None,
            set(map(self.kind, self.table.truth_columns)),
        )

    def _worth_a_look(self, kinds: list[Kind]) -> list[Kind]:
        """Where names propose both parts, the middle of a very wide table is not searched."""
        truths = {k for k in kinds if truth_name(k) > 0}
        outputs = {k for k in kinds if score_name(k) > 0 or predicted_name(k) > 0}
        if not ((truths or self.roles.truth) and (outputs or self._given_scores)):
            return kinds
        ends = {*kinds[: _MOST_UNNAMED // 2], *kinds[-_MOST_UNNAMED // 2 :]}
        return [k for k in kinds if k in ends or k in truths or k in outputs or "p" in k.words]

    @cached_property
    def _first_reading(self) -> Reading:
        if given := self.given("truth"):
            return Reading(self.kind(given), self._outputs)
        possible = sorted(self._outputs.labels, key=truth_name, reverse=True)
        weighed = {k: Reading(k, self._outputs) for k in possible[:_MOST_TRUTHS]}
        found = best_truths(weighed)
        if len(possible) > _MOST_TRUTHS and found and not truth_name(found[0]):
            found += [kind for kind in possible if kind not in found]
        return weighed[self._only(found, possible, "truth")]

    @property
    def truth(self) -> Column:
        assert self._first_reading.truth
        return self._first_reading.truth.column

    @cached_property
    def classes(self) -> Classes:
        return read_classes(self.truth)

    @cached_property
    def _reading(self) -> Reading:
        """With the classes of all rows, of which the sample may lack some."""
        if self.grouped:
            return Reading(None, self._outputs)
        first = self._first_reading
        is_whole = first.truth and first.truth.labels == self.classes.names
        return first if is_whole else Reading(first.truth, self._outputs, self.classes.names)

    @cached_property
    def predicted(self) -> Column | None:
        """None also if several could be. Few readings of a score depend on it."""
        if self.roles.predicted is not None:
            return self.given("predicted")
        found = self._reading.predicted
        return found[0].column if len(found) == 1 else None

    def only_predicted(self) -> Column:
        reading = self._reading
        return self._only(reading.predicted, reading.possible_predicted, "predicted").column

    @cached_property
    def weight(self) -> Column | None:
        if self.roles.weight is not None or self.grouped:
            return self.given("weight")
        free = self._free(self.truth, self.predicted)
        found = [k.column for k in free if k.column.key in names.SURE_WEIGHT] or [
            k.column for k in free if k.column.key in names.LIKELY_WEIGHT and k.is_numeric
        ]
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
        unexplained = [
            k for k in others if not (k.is_named_as_score or self.class_named_by(k.column))
        ]
        if not self.roles.score and len(unexplained) == len(others):  # one of them is the score
            unexplained = sorted(unexplained, key=lambda k: not k.is_numeric)[1:]
        if column.key in names.REPEATS:
            return column.key == "count" and not unexplained
        return not any(k.is_numeric for k in unexplained)

    @property
    def score_candidates(self) -> list[Column]:
        """The columns that look most like scores."""
        return [kind.column for kind in self._reading.scores]

    def only_score(self) -> Column:
        return self._only(self._reading.scores, self._reading.possible_scores, "score").column

    def class_named_by(self, column: Column) -> str | None:
        """The class whose score this column holds."""
        return None if self.grouped else self._reading.class_scores.classes.get(self.kind(column))

    def score_for_each_class(self) -> Matching | None:
        return self._reading.class_scores.one_for_each_class(self._given_scores)

    def completed(self, roles: ColumnRoles) -> ColumnRoles:
        """With the truth, the predicted label and the weight written in."""
        weight, kind = self.weight, roles.weight_kind
        if weight and not kind:
            # Sampling weights give the wider intervals, so only a clear name makes them repeats.
            kind = "repeats" if weight.key in names.REPEATS else "sampling"
        return replace(
            roles,
            truth=self.truth.name,
            predicted=self.predicted.name if self.predicted else UNUSED,
            weight=weight.name if weight else UNUSED,
            weight_kind=kind,
            where=self.table.where,
        )

    def notes(self, *scores: Column) -> list[str]:
        """How a part was settled where its name did not say so."""
        if self.grouped:
            return []
        reading, said = self._reading, []
        others = [
            k.column
            for k in self._outputs.labels
            if k is not reading.truth and truth_name(k) >= 0 and len(k.labels) == 2
        ]
        others = [column for column in others if column not in (self.predicted, *scores)]
        if others and not self.roles.truth and reading.by_names <= 0:
            said.append(
                f"{quoted(self.truth.name)} is taken for what really happened, as the model's "
                f"output fits it better than {column_names(others)}."
            )
        guessed = self.predicted if self.roles.predicted is None else None
        if guessed and predicted_name(self.kind(guessed)) <= 0:
            said.append(f"{quoted(guessed.name)} is taken for the model's own answer.")
        if len(scores) == 1:
            said += reading.class_scores.notes(self.kind(scores[0]))
        return said

    def _only(self, found: Sequence[Kind], possible: Sequence[Kind], role: str) -> Kind:
        """A question offers every column that could be the answer, the likeliest first."""
        if len(found) == 1:
            return found[0]
        offered = [kind.column.name for kind in dict.fromkeys([*found, *possible])]
        likely, others = (
            listed(map(quoted, part), _MOST_OFFERED)
            for part in (offered[: len(found)], offered[len(found) :])
        )
        how = "".join(f" {note}" for note in self.table.notes)  # it may be why the names are odd
        if found:
            message = f"Which column is {_MEANINGS[role]}? {likely} each could be."
            raise Doubt(message + f" Less likely: {others}." * bool(others) + how, role, offered)
        message = f"No column of {quoted(self.table.name)} looks like {_MEANINGS[role]}."
        message += f" It could be {others.replace(' and ', ' or ')}." * bool(others)
        message += f" Its columns are {column_names(self.table.columns)}."
        raise NotInFile(message + how, role, offered)
