"""Which rows belong to the positive class."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array, Flags

# Labels that say for themselves which side they are on, each with its usual opposite.
_POSITIVE = {
    "1": "0",
    "true": "false",
    "t": "f",
    "yes": "no",
    "y": "n",
    "positive": "negative",
    "pos": "neg",
}
_NEGATIVE = {no: yes for yes, no in _POSITIVE.items()} | {"-1": "1"}


def label_text(label: Any) -> str:
    """A label as text, with 1.0 written as 1."""
    whole = isinstance(label, float | np.floating) and float(label).is_integer()
    return str(int(label) if whole else label)


def natural_order(label: str) -> tuple[Any, ...]:
    """A sort key that puts -1 before 2 before 10, and "site 2" before "site 10"."""
    if re.fullmatch(r"-?\d+(\.\d+)?", label):
        return (0, float(label), label)
    parts = re.split(r"(\d{1,18})", label.casefold())
    return (1, [int(part) if at % 2 else part for at, part in enumerate(parts)], label)


def conventional_pair(labels: Sequence[str]) -> tuple[str, str] | None:
    """The positive and the negative label, if convention settles them.

    >>> conventional_pair(["No", "Yes"]), conventional_pair(["0"]), conventional_pair(["1", "2"])
    (('Yes', 'No'), ('1', '0'), None)
    """
    yes = [label for label in labels if label.casefold() in _POSITIVE]
    no = [label for label in labels if label.casefold() in _NEGATIVE]
    if len(yes) > 1 or len(no) > 1 or not 0 < len(labels) == len(yes) + len(no):
        return None
    return (
        yes[0] if yes else _NEGATIVE[no[0].casefold()],
        no[0] if no else _POSITIVE[yes[0].casefold()],
    )


def in_terms_of(said: Sequence[str], truth: Sequence[str]) -> list[str]:
    """Predicted labels as the truth spells them, where convention pairs the two.

    >>> in_terms_of(["False", "True"], ["0", "1"]), in_terms_of(["a", "1"], ["0", "1"])
    (['0', '1'], ['a', '1'])
    """
    own, wanted = conventional_pair(said), conventional_pair(truth)
    same_spelling = {label.casefold() for label in said} & {label.casefold() for label in truth}
    if own is None or wanted is None or same_spelling:
        return list(said)
    return [wanted[own.index(label)] for label in said]


def positive_rows(
    truth: Array, labels: Sequence[str | None] | None, pos_label: Any
) -> tuple[Flags, str, str]:
    """Flag the positive rows, and name both classes. With `labels`, `truth` is places in them."""
    classes = _rows_of_each_class(truth, labels)
    names = [label_text(label) for label, _ in classes]
    if pos_label is None:
        pair = conventional_pair(names)
        if pair is None:
            raise InputError(
                f"y_true holds {listed(map(quoted, names))}. Name the positive class in pos_label."
            )
        positive, negative = pair
    else:
        same = [label_text(label) for label, _ in classes if label == pos_label]
        positive = same[0] if same else label_text(pos_label)
        others = [name for name in names if name != positive]
        if len(others) == 2:
            raise InputError(
                f"pos_label {quoted(positive)} is not in y_true, "
                f"which holds {listed(map(quoted, names))}."
            )
        negative = others[0] if others else f"not {positive}"
    flags = classes[names.index(positive)][1] if positive in names else np.zeros(len(truth), bool)
    return flags, positive, negative


def _rows_of_each_class(
    truth: Array, labels: Sequence[str | None] | None
) -> list[tuple[Any, Flags]]:
    """At most two comparisons, where `np.unique` would sort."""
    classes = []
    unseen = np.ones(len(truth), bool)
    while unseen.any():
        first = int(unseen.argmax())
        label = truth[first]
        try:
            members = truth == label
        except TypeError as error:  # pandas' NA refuses to be compared
            raise InputError("y_true has missing values. Leave such rows out first.") from error
        label = labels[label] if labels else label
        if label is None or not members[first]:
            raise InputError(f"y_true is missing at position {first:,}. Leave such rows out first.")
        classes.append((label, members))
        if len(classes) > 2:
            found = listed(quoted(label) for label, _ in classes)
            raise InputError(
                f"y_true has more than two classes, among them {found}. "
                "For one class against the rest, pass y_true == label."
            )
        unseen &= ~members
    return classes
