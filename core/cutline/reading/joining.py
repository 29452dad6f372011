"""One table from two files: scores beside their truth, or one file of scores for each class."""

from dataclasses import dataclass, replace

import polars as pl

from cutline.errors import Doubt, InputError, listed, quoted
from cutline.reading import names
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.points import predicted_name, score_name, truth_name
from cutline.reading.table import Column, Table, Written, column_names, named_apart

ROW_BY_ROW = ""
_MOST_IDS = 6


@dataclass(frozen=True)
class Link:
    """An id on each side."""

    left: Column
    right: Column

    def __str__(self) -> str:
        left, right = self.left.name, self.right.name
        return left if left == right else f"{left}={right}"

    @property
    def is_named_alike(self) -> bool:
        """As `id` and `customer_id` are, and `order_id` and `customer_id` are not."""
        left, right = (set(names.words(column.header)) for column in (self.left, self.right))
        return left <= right or right <= left

    @property
    def is_in_step(self) -> bool:
        return _ids(self.left).equals(_ids(self.right))

    @property
    def overlap(self) -> float:
        """The share of the smaller side's ids that the other has too."""
        fewer, more = sorted(
            (_bare(_ids(c)).drop_nulls() for c in (self.left, self.right)), key=len
        )
        return float(fewer.is_in(more.implode()).sum()) / max(len(fewer), 1)


def join(first: Table, second: Table, on: str | None) -> Table:
    """A row with no partner is kept, and marked. With `on` None, the files' own ids are used."""
    link = find_link(first, second, on)
    left, right, unpaired, notes = first, second, {}, []
    if link is None:
        _check_row_by_row(first, second)
    else:
        pairs = _numbered_ids(link.left, "left").join(
            _numbered_ids(link.right, "right"), on="id", how="full", maintain_order="left_right"
        )
        notes = _check_pairs(first, second, link, pairs)
        unpaired = {
            f"no partner in {second.name}": pairs["right"].is_null(),
            f"no partner in the scores of {first.name}": pairs["left"].is_null(),
        }
        ids = pairs["id"].fill_null(pairs["id_right"])
        left, right = first.take(pairs["left"]), second.take(pairs["right"])
        with_ids = (replace(c, values=ids) if c.name == link.left.name else c for c in left.columns)
        left = replace(left, columns=tuple(with_ids))
        right = replace(
            right,
            columns=tuple(c for c in right.columns if c.name != link.right.name),
            written=tuple(each for each in right.written if each.header != link.right.header),
        )
    if not right.columns:
        raise InputError(f"{second.name} has no column besides the id.")
    taken = {column.name for column in left.columns}
    added = (
        replace(c, name=f"{c.name} ({second.name})") if c.name in taken else c
        for c in right.columns
    )
    columns = named_apart([*left.columns, *added])
    how = f"on {quoted(link)}" if link else "row by row"
    notes = [*first.notes, *second.notes, f"{second.name} is joined to it {how}.", *notes]
    return replace(
        first,
        columns=columns,
        written=left.written + right.written,
        kept_bytes=first.kept_bytes + second.kept_bytes,
        notes=tuple(dict.fromkeys(notes)),
        truth_columns=columns[len(left.columns) :],
        unpaired=unpaired,
    )


def find_link(first: Table, second: Table, on: str | None) -> Link | None:
    """None is for row by row, which is never chosen if both files have ids that disagree."""
    if on is not None:
        return _given_link(first, second, on) if on != ROW_BY_ROW else None
    links = possible_links(first, second)
    own = [link for link in links if not (_is_index(link.left) or _is_index(link.right))]
    sure = [link for link in own if link.is_named_alike or not Kind(link.left).is_numeric]
    sure = [link for link in sure if link.overlap > 0.5]
    for is_better in (
        lambda link: not (_counts_rows(link.left) and _counts_rows(link.right)),
        lambda link: link.left.key == link.right.key,
        lambda link: not (_repeats(link.left) or _repeats(link.right)),
    ):
        sure = list(filter(is_better, sure)) or sure
    if len(sure) == 1 and not sure[0].is_in_step:
        return sure[0]
    if all(link.is_in_step for link in sure) and any(link.is_in_step for link in own or links):
        return None
    if not own and all(_counts_rows(link.left) or _counts_rows(link.right) for link in links):
        # A counter says nothing of the other file's order, unless that has the same numbers.
        links = [link for link in links if link.overlap == 1]
    if not links:
        return None
    left = dict.fromkeys(link.left for link in own or links)
    right = dict.fromkeys(link.right for link in own or links)
    raise Doubt(
        f"Which ids pair the rows? {first.name} has {column_names([*left])}, and {second.name} has "
        f"{column_names([*right])}. They are in different orders, or are not the same ids.",
        "on",
        map(str, links),
    )


def possible_links(first: Table, second: Table) -> list[Link]:
    return [Link(left, right) for left in _id_columns(first) for right in _id_columns(second)]


def _id_columns(table: Table) -> list[Column]:
    kinds = [Kind(column) for column in table.columns] if len(table.columns) > 1 else []
    kinds = [k for k in kinds if max(truth_name(k), score_name(k), predicted_name(k)) <= 0]
    ids = [kind for kind in kinds if kind.could_be_id and kind.cells.count()]
    ids = [kind for kind in ids if kind.is_named_as_id or len(kind.labels) != 2]
    return [kind.column for kind in sorted(ids, key=lambda k: not k.is_named_as_id)[:_MOST_IDS]]


