"""Signs, in the result, that a table does not mean what it was taken for."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cutline.counts.decimals import threshold_text
from cutline.counts.predictions import Predictions
from cutline.errors import listed
from cutline.reading import names
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.recognising import Columns
from cutline.reading.roles.relations import NO_ACCIDENT, bits_in
from cutline.reading.values.classes import Classes
from cutline.sweep import Sweep

_MOST_COLUMNS = 60
_IDS_FOLLOWED = 200


def about_rows(columns: Columns, said: Classes | None = None) -> Iterator[str]:
    for classes in filter(None, (columns.classes, said)):
        if classes.merged:
            ways = listed((" = ".join(f"“{way}”" for way in each) for each in classes.merged), 3)
            yield f"In “{classes.column.name}”, letter case is ignored, so {ways}."
    if stack := _stacked_by(columns):
        yield (
            f"The same cases appear once for each value of “{stack.column.name}”, and are counted "
            "together. If those are models or runs, filter for one of them."
        )


def _stacked_by(columns: Columns) -> Kind | None:
    """A column with equally many rows of each value, all of them about the same cases."""
    table = columns.table
    kinds = [columns.kind(c) for c in table.columns[:_MOST_COLUMNS] if c is not columns.truth]
    ids = [kind for kind in kinds if kind.is_named_as_id]
    for kind in kinds:
        if kind.column.values.dtype.is_float() or not kind.has_few_labels:
            continue
        shares = np.bincount(kind.codes + 1)[1:]
        is_even = 1 < len(shares) < table.height / 2 and shares.min() > shares.max() / 3
        if is_even and table.height % len(shares) == 0:
            others = [each for each in ids if each is not kind and not each.has_few_labels]
            others = others or [each for each in ids if len(each.labels) > len(shares)]
            if any(_once_each(each, kind) for each in others) or _same_truth(columns, kind):
                return kind
    return None


def _once_each(ids: Kind, kind: Kind) -> bool:
    values = ids.column.values
    some = values.is_in(values.head(_IDS_FOLLOWED).implode())
    pairs = pl.DataFrame({"id": values, "value": kind.column.values}).filter(some)
    return pairs.n_unique() == len(pairs) == pairs["id"].n_unique() * len(kind.labels)


def _same_truth(columns: Columns, kind: Kind) -> bool:
    """With no ids, the outcomes give it away: they come in the same order for each value."""
    values, codes = kind.column.values, columns.classes.codes
    if len(codes) != len(values) or values.has_nulls():
        return False
    firsts = kind.cells.drop_nulls().unique(maintain_order=True).head(2)
    one, other = (codes[(values.cast(pl.String) == each).to_numpy()] for each in firsts)
    is_varied = np.count_nonzero(np.diff(one)) > 2 * NO_ACCIDENT
    is_run = kind.words & names.RUN_WORDS or not np.array_equal(one[2:], one[:-2])
    return bool(is_varied and is_run and np.array_equal(one, other))


def about_scores(sweep: Sweep, truth: str, score: str) -> str:
    """A threshold that makes no mistake at all."""
    sizes = [sweep.positives, sweep.negatives]
    if sweep.roc_auc != 1 or min(bits_in(sizes), len(sweep.scores)) < NO_ACCIDENT:
        return ""
    perfect = sweep.top(sweep.positives)
    cut = 0.5 if sweep.at(0.5).step == perfect.step else perfect.threshold
    return (
        f"“{truth}” is exactly “{score}” cut at {threshold_text(cut)}. Few models are perfect: "
        "check that it is what really happened, and not the model's own answer."
    )


def about_test_rows(development: Sweep, test: Sweep) -> str:
    columns = zip(*((each.thresholds, *each.totals) for each in (development, test)), strict=True)
    if not all(np.array_equal(*pair) for pair in columns):
        return ""
    return "The final test rows are the very rows that the cut is chosen on, so they test nothing."


def points_the_other_way(sweep: Sweep) -> bool:
    """An AUC a little under 0.5 is noise, and that of a useless score."""
    rows, smaller = len(sweep.scores), min(sweep.positives, sweep.negatives) / sweep.total
    if not smaller:
        return False
    noise = (12 * rows * smaller * (1 - smaller)) ** -0.5
    return bool(sweep.roc_auc < 0.5 - np.clip(2 * noise, 0.02, 0.2))


def about_answers(rows: Predictions, roles: ColumnRoles) -> Iterator[str]:
    confusion = rows.confusion
    counts, size = confusion.counts / confusion.total, len(rows.truth)
    real, said = counts.sum(axis=1), counts.sum(axis=0)
    luck = float(real @ said)
    if np.array_equal(rows.truth, rows.predicted) and bits_in(real * size) >= NO_ACCIDENT:
        yield (
            f"Every answer is right. Few models are perfect: check that “{roles.truth}” is what "
            "really happened, and not the model's own answer."
        )
    noise = (luck * (1 - luck) / size) ** 0.5
    if confusion.accuracy < luck / 2 and luck - confusion.accuracy > 2 * noise:
        yield (
            "Far fewer answers are right than chance would get. The model and the truth may "
            "name or number the classes differently."
        )
    if absent := [f"“{name}”" for name, share in zip(rows.classes, real, strict=True) if not share]:
        yield f"No row is really {listed(absent, 6)}, which the model knows as a class."
