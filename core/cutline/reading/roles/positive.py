"""Settle the positive class, and with it the score column: each may name the other."""

from dataclasses import dataclass

import numpy as np

from cutline.counts.labels import conventional_pair
from cutline.errors import Doubt, InputError, listed, quoted
from cutline.reading.roles.recognising import Columns
from cutline.reading.roles.relations import cut_gap
from cutline.reading.table import Column
from cutline.reading.values.numbers import read_numbers


@dataclass(frozen=True)
class ClassLabels:
    score: Column
    positive: str
    negative: str
    is_proposal: bool = False


def settle_class_labels(columns: Columns, propose: bool) -> ClassLabels:
    """With `propose`, a positive class that nothing settles is guessed, and marked as a guess."""
    roles = columns.roles
    if columns.grouped:
        return ClassLabels(columns.given("score") or columns.only_score(), "positive", "negative")
    classes = columns.classes
    column = quoted(classes.column.name)
    if not classes.names:
        raise InputError(f"Column {column} has no labels: every value is missing.")
    if len(classes.names) > 2 and not roles.rest:
        raise Doubt(
            f"Column {column} has {len(classes.names):,} classes: {classes.described()}. "
            "Correct a stray label, or take one class against all the rest.",
            "rest",
        )

    candidates = [given] if (given := columns.given("score")) else columns.score_candidates
    named = {each: columns.class_named_by(each) for each in candidates}
    convention = conventional_pair(classes.names)
    positive, is_proposal = _given_class(columns), False
    if positive is None and len(named) == 1 and not roles.lower:
        positive = next(iter(named.values()))
    if positive is None and convention:
        positive = convention[0]
    if positive is None:
        if not propose:
            raise Doubt(
                f"Which class is positive? Column {column} has {classes.described()}.", "positive"
            )
        positive, is_proposal = _proposal(columns, named), True

    of_positive = [each for each, label in named.items() if label == positive]
    is_settled = len(of_positive) == 1 and None not in named.values()
    score = given or (of_positive[0] if is_settled else columns.only_score())
    if not given and not roles.lower and named[score] not in (None, positive):
        raise Doubt(
            f"Column {quoted(score.name)} is the score for {quoted(named[score])}, so it is a "
            f"lower score that points to {quoted(positive)}.",
            "lower",
        )
    others = [name for name in classes.names if name != positive]
    if len(others) == 1:
        negative = others[0]
    else:
        negative = convention[1] if convention and convention[0] == positive else f"not {positive}"
    return ClassLabels(score, positive, negative, is_proposal)


def _given_class(columns: Columns) -> str | None:
    wanted, classes = columns.roles.positive, columns.classes
    if wanted is None:
        return None
    if (code := classes.find(wanted)) is not None:
        return classes.names[code]
    if len(classes.names) == 1:
        return wanted  # a batch may hold no positive row
    raise Doubt(
        f"Column {quoted(classes.column.name)} has no class {quoted(wanted)}, "
        f"only {listed(map(quoted, classes.names))}.",
        "positive",
    )


def _proposal(columns: Columns, named: dict[Column, str | None]) -> str:
    """The class that the scores point to, or with a score for each, the first or a rare one."""
    classes = columns.classes
    sizes = dict(zip(classes.names, classes.sizes, strict=True))
    rarest = min(sizes, key=sizes.__getitem__)
    if not len(classes.codes):  # only the sizes of the classes are known
        return rarest
    if len(named) > 1 and set(named.values()) <= set(classes.names):
        scored = list(map(str, named.values()))
        rarest = min(scored, key=sizes.__getitem__)
        return rarest if 2 * sizes[rarest] < sizes[scored[0]] else scored[0]
    score = columns.given("score") or columns.only_score()
    kind, said = columns.kind(score), columns.predicted
    is_high = kind.lies_between(0.5, 1) or kind.lies_between(50, 100)
    if said and is_high and cut_gap(columns.kind(said), kind) is None:
        return rarest  # a confidence points to no class
    scores = read_numbers(score, "score")
    usable = (classes.codes >= 0) & np.isfinite(scores)
    codes, size = classes.codes[usable], len(classes.names)
    means = np.bincount(codes, scores[usable], size) / np.maximum(np.bincount(codes, None, size), 1)
    return classes.names[means.argmin() if columns.roles.lower else means.argmax()]
