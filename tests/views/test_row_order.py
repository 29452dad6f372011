import numpy as np
import polars as pl
import pytest

import cutline
from cutline.analyses.rows import RowList
from cutline.reading.values.ordering import sort_keys


@pytest.mark.parametrize(
    "ascending",
    [
        ["-3", "75", "900", "1200", "1e4"],
        ["$75", "$900.50", "$1,200"],
        ["0,5", "75", "1.200,50"],
        ["9%", "10%", "100%"],
        ["12345678901234567890", "12345678901234567891"],
        ["31/12/2025", "02/01/2026", "01/02/2026"],
        ["9 March 2026", "10 March 2026", "1 April 2026"],
        ["1/31/2026 12:30 AM", "1/31/2026 9:05 AM", "1/31/2026 12:10 PM", "1/31/2026 1:00 PM"],
        ["2026-01-02 9:00:01", "2026-01-02 9:00:02.5", "2026-01-02 13:00:00"],
        ["apple", "Banana", "cherry"],
    ],
)
def test_cells_sort_by_what_they_hold_with_blanks_last(ascending, file):
    cells = ["", *ascending[1:], ascending[0]]
    lines = "".join(f'{at % 2},0.{at + 1},"{cell}"\n' for at, cell in enumerate(cells))
    data = cutline.read(file("y,score,other\n" + lines))
    rows, keys = RowList(data, np.arange(len(cells))), sort_keys(data.table.columns[2], None)
    for descending, wanted in ((False, ascending), (True, ascending[::-1])):
        assert [cells[at] for at in rows.sorted_by(keys, descending).table_rows()] == [*wanted, ""]


def test_typed_columns_sort_as_they_are_and_ties_keep_their_order(tmp_path):
    frame = pl.DataFrame({"y": [0, 1, 0, 1], "score": [0.1, 0.2, 0.3, 0.4]})
    frame.with_columns(other=pl.Series([np.nan, 2, 10, 2])).write_parquet(tmp_path / "a.parquet")
    data = cutline.read(tmp_path / "a.parquet")
    rows, keys = RowList(data, np.array([3, 2, 1, 0])), sort_keys(data.table.columns[2], None)
    assert rows.sorted_by(keys, descending=True).table_rows().tolist() == [2, 3, 1, 0]
