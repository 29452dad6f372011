"""What other tools write gives the same cells as the clean file, or a refusal that names it."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import tarfile
import uuid
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import cutline
from cutline.cli.main import main
from cutline.data.lazy.files import open_frame
from cutline.data.lazy.frames import collect
from cutline.reading import limits
from cutline.reading.formats import sheet_xml
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import ENCODINGS, Source
from cutline.reading.values.dates import read_dates
from cutline.reading.values.numbers import read_numbers

TRUTH, SCORES = [1, 0, 1, 0, 0], [0.9, 0.6, 0.4, 0.037, 0.2]
COLUMNS = {"label": TRUTH, "score": SCORES}
FRAME, ARROW = pd.DataFrame(COLUMNS), pa.table(COLUMNS)
CSV = FRAME.to_csv(index=False).encode()


def saved(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def arrow(table, new=pa.ipc.new_file, compression=None):
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with new(buffer := io.BytesIO(), table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=2)
    return buffer.getvalue()


def parquet(table, **options):
    return saved(lambda buffer: pq.write_table(table, buffer, **options))


def workbook(rows, merged=(), at=(1, 1)):
    book = openpyxl.Workbook()
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            book.active.cell(at[0] + r, at[1] + c, value)
    for span in merged:
        book.active.merge_cells(span)
    return saved(book.save)


def table(data, name="file", **how):
    return read_table(Source(name, data.encode() if isinstance(data, str) else data, **how))


def cells(found):
    return {column.name: column.values.to_list() for column in found.columns}


def written(found):
    return {column.header: column.cells().to_list() for column in found.written}


RECORDS = np.array([*zip(TRUTH, SCORES, strict=True)], [("label", "i1"), ("score", ">f8")])
FORMS = {
    "npz": saved(np.savez, **COLUMNS),
    "npz of columns": saved(np.savez_compressed, **{k: np.c_[v] for k, v in COLUMNS.items()}),
    "structured npy": saved(np.save, RECORDS),
    "structured npz": saved(np.savez, RECORDS),
    "feather": saved(FRAME.to_feather),
    "arrow from polars": saved(pl.DataFrame(COLUMNS).write_ipc, compression="zstd"),
    "arrow stream": arrow(ARROW, pa.ipc.new_stream, "lz4"),
    "zipped csv": zipped({"a/": "", "a/x.csv": CSV, "__MACOSX/a/._x.csv": "?", "README.txt": "?"}),
    "zipped parquet": zipped({"x": parquet(ARROW), ".DS_Store": "?"}),
    "zipped workbook": zipped({"x.xlsx": workbook([list(COLUMNS), *FRAME.to_numpy().tolist()])}),
    "zipped gzip": zipped({"x.csv.gz": gzip.compress(CSV), "plot.png": "?"}),
    "json lists": json.dumps(COLUMNS),
    "json lists among others": json.dumps({"run": 7, "classes": ["a", "b"]} | COLUMNS, indent=1),
    "json records under a key": json.dumps({"run": 7, "rows": FRAME.to_dict("records")}),
    **{
        f"pandas {orient}, indent {indent}": FRAME.to_json(orient=orient, indent=indent)
        for orient in ("columns", "split", "index", "records")
        for indent in (0, 2)
    },
    "pandas table": FRAME.to_json(orient="table", index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_numbers_as_the_clean_file(form):
    assert {c.name: read_numbers(c, "").tolist() for c in table(FORMS[form]).columns} == COLUMNS


@settings(max_examples=300)
@given(st.sampled_from(list(FORMS)), st.floats(0, 0.999), st.booleans())
def test_a_file_cut_short_or_with_a_wrong_byte_is_read_or_refused(form, share, cut):
    data = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    at = int(share * len(data))
    try:
        assert table(data[:at] + (b"" if cut else b"\x7f" + data[at + 1 :])).height <= len(data)
    except cutline.InputError as error:
        assert str(error).startswith(("file", '"file"', "x", '"x'))


def test_an_array_is_named_by_its_file():
    assert cells(table(saved(np.save, np.array(["a", "b"])), "truth.npy")) == {"truth": ["a", "b"]}
    chances = np.asfortranarray([[0.25, 0.75], [1, 0], [0.5, 0.5]], np.float16)
    found = table(gzip.compress(saved(np.save, chances)), "p.npy.gz")
    assert cells(found) == {"p[0]": [0.25, 1, 0.5], "p[1]": [0.75, 0, 0.5]}


def test_arrays_of_another_length_are_passed_over():
    others = {"classes": ["a", "b"], "seed": 7, "loss": np.ones(90), "ids": np.array([None] * 5)}
    found = table(saved(np.savez, **COLUMNS, embedding=np.ones((5, 384)), **others))
    assert list(cells(found)) == ["label", "score", "embedding"]
    assert '"classes", "seed" and "loss"' in found.notes[0]
    assert '"ids"' in found.notes[1]


def test_two_tables_among_the_arrays_are_asked_about():
    data = saved(np.savez, y_val=TRUTH, p_val=SCORES, y_test=TRUTH[:3], p_test=SCORES[:3])
    with pytest.raises(cutline.Doubt, match='"y_val" and "y_test"'):
        table(data)
    assert cells(table(data, sheet="y_test")) == {"y_test": TRUTH[:3], "p_test": SCORES[:3]}


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


@pytest.mark.parametrize("save", [np.save, lambda to, a: np.savez(to, label=a, score=[1, 2])])
def test_a_pickle_is_never_loaded(save):
    with pytest.raises(cutline.InputError, match="as a pickle"):
        table(saved(save, np.array([Trap(), Trap()])))


def test_several_tables_in_a_zip_are_asked_about():
    data = zipped({"runs/a.csv": CSV, "runs/b.csv": "label,score\n1,0.5\n"})
    with pytest.raises(cutline.Doubt, match=r'"runs/a\.csv" and "runs/b\.csv"'):
        table(data)
    assert table(data, sheet="B.csv").height == 1


def test_json_by_column_is_matched_by_its_keys():
    found = table('{"label": {"b": 1, "a": 0}, "score": {"a": 0.10, "c": NaN}}')
    assert cells(found) == {
        "index": ["b", "a", "c"],
        "label": ["1", "0", None],
        "score": [None, "0.10", "NaN"],
    }


@pytest.mark.parametrize("as_array", [False, True])
def test_nested_json_is_spread_and_copied_whole(as_array):
    rows = ['{"id":12345678901234567890123,"gold":{"spam":1},"p":[0.25,0.75]}', '{"gold":null}']
    found = table(f"[{','.join(rows)}]" if as_array else "\n".join(rows))
    assert cells(found) == {
        "id": ["12345678901234567890123", None],
        "gold.spam": ["1", None],
        "p[0]": [0.25, None],
        "p[1]": [0.75, None],
    }
    assert written(found)["gold"] == ['{"spam":1}', None]


def test_a_json_array_of_bare_values():
    assert cells(table("[1, 0]", "truth.json")) == {"truth": ["1", "0"]}
    assert cells(table("[[0.25, 0.75]]", "p.json")) == {"p[0]": [0.25], "p[1]": [0.75]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{}", "no rows"),
        ("[{}]", "no rows"),
        ('{"\\ud800": 1}', "no character"),
        ('{"y_true": [1, 0, 1], "y_score": [0.5, 0.2]}', '"y_true" has 3 and "y_score" has 2'),
    ],
)
def test_json_that_is_no_table(text, words):
    with pytest.raises(cutline.InputError, match=words):
        table(text)


def test_names_that_polars_takes_for_patterns():
    found = table(parquet(pa.table({"*": ["a"], "^s$": [{"*": 1, "^a$": "b"}]})))
    assert cells(found) == {"*": ["a"], "^s$.*": [1], "^s$.^a$": ["b"]}


def test_one_json_record_is_one_row():
    assert table('{"label": 1, "score": 0.5, "tags": ["a", "b"]}\n').height == 1


def test_an_array_longer_than_the_window_on_it(monkeypatch):
    monkeypatch.setattr(limits, "JSON_RECORD_BYTES", 64)
    rows = [{"n": str(at) * (at % 9)} for at in range(200)]
    assert cells(table(json.dumps(rows, indent=1))) == {"n": [row["n"] for row in rows]}
    with pytest.raises(cutline.InputError, match="longer than the limit"):
        table(json.dumps([{"n": "a" * 99}] * 2))


ODD_TYPES = {
    "duration": pa.array([timedelta(days=1)]),
    "uuid": pa.array([uuid.UUID(int=7).bytes], pa.uuid()),
    "json": pa.array(['{"a": 1}'], pa.json_()),
    "bool8": pa.array([1], pa.bool8()),
    "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((1, 2))),
    "decimal": pa.array([Decimal("1.50")]),
    "decimal256": pa.array([Decimal("1.5")], pa.decimal256(50, 2)),
    "binary": pa.array([b"\xff\x00"]),
    "offset": pa.array([0], pa.timestamp("us", "+05:30")),
    "zone": pa.array([0], pa.timestamp("ns", "Asia/Tokyo")),
    "offsets": pa.array([[0]], pa.list_(pa.timestamp("us", "+05:30"))),
    "nothing": pa.nulls(1),
    "dictionary": pa.array(["a"]).dictionary_encode(),
    "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
    "map_of_text": pa.array([[(1, "a")]], pa.map_(pa.int8(), pa.string())),
    "time": pa.array([time(9, 30)]),
    "half": pa.array(np.array([0.5], np.float16)),
    "view": pa.array([[1, 2]], pa.list_view(pa.int8())),
    "blobs": pa.array([[b"\xff", b"a"]]),
    "struct": pa.array([{"wait": timedelta(1), "blob": b"\xff"}]),
    "interval": pa.array([(1, 2, 3)], pa.month_day_nano_interval()),
}


@pytest.mark.parametrize("save", [parquet, arrow])
def test_every_arrow_type_passes_the_commands(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = {
        name: pa.concat_arrays([one] * 4 + [pa.nulls(1, one.type)])
        for name, one in ODD_TYPES.items()
    }
    if save is parquet:
        del odd["interval"]
    (tmp_path / "in.parquet").write_bytes(save(pa.table(COLUMNS | odd)))
    roles = ["in.parquet", "--truth", "label", "--score", "score"]
    assert main(["best", *roles, "--save", "cut.json"]) == 0
    assert main(["segments", *roles]) == main(["report", *roles, "-o", "out.html"]) == 0
    for output in ("out.csv", "out.xlsx", "out.parquet"):
        assert main(["apply", "cut.json", "in.parquet", "-o", output]) == 0
    assert pq.read_table("out.parquet")["offset"].combine_chunks() == odd["offset"]
    for name in odd:
        for role in ("--truth", "--score", "--weight", "--by"):
            assert main(["segments", *roles, role, name]) in (0, 2)


def test_the_day_of_a_time_with_an_offset_is_its_own():
    late = pa.array([datetime(2026, 3, 1, 20)], pa.timestamp("us")).cast(
        pa.timestamp("us", "+05:30")
    )
    (column,) = table(parquet(pa.table({"at": late}))).columns
    assert read_dates(column, None).to_list() == [date(2026, 3, 2)]


def test_a_lazy_frame_has_the_same_columns_as_its_file():
    vector = {"type": 1, "size": None, "indices": None, "values": [0.25, 0.75]}
    rows = pa.table({"spam": [0], "gold": [{"spam": 1}], "p": [vector], "tags": [["a", "b"]]})
    table = open_frame(duckdb.connect().from_arrow(rows), Source("lazy", b""))
    names = {column.name: column.values.name for column in table.head.columns}
    found = collect(table.frame)
    assert found.select(names["spam"], names["gold.spam"], names["p[1]"]).row(0) == (0, 1, 0.75)
    assert list(names.values()) == found.columns


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"% made by Weka\n\n@RELATION run\n@data\n1,2\n", "an ARFF file"),
        *((pickle.dumps(FRAME, protocol), "a Python pickle") for protocol in (2, 3, 4, 5)),
        (zipped({"archive/data.pkl": "?"}), "a PyTorch file"),
        (saved(FRAME.to_stata), "a Stata file"),
        (saved(FRAME.to_stata, version=118), "a Stata file"),
        (saved(FRAME.to_orc), "an ORC file"),
        (gzip.compress(b"X\n\0\0\0\3"), "an R data file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Excel .xls file"),
        (bz2.compress(CSV), "a bzip2 file"),
        (lzma.compress(CSV), "an xz file"),
        (pa.compress(CSV, "zstd", asbytes=True), "a Zstandard file"),
        (tarfile.TarInfo("x.csv").tobuf(), "a tar archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(data, kind):
    with pytest.raises(cutline.InputError, match=f"^run.bin is {kind}"):
        table(data, "run.bin")


@pytest.mark.parametrize("start", ["ORC", "X", "%late", "FEA1", "€m"])
def test_text_is_not_taken_for_another_format(start):
    assert table(f"{start}\n0.5\n0.25\n".encode("cp1252")).height == 2


def test_a_code_page_by_its_name():
    data = "jméno;score\nŠťastný;0,5\n".encode("cp1250")
    with pytest.raises(cutline.Doubt) as doubt:
        table(data)
    assert doubt.value.setting == "encoding"
    assert cells(table(data, encoding="windows-1250"))["jméno"] == ["Šťastný"]
    with pytest.raises(cutline.Doubt, match='line 1: this is not text in "utf-8"'):
        table(data, encoding="utf-8")


@pytest.mark.parametrize("name", ["klingon", "base64", "zlib", "", "a\0"])
def test_a_name_that_is_no_encoding(name):
    with pytest.raises(cutline.Doubt):
        table(CSV, encoding=name)


@pytest.mark.parametrize("name", ENCODINGS)
def test_each_encoding_on_offer(name):
    assert table(CSV.decode().encode(name), encoding=name).height == 5


def test_windows_1252_is_taken_with_a_note():
    text = "town,score\nПиш,0.5\n"
    assert "Windows-1252" in table(text.encode("cp1251")).notes[-1]
    assert not table(text).notes


def test_a_negative_header_line():
    with pytest.raises(cutline.InputError, match="not -1"):
        Source("file", CSV, header_line=-1)


@pytest.mark.parametrize("name", ["month", "Period", "report_date"])
@pytest.mark.parametrize(
    "form", ["2025{:02}", "2025{:02}.0", "2025-{:02}", "2025/{}", "2025M{:02}"]
)
def test_months(name, form):
    found = table(f"{name},score\n{form.format(8)},0.5\nNA,0.5\n{form.format(11)},0.5\n")
    days = read_dates(found.columns[0], None).to_list()
    assert days == [date(2025, 8, 1), None, date(2025, 11, 1)]


@pytest.mark.parametrize("text", ["amount\n202508\n", "month\n202508\n202513\n", "month\n8\n"])
def test_numbers_that_are_no_months(text):
    assert read_dates(table(text, header_line=1).columns[0], None) is None


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = [
        ["Scores"],
        ["label", "score"],
        [1, 0.9],
        [None, 0.8],
        [0, 0.3],
        [None, 0.2],
        [None, 0.1],
    ]
    found = table(workbook(rows, ["C2:D2", "C4:C5", "C6:C7"], at=(2, 3)))
    assert cells(found)["label"] == written(found)["label"] == ["1", "1", "0", "0", None]


def test_a_note_beside_the_table():
    rows = [["label", "score"], [1, 0.9], [0, 0.2, None, "check"], [], [None, None, None, "end"]]
    found = table(workbook(rows))
    assert cells(found) == {"label": ["1", "0"], "score": ["0.9", "0.2"]}
    assert written(found)[""] == [None, "check"]
    assert "right of the table" in found.notes[0]


def formulas(results):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet("A & B")
        sheet.write_row(0, 1, ["score", "loss"])
        for row, result in enumerate(results, start=1):
            sheet.write(row, 1, 0.5)
            sheet.write_formula(row, 2, f"=B{row + 1}*8", None, result)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [formulas([0, 0]), workbook([["score", "loss"], [0.5, "=B2*8"], [0.5, "=B3*8"]])],
    ids=len,
)
def test_formulas_that_were_never_calculated_are_no_numbers(data):
    with pytest.raises(cutline.InputError, match=r'"loss", row 2: "=B2\*8" is a formula with no'):
        read_numbers(table(data).columns[1], "price")


def test_formulas_with_results_are_numbers():
    assert cells(table(formulas([0, 4])))["loss"] == ["0", "4"]


def test_a_sheet_is_copied_with_its_types(monkeypatch):
    monkeypatch.setattr(sheet_xml, "_PIECE", 300)
    moment = datetime(2026, 3, 1, 9, 30)
    row = [0.5, moment.date(), moment, moment.time(), timedelta(hours=30), True, str(moment), "007"]
    headers = ["score", *"abcdefg"]
    with zipfile.ZipFile(io.BytesIO(workbook([[*headers, "id"]] + [[*row, 4242]] * 20))) as book:
        long_id = {
            n: book.read(n).replace(b">4242<", b">1234567890123456789<") for n in book.namelist()
        }
    expected = zip([*headers, "id"], ["0.5", *row[1:], "1234567890123456789"], strict=True)
    assert written(table(zipped(long_id))) == {name: [value] * 20 for name, value in expected}
