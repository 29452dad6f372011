"""Which field belongs to which column, and which mark is the decimal one."""

import csv
import gzip
import subprocess
import sys

import pytest

import cutline
from cutline import InputError
from cutline.data.files import open_table
from tests.reading.test_limits import CAPPED


def columns(path):
    return {column.name: column.values.to_list() for column in open_table(path).columns}


def test_reading_leaves_the_limit_of_the_csv_module_alone(file):
    before = csv.field_size_limit()
    data = cutline.read(file(f'y, score, note\n1, 0.9, "{"x" * 200_000}"\n0, 0.1, "a"\n'))
    assert (data.rows, csv.field_size_limit(), before) == (2, 131_072, 131_072)


def test_a_blank_cell_between_spaces_is_found_by_its_place(file):
    text = """\
    inst#     actual  predicted error prediction
        1      1:yes      1:yes       0.93
        2       2:no      1:yes   +   0.645
       10       2:no       2:no       1
"""
    found = columns(file(text))
    assert (found["error"], found["prediction"]) == ([None, "+", None], ["0.93", "0.645", "1"])


@pytest.mark.parametrize("first", ["a", '"a"'])
def test_a_blank_cell_between_single_spaces_is_refused(first, file):
    with pytest.raises(InputError, match=r"line 3.*fewer fields"):
        cutline.read(file(f"id note y score\n{first} late 1 0.9\nb 0 0.1\nc early 1 0.8\n"))


@pytest.mark.parametrize("end", ["", "\t"], ids=["plain", "trailing separators"])
@pytest.mark.parametrize("stray", [0, 4])
def test_one_stray_field_does_not_shift_the_columns(stray, end, file):
    lines = [f"{at}\t0.{at}\t{at % 2}" + ("\t1" if at == stray else end) for at in range(5)]
    with pytest.raises(InputError, match=rf"line {stray + 2}.*more fields"):
        cutline.read(file("\n".join(["id\tscore\ty_true", *lines])))


@pytest.mark.parametrize(
    ("separator", "others", "first"),
    [
        (",", ["1,2", "3,4"], 7.512),
        (",", ["12,3", "3,4"], 7.512),
        (";", ["1,2", "3,4"], 7.512),
        (";", ["0,2", "3,4,9"], 7.512),
        (";", ["10.100.100.100", "192.168.100.101"], 7.512),
        (";", ["12,5", "3,4"], 7512),
        (",", ["0,25", "3,4"], 7512),
    ],
)
def test_only_columns_of_numbers_tell_the_decimal_mark(separator, others, first, file):
    text = f'y|score|other\n1|7.512|"{others[0]}"\n0|2.125|"{others[1]}"\n'
    assert cutline.read(file(text.replace("|", separator))).scores[0] == first


START = b"y,score\n" + b"1,0.9\n0,0.1\n" * 150
LONG_LINES = {
    "one huge line": (b",", 2**27, 2, "line 302: it is longer than 4 MB"),
    "many long lines": (b"1,0.9" + b"," * 2**21 + b"\n", 60, 0, ""),
    "a field at the far end": (b"1,0.9" + b"," * 2**21 + b"x\n", 1, 2, "line 302"),
    "quoted fields": (b'"",', 2**20, 2, "line 302: it has more than 10,000 fields"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("case", LONG_LINES)
def test_late_lines_of_commas_cost_little(case, file):
    late, times, status, words = LONG_LINES[case]
    path = file(gzip.compress(START + late * times, 1), "scores.csv.gz")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "at", path], capture_output=True, text=True
    )
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def test_objects_in_another_column_do_not_stop_the_reader_of_large_files(file, answer):
    path = file('y,score,more\n1,0.9,"{""a"": 1}"\n0,0.1,"{""a"": 2}"\n')
    matrix = answer("at", path, "--engine", "duckdb")["matrix"]
    assert matrix == {"tp": 1, "fp": 0, "fn": 0, "tn": 1}
