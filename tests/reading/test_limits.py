"""Past a limit the refusal is quick and small: each case runs under a cap on memory and time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (900 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from cutline.cli.main import main
sys.exit(main(sys.argv[1:]))
"""


def huge_file(path):
    with path.open("wb") as stream:
        stream.truncate(2**30 + 1)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"0,0\n" * 2**22) * 1000)


def zip_bomb(path):
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
        for _ in range(65):
            sheet.write(bytes(2**24))


def far_off_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZZ1000000"] = "y", 1
    book.save(saved := io.BytesIO())
    path.write_bytes(saved.getvalue())


def parquet_bomb(path):
    pl.select(y=pl.repeat(True, 50_000_001)).write_parquet(path)


def zip_of(name, head, piece, times):
    def make(path):
        archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        with archive, archive.open(name, "w") as member:
            member.write(head)
            for _ in range(times):
                member.write(piece)

    return make


def npy_header(shape, kind="<f8"):
    about = {"descr": kind, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(saved := io.BytesIO(), about)
    return saved.getvalue()


def repeated_text_in_a_workbook(rows, text="long text " * 3000):
    def make(path):
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["y", "s", "text"])
            for row in range(1, rows + 1):
                sheet.write_row(row, 0, [row % 2, 0.5])
                sheet.write_string(row, 2, text)

    return make


def long_json_array(path):
    records = gzip.compress(b'{"y":1,"s":0.5},' * 10**6)
    path.write_bytes(gzip.compress(b"[") + records * 51 + gzip.compress(b"{}]"))


def new_keys(line, rows):
    lines = (line.replace("#", str(n)).replace("?", str(n % 2)) for n in range(rows))
    return lambda path: path.write_text("\n".join(lines))


def packed(head, piece, times, tail):
    return lambda path: path.write_bytes(gzip.compress(head + piece * times + tail, 1))


def repeated_text(rows):
    text = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["long text " * 10**5])
    return pa.table({"y": np.arange(rows) % 2, "s": np.ones(rows), "text": text})


def repeated_text_in_parquet(rows, **others):
    def make(path):
        table = pa.table(
            dict(zip(["y", "s", "text"], repeated_text(rows).columns, strict=True)) | others
        )
        pq.write_table(table, path, store_schema=bool(others))

    return make


def shared_prefixes_in_parquet(path):
    part = pa.table({"text": ["long text " * 10**4] * 1000})
    how = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    with pq.ParquetWriter(path, part.schema, **how) as writer:
        for _ in range(30):
            writer.write_table(part)


def arrow(new, make_part, times=1):
    def make(path):
        part = make_part()
        with new(path, part.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            for _ in range(times):
                writer.write_table(part)

    return make


def zeros():
    return pa.table(dict.fromkeys("abcd", np.zeros(2**20)))


CASES = {
    "a long text repeated in a workbook": (repeated_text_in_a_workbook(60_000), "repeats long"),
    "a long JSON array": (long_json_array, "limit is 50,000,000"),
    "a new key on each line": (new_keys('{"y":?,"s":0.5,"k#":1}', 200_000), "limit is"),
    "new keys within the limit on columns": (new_keys('{"y":?,"k#":1}', 9000), "different keys"),
    "new keys among lists": (new_keys('{"y":[?],"k#":1}', 9000), "different keys"),
    "a long array of numbers": (zip_of("s.json", b"[", b"1," * 10**6, 51), "50,000,000"),
    "one huge record": (packed(b'[{"a":[', b"[],", 2**25, b"1]}]"), "limit of 16 MB"),
    "one huge line": (packed(b'{}\n{"a":[', b"[],", 2**25, b"1]}"), "limit of 16 MB"),
    "one huge object": (packed(b'{"a":[', b"1,", 2**25, b"1]}"), "limit of 4,000,000"),
    "too many lines in a zip": (zip_of("a.csv", b"", b"1,0.12345678\n" * 10**6, 51), "50,000,000"),
    "an npy of many rows": (lambda p: p.write_bytes(npy_header((10**12,))), "50,000,000"),
    "an npy of long texts": (lambda p: p.write_bytes(npy_header((99,), "<U9999999")), "1 GB"),
    "an npz of wide rows": (zip_of("a.npy", npy_header((10**6, 10**6)), b"", 0), "1 GB"),
    "a packed Arrow file": (arrow(pa.ipc.new_file, zeros, 40), "limit of 1 GB"),
    "a packed Arrow stream": (arrow(pa.ipc.new_stream, zeros, 40), "limit of 1 GB"),
    "a text repeated in Arrow": (arrow(pa.ipc.new_file, lambda: repeated_text(9000)), "1 GB"),
    "a text repeated in Parquet": (repeated_text_in_parquet(9000), "limit of 1 GB"),
    "a text repeated beside an odd type": (
        repeated_text_in_parquet(9000, at=pa.nulls(9000, pa.timestamp("us", "+05:30"))),
        "limit of 1 GB",
    ),
    "shared prefixes in Parquet": (shared_prefixes_in_parquet, "limit of 1 GB"),
    "a huge file": (huge_file, "limit of 1 GB"),
    "a gzip bomb": (gzip_bomb, "limit of 1 GB"),
    "a zip bomb": (zip_bomb, "limit of 1 GB"),
    "one far-off cell": (far_off_cell, "limit is 10,000"),
    "a parquet bomb": (parquet_bomb, "limit is 50,000,000"),
    "too many columns": (lambda p: p.write_text(("1," * 10_000 + "1\n") * 3), "limit is 10,000"),
    "too many cells": (lambda p: p.write_text("a," * 999 + "a\n" * 300_000), "200,000,000"),
    "one endless line": (lambda p: p.write_text("1," * 2**23), "first 4 MB"),
    "too many classes": (
        lambda p: p.write_text("y,s\n" + "".join(f"c{n},0.5\n" for n in range(1001))),
        "more than 1,000",
    ),
}


WITHIN = {
    "a long text repeated in a workbook": repeated_text_in_a_workbook(4000),
    "a long text repeated in Parquet": repeated_text_in_parquet(1000),
    "a new inner key on each line": new_keys('{"y":?,"s":0.5,"more":{"k#":1}}', 100_000),
    "two thousand keys": new_keys('{"y":?,"s":0.5,"k#":1}', 2000),
    "the largest JSON by column": lambda path: path.write_text(
        json.dumps({name: {n: n % 2 for n in range(999_000)} for name in "ysab"})
    ),
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def capped(make, path):
    make(path)
    command = [sys.executable, "-c", CAPPED, "at", path, "--truth", "y", "--score", "s"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("case", CASES)
def test_a_quick_refusal(case, tmp_path):
    make, words = CASES[case]
    done = capped(make, tmp_path / "input")
    assert done.returncode == 2, done.stderr
    assert words in done.stderr


@pytest.mark.parametrize("case", WITHIN)
def test_an_answer_just_within_the_limits(case, tmp_path):
    done = capped(WITHIN[case], tmp_path / "input")
    assert done.returncode == 0, done.stderr
