"""Development rows, on which a cut is chosen, and final test rows, on which it is judged."""

from dataclasses import replace

import numpy as np

from cutline.data.dataset import Dataset, read_scored
from cutline.errors import Doubt, InputError, quoted
from cutline.reading import names
from cutline.reading.table import Table
from cutline.reading.values.classes import NO_CLASS

DEVELOPMENT, FINAL_TEST = "development rows", "final test rows"


def split_column(table: Table) -> str | None:
    """A column that seems to set test rows apart."""
    for column in table.columns:
        if column.key in names.SPLIT and names.TEST_ROWS & set(map(names.key, column.sample)):
            return column.name
    return None


def split(scored: Dataset, name: str, test_label: str | None = None) -> tuple[Dataset, Dataset]:
    """Rows that a model was trained on flatter it, so they are used only if there are no others."""
    cells = scored.cells(scored.table.column(name, "split")).different()
    parts = cells.classes()
    keys = [names.key(part) for part in parts.names]
    if test_label is None:
        tests = [code for code, key in enumerate(keys) if key in names.TEST_ROWS]
    else:
        tests = [code for code in [parts.find(test_label)] if code is not None]
    if len(tests) != 1:
        raise Doubt(
            f"Which value marks the test rows? Column {quoted(name)} has {parts.described()}.",
            "test_label",
            parts.names,
        )
    codes = parts.codes[cells.used]
    test, unmarked = codes == tests[0], codes == NO_CLASS
    trained = np.isin(codes, [code for code, key in enumerate(keys) if key in names.TRAINING_ROWS])
    trained &= ~test & (~(test | unmarked | trained)).any()
    development = ~(test | unmarked | trained)
    if not (development.any() and test.any()):
        raise InputError(f"Column {quoted(name)} must leave rows on both sides of the split.")
    set_aside = {f"no {name}": unmarked, "a mark for training": trained}
    left_out = {why: cells.places(rows) for why, rows in set_aside.items() if rows.any()}
    scored = replace(scored, left_out={**scored.left_out, **left_out})
    return (
        scored.subset(cells.flagged(development), DEVELOPMENT),
        scored.subset(cells.flagged(test), FINAL_TEST),
    )


def read_alike(table: Table, first: Dataset) -> Dataset:
    """A second file, read by the columns and the positive class of the first."""
    test = replace(read_scored(table, first.roles.for_other_file()), part=FINAL_TEST)
    if first.scale:
        first.scale.refuse_another(test.class_labels.score, test.scores_as_written)
    return test
