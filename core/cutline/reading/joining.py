"""Scores from one file and truth from another."""

from dataclasses import replace

import polars as pl

from cutline.errors import Doubt, InputError, quoted
from cutline.reading.roles.kinds import Kind
from cutline.reading.table import Column, Table, unique_names


def join(scores: Table, truth: Table, on: str | None) -> Table:
    """Paired on the column `on`, or else row by row. A row with no partner is kept, and marked."""
    left, right = list(scores.columns), list(truth.columns)
    unpaired = {}
    if on is None:
        _check_row_by_row(scores, truth)
    else:
        left_id, right_id = scores.column(on, "on"), truth.column(on, "on")
        pairs = _numbered_ids(left_id, "left").join(
            _numbered_ids(right_id, "right"), on="id", how="full", maintain_order="left_right"
        )
        if not (pairs["left"].is_not_null() & pairs["right"].is_not_null()).any():
            raise InputError(
                f"No {quoted(left_id.name)} in {scores.name} is also in {truth.name}. They start "
                f"with {quoted(left_id.values[0])} and {quoted(right_id.values[0])}."
            )
        unpaired = {
            f"no partner in {truth.name}": pairs["right"].is_null(),
            f"no partner in the scores of {scores.name}": pairs["left"].is_null(),
        }
        ids = pairs["id"].fill_null(pairs["id_right"])
        left = [
            replace(column, values=ids) if column.name == left_id.name else column
            for column in _gathered(left, pairs["left"])
        ]
        right = [c for c in _gathered(right, pairs["right"]) if c.name != right_id.name]
    if not right:
        raise InputError(f"{truth.name} has no column besides the id.")
    taken = {column.name for column in left}
    wanted = [c.name for c in left]
    wanted += [f"{c.name} ({truth.name})" if c.name in taken else c.name for c in right]
    columns = tuple(
        replace(column, name=name)
        for column, name in zip(left + right, unique_names(wanted), strict=True)
    )
    how = "row by row" if on is None else f"on {quoted(on)}"
    notes = (*scores.notes, *truth.notes, f"The truth is from {truth.name}, joined {how}.")
    return replace(
        scores,
        columns=columns,
        notes=tuple(dict.fromkeys(notes)),
        truth_columns=columns[len(left) :],
        unpaired=unpaired,
    )


def shared_ids(scores: Table, truth: Table) -> list[tuple[Column, Column]]:
    """Columns that both files have, and that tell rows apart."""
    by_key = {column.key: column for column in truth.columns if not column.key.isdigit()}
    pairs = [(column, by_key[column.key]) for column in scores.columns if column.key in by_key]
    return [pair for pair in pairs if any(Kind(column).could_be_id for column in pair)]


def _ids(column: Column) -> pl.Series:
    if column.values.dtype.is_nested() or column.values.dtype == pl.Binary:
        raise InputError(f"Column {quoted(column.name)} holds {column.values.dtype}, not ids.")
    text = column.values.cast(pl.String).str.strip_chars()
    return text.str.replace(r"^(\d+)\.0$", "$1").replace("", None).alias("id")


def _numbered_ids(column: Column, side: str) -> pl.DataFrame:
    ids = _ids(column)
    repeated = (~ids.is_first_distinct() & ids.is_not_null()).arg_true()
    if len(repeated):
        first = column.place((ids == ids[repeated[0]]).arg_true()[0])
        raise InputError(column.fault(repeated[0], f"is also on {first}. Each id must be unique."))
    return ids.to_frame().with_row_index(side)


def _gathered(columns: list[Column], rows: pl.Series) -> list[Column]:
    origin = replace(columns[0].origin, places=columns[0].origin.places.gather(rows))
    return [replace(c, values=c.values.gather(rows), origin=origin) for c in columns]


def _check_row_by_row(scores: Table, truth: Table) -> None:
    if scores.height != truth.height:
        raise Doubt(
            f"{scores.name} has {scores.height:,} rows and {truth.name} has {truth.height:,}, "
            "so they cannot be paired row by row.",
            "on",
        )
    for left, right in shared_ids(scores, truth):
        differ = _ids(left).ne_missing(_ids(right)).arg_true()
        if len(differ):
            other = quoted(right.values[differ[0]])
            problem = f"stands beside {other} in {truth.name}: the rows are in different orders."
            raise Doubt(left.fault(differ[0], problem), "on")
    # In a file of one column, a blank line may be a missing value that shifts all the rest.
    if len(scores.columns) == len(truth.columns) == 1:
        gaps = [table.columns[0].origin.places.diff() > 1 for table in (scores, truth)]
        if gaps[0].any() and gaps[1].any() and not gaps[0].equals(gaps[1]):
            raise InputError(
                f"{scores.name} and {truth.name} have blank lines in different places, so their "
                "rows cannot be paired. Write NA for a missing value."
            )
