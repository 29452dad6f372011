"""Cells leave as they came. Other libraries write the inputs and read the outputs."""

import csv
import datetime as dt
import decimal
import io
import re
import uuid

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline import InputError
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import SEPARATORS, Source
from cutline.views import downloads

KEPT = [
    *["12345678901234567891", "9007199254740993", "008.40", "007", "250.10", "1.0", "12E3", "1e5"],
    *["0", "-0", "17", "0.5", "0.12345678901234568", "0.1000000000000000055", "1.234,5", "0,9"],
    *["NA", "null", "nan", "TRUE", "", " ", "  padded ", "192.168.100.101", "$5.00", "5 €", "14%"],
    *["+44 20 7946 0958", "+1 (555) 123-4567", "-5", "+5", "-5%", "-", "--", "+/-", "-$5.00", "="],
    *["-1.234,5", "-1e-5", "-inf", "-5 kg", "@someone", "a=b", "'quoted", "{=A1}", "1-2", "\tx"],
    *['say "hi"', '"', '5" disk', 'a, "b"', "a,b;c|d\te", "if x:\n    y  \n\n z", "a\rb", "a\r\nb"],
    *[
        "2026-01-04",
        "Zürich",
        "日本語",
        "😀",
        "_x0041_",
        "<r>x</r>",
        "a&b<c",
        "http://x.test",
        "#1",
    ],
]
RUN = ["=1+1", "+cmd|' /C calc'!A0", "@SUM(A1)", "-2+3", "-A1", " =1", "\t=1", '=A("x")\n', "-2*3"]
RUN += ["+44-20-7946-0958", "+1-(555)-123-4567", "+49/30/1234567", "+1 - 555 - 123 - 4567"]


def table_of(data, **how):
    return read_table(Source("in", data.encode() if isinstance(data, str) else data, **how))