def _is_index(column: Column) -> bool:
    """The row labels that pandas and R write, which a later step may have renumbered."""
    return set(names.words(column.header)) <= names.INDEX_WORDS | {"0"}


def _counts_rows(column: Column) -> bool:
    numbers = _ids(column).cast(pl.Int64, strict=False)
    return numbers[0] in (0, 1) and bool((numbers.diff().drop_nulls() == 1).all())


def _repeats(column: Column) -> bool:
    return not _ids(column).drop_nulls().is_unique().all()


def _given_link(first: Table, second: Table, on: str) -> Link:
    """One name for both, or LEFT=RIGHT in either order."""
    splits = [(on[:at], on[at + 1 :]) for at, letter in enumerate(on) if letter == "="]
    doubts = []
    for left, right in [*splits, *(pair[::-1] for pair in splits), (on, on)]:
        try:
            return Link(first.column(left, "on"), second.column(right, "on"))
        except Doubt as doubt:
            doubts.append(doubt)
    raise doubts[0]


def _ids(column: Column) -> pl.Series:
    if not column.is_plain:
        raise InputError(f"Column {quoted(column.name)} holds {column.values.dtype}, not ids.")
    text = column.values.cast(pl.String).str.strip_chars()
    return text.str.replace(r"^(\d+)\.0$", "$1").replace("", None).alias("id")


def _bare(ids: pl.Series) -> pl.Series:
    return ids.str.strip_chars_start("0").str.to_lowercase()


def _numbered_ids(column: Column, side: str) -> pl.DataFrame:
    ids = _ids(column)
    repeated = (~ids.is_first_distinct() & ids.is_not_null()).arg_true()
    if len(repeated):
        first = column.place((ids == ids[repeated[0]]).arg_true()[0])
        raise InputError(column.fault(repeated[0], f"is also on {first}. Each id must be unique."))
    return ids.to_frame().with_row_index(side)


def _check_pairs(first: Table, second: Table, link: Link, pairs: pl.DataFrame) -> list[str]:
    """Refuses files with no id in common, and hints at ids that nearly match."""
    alone = [
        pairs[ids].filter(pairs[other].is_null()).drop_nulls()
        for ids, other in (("id", "right"), ("id_right", "left"))
    ]
    near = alone[0].filter(_bare(alone[0]).is_in(_bare(alone[1]).implode()))
    hints = []
    if len(near):
        other = alone[1].filter(_bare(alone[1]) == _bare(near.head(1))[0])[0]
        hints.append(
            f"{len(near):,} ids differ only in leading zeros or letter case, and are not paired, "
            f"such as {quoted(near[0])} and {quoted(other)}. Save both with the ids as text."
        )
    if not (pairs["left"].is_not_null() & pairs["right"].is_not_null()).any():
        starts = listed(quoted(column.values[0]) for column in (link.left, link.right))
        raise InputError(
            f"No {quoted(link.left.name)} in {first.name} is also in {second.name}. "
            + "".join(hints or f"They start with {starts}.")
        )
    return hints


def _check_row_by_row(first: Table, second: Table) -> None:
    if first.height != second.height:
        raise Doubt(
            f"{first.name} has {first.height:,} rows and {second.name} has {second.height:,}, "
            "so they cannot be paired row by row.",
            "on",
        )
    # In a file of one column, a blank line may be a missing value that shifts all the rest.
    if len(first.columns) == len(second.columns) == 1:
        gaps = [table.columns[0].origin.places.diff() > 1 for table in (first, second)]
        if gaps[0].any() and gaps[1].any() and not gaps[0].equals(gaps[1]):
            raise InputError(
                f"{first.name} and {second.name} have blank lines in different places, so their "
                "rows cannot be paired. Write NA for a missing value."
            )


def stack(positives: Table, negatives: Table) -> Table:
    """The columns that both have, after a truth that says which file each row is from."""
    pairs = [(c, d) for c in positives.columns for d in negatives.columns if c.key == d.key]
    if len(positives.columns) == len(negatives.columns) == 1:
        pairs = [(positives.columns[0], negatives.columns[0])]
    if not pairs:
        raise InputError(
            f"{positives.name} and {negatives.name} have no column in common: the first has "
            f"{column_names(positives.columns)}, and the second {column_names(negatives.columns)}."
        )
    name, (above, below) = f"{positives.name} + {negatives.name}", (c.origin for c in pairs[0])
    if None not in (above.decimal, below.decimal) and above.decimal != below.decimal:
        raise InputError(f"{positives.name} and {negatives.name} have different decimal marks.")
    places = pl.concat([each.places.cast(pl.UInt32) for each in (above, below)])
    origin = replace(above, file=name, places=places, decimal=above.decimal or below.decimal)
    truth = pl.Series(["positive", "negative"]).gather(
        pl.int_range(len(places), eager=True).ge(positives.height).cast(pl.UInt8)
    )
    columns = [Column("truth", "truth", truth, origin)]
    for upper, lower in pairs:
        parts = [column.values.alias("").to_frame() for column in (upper, lower)]
        values = pl.concat(parts, how="vertical_relaxed").to_series()
        header = upper.header if len(pairs) > 1 else "score"
        columns.append(Column(header, header, values, origin))
    return Table(
        name,
        named_apart(columns),
        tuple(Written(column.header, column.values.clone) for column in columns),
        (f"The rows of {positives.name} are positive, and those of {negatives.name} negative.",),
    )
