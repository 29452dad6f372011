"""Past a limit the refusal is quick and small: each case runs under a cap on memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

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


CASES = {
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


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("case", CASES)
def test_a_quick_refusal(case, tmp_path):
    make, words = CASES[case]
    make(path := tmp_path / "input")
    command = [sys.executable, "-c", CAPPED, "at", path, "--truth", "y", "--score", "s"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert words in done.stderr