def csv_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def csv_rows(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def sheet_rows(data):
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    return [list(row) for row in sheet.values]


def shown(value):
    """openpyxl leaves the format's escape for a carriage return."""
    return "" if value is None else re.sub("_x000D_", "\r", str(value))


@st.composite
def files(draw):
    cell = st.sampled_from(KEPT + RUN) | st.text('ab1 .,;"\n\r\t', max_size=6)
    width, height = draw(st.integers(1, 4)), draw(st.integers(1, 5))
    others = st.lists(cell, min_size=width, max_size=width)
    scores = st.sampled_from(["0.90", ".5", "0.25", "1", "0.1e-1", " 0.3", "NA"])
    rows = [[*draw(others), "y", "score"]]
    rows += [[*draw(others), draw(st.sampled_from("01")), draw(scores)] for _ in range(height)]
    separator = draw(st.sampled_from(["comma", "semicolon", "tab", "pipe"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    lines = [csv_text([row], delimiter=SEPARATORS[separator], quoting=quoting) for row in rows]
    end = draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"]))
    return rows, "".join(line[:-2] + end for line in lines), separator


@given(files(), st.data())
def test_awkward_cells_come_back_from_every_format(made, data):
    (header, *rows), text, separator = made
    table = table_of(text, separator=separator, header_line=1)
    order = data.draw(st.permutations(range(len(rows))))
    expected = [header, *(rows[at] for at in order)]

    guarded = [["'" + cell if cell in RUN else cell for cell in row] for row in expected]
    mark = ";" if separator == "semicolon" else ","
    assert csv_rows(downloads.export(table, order, "csv"), mark) == guarded
    assert csv_rows(downloads.export(table, order, "tsv"), "\t") == guarded
    assert downloads.guarded_cells(table, order) == sum(c in RUN for row in expected for c in row)

    sheet = sheet_rows(downloads.export(table, order, "xlsx"))
    assert [list(map(shown, row)) for row in sheet] == expected

    saved = pq.read_table(io.BytesIO(downloads.export(table, order, "parquet")))
    assert [[cell or "" for cell in row.values()] for row in saved.to_pylist()] == expected[1:]
    assert saved.column_names == header or len(set(header)) < len(header)


def test_every_listed_cell_in_one_file():
    rows = [["score", "note"], *(["0.50", cell] for cell in KEPT + RUN)]
    table = table_of(csv_text(rows))
    notes = [row[1] for row in csv_rows(downloads.export(table, None, "csv"))[1:]]
    assert notes == KEPT + ["'" + cell for cell in RUN]
    sheet = sheet_rows(downloads.export(table, None, "xlsx"))
    assert [list(map(shown, row)) for row in sheet] == rows


@pytest.mark.parametrize(
    "text",
    [
        "score,account,icd,zip\n0.9,12345678901234567891,008.40,007\n0.2,NA,NA,NA\n",
        "id;score;art;ip\n1;0,9;1.200;10.100.100.100\n2;0,2;3.450;192.168.100.101\n",
        'score,code\n0.9,"if x:\n    print(1, ""a"")  \n    y"\n0.1,z\n',
        "y,score,a,a,, b ,empty,\n1,0.90,1,2,,x,,\n0,0.10,3,4,,y,,\n",
        "y,score,chances\n1,0.90,[0.10 0.90]\n0,0.10,[0.90 0.10]\n",
    ],
)
def test_a_plain_file_leaves_byte_for_byte(text):
    assert downloads.export(table_of(text), None, "csv").decode() == text


def test_scores_stay_with_their_rows_among_blank_lines():
    table = table_of("Run 7\ny,score\n1,0.90\n\n,\n0,0.10\n1,0.70\n")
    assert downloads.export(table, [2, 1], "csv") == b"y,score\n1,0.70\n0,0.10\n"
    assert downloads.export(table, [], "csv") == b"y,score\n"


def test_spaces_stay_beside_a_quote_inside_a_field():
    table = table_of('score,a,b\n0.9,5" disk,  x \n0.1,y,z\n')
    assert csv_rows(downloads.export(table, [0], "csv"))[1] == ["0.9", '5" disk', "  x "]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["17", "-3", ""], [17, -3, None]),
        (["0.12345678901234568", "1", "1.2e-07"], [0.12345678901234568, 1, 1.2e-7]),
        (["123456789012345", "1"], [123456789012345, 1]),
        *((cells, cells) for cells in (["12E3", "1"], ["250.10", "1.1"], ["007", "8"])),
        *((cells, cells) for cells in (["1234567890123456", "1"], ["NA", "1"], ["+5", "1"])),
    ],
)
def test_a_column_is_numbers_in_excel_only_if_every_cell_reads_back(cells, values):
    table = table_of(csv_text([["score", "x"], *(["0.5", cell] for cell in cells)]))
    assert [row[1] for row in sheet_rows(downloads.export(table, None, "xlsx"))[1:]] == values


def test_thousands_beside_decimal_commas_are_no_fractions_in_excel():
    table = table_of("id;score;amount\n1;0,9;3.451\n2;0,2;1.999\n")
    assert sheet_rows(downloads.export(table, [0], "xlsx"))[1] == [1, "0,9", "3.451"]


@pytest.mark.parametrize("long", ["x" * 32_768, "😀" * 16_384], ids=["letters", "wide letters"])
def test_a_cell_too_long_for_excel_is_refused(long):
    table = table_of(f"score,note\n0.9,{long}\n0.1,{'y' * 32_767}\n")
    with pytest.raises(InputError, match='column "note" has 32,768'):
        downloads.export(table, None, "xlsx")
    assert sheet_rows(downloads.export(table, [1], "xlsx"))[1] == [0.1, "y" * 32_767]


def test_the_dates_of_a_workbook_stay_dates():
    rows = [
        ["score", "at"],
        [0.9, dt.datetime(2026, 1, 4)],
        [0.1, dt.datetime(2026, 1, 5, 3, 4, 5)],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert sheet_rows(downloads.export(table_of(saved.getvalue()), None, "xlsx")) == rows


ID = uuid.UUID("d0b8ff80-7840-47ee-b299-41341234e675")
NOON = dt.datetime(2026, 1, 4, 12, tzinfo=dt.UTC)
TYPED = {
    "float32": (pa.float32(), 0.1, "0.1"),
    "float16": (pa.float16(), 0.5, "0.5"),
    "long id": (pa.uint64(), 2**64 - 1, "18446744073709551615"),
    "decimal": (pa.decimal128(5, 2), decimal.Decimal("1.50"), "1.50"),
    "duration": (pa.duration("us"), dt.timedelta(days=1, seconds=5), "P1DT5S"),
    "uuid": (pa.uuid(), ID.bytes, str(ID)),
    "text as bytes": (pa.binary(), b"abc", "abc"),
    "bytes": (pa.binary(), b"\xff\x00", "ff00"),
    "vectors": (pa.list_(pa.struct({"p": pa.float32()})), [{"p": 0.1}], '[{"p": 0.1}]'),
    "time": (pa.time64("us"), dt.time(3, 4, 5, 6), "03:04:05.000006"),
    "instant": (pa.timestamp("ms", "UTC"), NOON, "2026-01-04 12:00:00.000+00:00"),
    "offset": (pa.timestamp("ms", "+05:30"), NOON, None),
    "category": (pa.dictionary(pa.int32(), pa.string()), "a", "a"),
    "list": (pa.list_(pa.float32()), [0.1, 0.9], "[0.1, 0.9]"),
    "struct": (pa.struct({"a": pa.binary(), "b": pa.int8()}), (b"\xff", 1), '{"a": "ff", "b": 1}'),
    "map": (pa.map_(pa.string(), pa.int32()), [("a", 1)], '{"a": 1}'),
    "json": (pa.json_(), '{"a": 1}', '{"a": 1}'),
    "nothing": (pa.null(), None, ""),
}


@pytest.mark.parametrize("name", TYPED)
def test_typed_cells_keep_their_type_in_parquet_and_their_value_as_text(name):
    kind, value, text = TYPED[name]
    source = pa.table({"score": [0.9, 0.1], "x": pa.array([value, None], kind)})
    pq.write_table(source, saved := io.BytesIO())
    table = table_of(saved.getvalue())
    assert pq.read_table(io.BytesIO(downloads.export(table, [0, 1], "parquet"))) == source
    cells = [row[1] for row in csv_rows(downloads.export(table, None, "csv"))[1:]]
    assert cells == [text, ""] if text is not None else dt.datetime.fromisoformat(cells[0]) == value
    assert [shown(row[1]) for row in sheet_rows(downloads.export(table, None, "xlsx"))[1:]] == cells
