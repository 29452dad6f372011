"""The confusion matrix of any number of classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.counts.cells import Counts
from cutline.counts.labels import label_text
from cutline.counts.metrics import find_metric
from cutline.errors import InputError, listed, quoted
from cutline.kernels.arrays import Array, ratio

_Prices = dict[tuple[str, str], float]
Average = Literal["macro", "weighted", "micro"]


@dataclass(frozen=True)
class Mistake:
    truth: str
    said: str
    count: Any
    of: Any
    """The size of the true class."""
    cost: float


class Confusion:
    """`counts[i][j]` rows were really `classes[i]`, and were called `classes[j]`.

    >>> mugs = Confusion([[8, 2], [5, 5]], ["mug", "glass"])
    >>> mugs.accuracy, mugs.against_rest("mug")
    (0.65, Counts(tp=8, fp=5, fn=2, tn=5))
    """

    def __init__(self, counts: ArrayLike, classes: Sequence[Any] | None = None) -> None:
        self.counts = square_table(counts, "counts")
        size = len(self.counts)
        self.classes = tuple(map(label_text, range(size) if classes is None else classes))
        if len(set(self.classes)) != size or len(self.classes) != size:
            raise InputError(f"A table of {size} classes needs {size} different names.")
        if self.counts.min() < 0 or not self.counts.any():
            raise InputError("Counts cannot be negative, nor all 0.")

    def __repr__(self) -> str:
        return f"<Confusion of {len(self.classes):,} classes, accuracy {self.accuracy:.4f}>"

    @property
    def total(self) -> Any:
        return self.counts.sum().item()

    @property
    def sizes(self) -> Array:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.total)

    @property
    def baseline(self) -> tuple[str, float]:
        """The largest class, and the accuracy of always saying it."""
        return self.classes[self.sizes.argmax()], float(self.sizes.max() / self.total)

    @property
    def never_predicted(self) -> list[str]:
        unsaid = (self.counts.sum(axis=0) == 0) & (self.sizes > 0)
        return [self.classes[code] for code in np.flatnonzero(unsaid)]

    @property
    def per_class(self) -> Counts:
        """Each class against the rest."""
        tp = self.counts.diagonal()
        fp, fn = self.counts.sum(axis=0) - tp, self.sizes - tp
        return Counts(tp, fp, fn, self.total - tp - fp - fn)

    def code_of(self, label: Any) -> int:
        if label_text(label) not in self.classes:
            raise InputError(
                f"There is no class {quoted(label)}, only {listed(map(quoted, self.classes))}."
            )
        return self.classes.index(label_text(label))

    def against_rest(self, label: Any) -> Counts:
        return self.per_class.map(lambda cell: cell[self.code_of(label)].item())

    def metric(self, name: str, average: Average | None = None) -> Any:
        """One value a class, or their average. A class for which it is undefined is left out."""
        metric, cells = find_metric(name), self.per_class
        if average == "micro":
            return float(metric.of(cells.map(np.sum)))
        values = metric.of(cells)
        if average is None:
            return values
        weights = ~np.isnan(values) * (self.sizes if average == "weighted" else 1)
        return float(ratio(np.nansum(values * weights), weights.sum()))

    def cost(self, prices: Array) -> float:
        return float((self.counts * prices).sum())

    def mistakes(self, most: int = 10, prices: Array | None = None) -> list[Mistake]:
        """The largest confusions, or with `prices` the costliest."""
        costs = self.counts * (1 if prices is None else prices) * (1 - np.eye(len(self.counts)))
        cells = np.flatnonzero(costs > 0)
        cells = cells[np.argsort(-costs.flat[cells], kind="stable")[:most]]
        return [
            Mistake(
                self.classes[row],
                self.classes[column],
                self.counts[row, column].item(),
                self.counts[row].sum().item(),
                float(costs[row, column]),
            )
            for row, column in zip(*np.unravel_index(cells, costs.shape), strict=True)
        ]

    def transposed(self) -> "Confusion":
        return Confusion(self.counts.T, self.classes)

    def most_confused(self, most: int, around: Sequence[int] = ()) -> list[int]:
        """The classes of the largest confusions, each with its partner. `around` come first."""
        wrong = self.counts * (1 - np.eye(len(self.counts)))
        if around:
            wrong[~np.isin(np.indices(wrong.shape), around).any(axis=0)] = 0
        cells = np.flatnonzero(wrong)
        cells = cells[np.argsort(-wrong.flat[cells], kind="stable")[: most * most]]
        pairs = np.column_stack(np.unravel_index(cells, wrong.shape)).ravel()
        largest = np.argsort(-self.sizes, kind="stable")
        return list(dict.fromkeys([*around, *pairs.tolist(), *largest.tolist()]))[:most]

    def folded(self, shown: Sequence[int]) -> tuple[Array, list[str], Array]:
        """The counts and names of these classes, with all others as one, and each class's place."""
        names, others = [self.classes[code] for code in shown], len(self.classes) - len(shown)
        names += [f"{others:,} other{'s' * (others > 1)}"] * (others > 0)
        places = np.full(len(self.classes), len(shown))
        places[list(shown)] = np.arange(len(shown))
        members = np.eye(len(names), dtype=int)[places]
        return members.T @ self.counts @ members, names, places

    def in_confusion_order(self, codes: Sequence[int]) -> list[int]:
        """These classes, with those that are mistaken for one another side by side."""
        from scipy.cluster import hierarchy  # slow to import

        if len(codes) < 3:
            return list(codes)
        shares = np.nan_to_num(ratio(self.counts, self.sizes[:, None]))[np.ix_(codes, codes)]
        distances = 2 - (shares + shares.T)[np.triu_indices(len(codes), 1)]
        tree = hierarchy.linkage(distances, "average", optimal_ordering=True)
        return [codes[place] for place in hierarchy.leaves_list(tree).tolist()]


def square_table(values: ArrayLike, name: str) -> Array:
    try:
        table = np.array(values)
        table = table if table.dtype.kind in "iu" else table.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be a square table of numbers.") from error
    if table.ndim != 2 or len(table) != table.shape[1] or not len(table):
        raise InputError(f"The {name} must be a square table, but have the shape {table.shape}.")
    if not np.isfinite(table).all():
        raise InputError(f"The {name} have a value that is missing or infinite.")
    return table


def price_table(classes: Sequence[str], prices: _Prices) -> Array:
    """Every mistake costs 1 and every right answer 0, except for the given (truth, said) pairs."""
    table, code = 1 - np.eye(len(classes)), {name: at for at, name in enumerate(classes)}
    for (truth, said), price in prices.items():
        if truth in code and said in code:
            table[code[truth], code[said]] = price
    return square_table(table, "prices")


def merged_name(members: Sequence[str]) -> str:
    return " + ".join(members)


def merged_prices(confusion: Confusion, group: Sequence[str], prices: _Prices) -> _Prices:
    """With the prices of a new merged class: its members', averaged over their mistakes."""
    table, members = price_table(confusion.classes, prices), list(map(confusion.code_of, group))
    merged, name = {}, merged_name(group)
    for at, other in enumerate(confusion.classes):
        for pair, cells in (((name, other), (members, at)), ((other, name), (at, members))):
            if at not in members and (table[cells] != 1).any():
                sizes = confusion.counts[cells]
                merged[pair] = float(np.average(table[cells], weights=sizes + (not sizes.any())))
    return merged | prices
