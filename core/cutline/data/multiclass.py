"""A table as any number of classes, from predicted labels or from one score a class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.counts.labels import natural_order
from cutline.counts.predictions import Predictions
from cutline.data import doubts
from cutline.data.used_rows import UsedRows, account, read_weights
from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array
from cutline.reading import limits
from cutline.reading.roles.column_roles import UNUSED, ColumnRoles
from cutline.reading.roles.confidence import confidence_column
from cutline.reading.roles.recognising import Columns
from cutline.reading.table import Table
from cutline.reading.values.classes import NO_CLASS, Classes, label_key, read_classes
from cutline.reading.values.numbers import read_numbers


@dataclass(frozen=True, eq=False, kw_only=True)
class MulticlassData(UsedRows):
    """`score_columns` names the column of each class that has one."""

    predictions: Predictions
    score_columns: dict[str, str]

    @property
    def rows(self) -> int:
        return len(self.table_rows)

    @property
    def weakest_scored_class(self) -> str | None:
        confusion = self.predictions.confusion
        recall = dict(zip(confusion.classes, confusion.metric("recall"), strict=True))
        return min(
            (n for n in self.score_columns if recall[n] >= 0), key=recall.__getitem__, default=None
        )

    def against_rest(self, label: str) -> ColumnRoles:
        """The roles that open one class on the board."""
        score = self.score_columns[label]
        return replace(self.roles, score=score, positive=label, rest=True, score_is="positive")


def read_multiclass(
    table: Table, roles: ColumnRoles, score_names: Sequence[str] = ()
) -> MulticlassData:
    roles = replace(roles, score=None, positive=None, lower=False)
    if score_names and roles.predicted is None:
        roles = replace(roles, predicted=UNUSED)
    columns = Columns(table, roles, score_names)
    truth = columns.classes
    matching = columns.score_for_each_class()
    scored = {kind.column: label for kind, label in matching.classes.items()} if matching else {}
    if not scored and not columns.predicted:
        columns.predicted = columns.only_predicted()
    said = read_classes(columns.predicted).in_terms_of(truth.names) if columns.predicted else None
    if said and not any(truth.find(name) is not None for name in said.names):
        raise InputError(
            f"Column {quoted(said.column.name)} has {listed(map(quoted, said.names))}, and none "
            f"of them is among the classes of the truth: {listed(map(quoted, truth.names))}."
        )

    spelled = {
        label_key(n): n for n in (*scored.values(), *(said.names if said else ()), *truth.names)
    }
    if len(spelled) > limits.CLASSES:
        raise InputError(
            f"There are {len(spelled):,} classes, and the limit is {limits.CLASSES:,}."
        )
    first = [spelled[label_key(label)] for label in scored.values()] if score_names else []
    classes = (*first, *sorted(set(spelled.values()) - set(first), key=natural_order))
    code = {label_key(name): at for at, name in enumerate(classes)}

    def codes_of(found: Classes) -> Array:
        return np.array([*(code[label_key(n)] for n in found.names), NO_CLASS], np.int16)[
            found.codes
        ]

    gaps = {"no truth": truth.codes == NO_CLASS}
    scores = scored_classes = confidence = None
    notes = [*table.notes, *columns.notes(*scored), matching.note if matching else ""]
    if scored:
        scores = np.column_stack([read_numbers(column, "score") for column in scored])
        scored_classes = np.array([code[label_key(label)] for label in scored.values()])
        gaps["no score"] = np.isnan(scores).any(axis=1)
        answers, confidence = scored_classes[scores.argmax(axis=1)], scores.max(axis=1)
    elif sure := confidence_column(columns):
        confidence = read_numbers(sure, "score")
        gaps["no score"] = np.isnan(confidence)
    if said:
        answers = codes_of(said)
        gaps["no predicted label"] = answers == NO_CLASS
    if said and scores is not None and scored_classes is not None:
        own = np.where(scored_classes == answers[:, None], scores, -np.inf).max(axis=1)
        if differ := np.count_nonzero((own < confidence) & (answers != NO_CLASS)):
            notes.append(
                f"In {differ:,} rows “{said.column.name}” is not the top score. It is used."
            )
        confidence = own

    weights = read_weights(columns.weight) if columns.weight else None
    left_out, usable = account(table, gaps, weights)
    roles = columns.completed(roles)

    def kept(values: Array | None) -> Array | None:
        return values[usable] if left_out and values is not None else values

    predictions = Predictions(
        classes=classes,
        truth=codes_of(truth)[usable],
        predicted=answers[usable],
        weights=kept(weights),
        weight_kind=roles.weight_kind or "sampling",
        confidence=kept(confidence),
        scores=kept(scores),
        scored_classes=scored_classes,
    )
    return MulticlassData(
        table=table,
        roles=roles,
        weights=predictions.weights,
        table_rows=np.flatnonzero(usable),
        left_out=left_out,
        predictions=predictions,
        score_columns={spelled[label_key(label)]: column.name for column, label in scored.items()},
        notes=tuple(filter(None, notes)),
        doubts=(*doubts.about_rows(columns, said), *doubts.about_answers(predictions, roles)),
    )
