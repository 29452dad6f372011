"""A folder means its data files and their partition columns."""

import numpy as np
import polars as pl
import pytest

import cutline

ROWS = pl.DataFrame({"y": [1, 1, 0, 0], "score": [0.9, 0.3, 0.7, 0.1]})
ONCE = {"tp": 1, "fp": 1, "fn": 1, "tn": 1}
TWICE = dict.fromkeys(ONCE, 2)


@pytest.fixture
def write(tmp_path):
    def write(name, rows=ROWS):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        rows.write_csv(path) if ".csv" in name.lower() else rows.write_parquet(path)

    return write


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize("pattern", ["", "**/*"])
def test_what_is_no_data_is_passed_over(kind, pattern, answer, write, tmp_path):
    others = ["a.%s.bak", "_temporary/0/a.%s", ".ipynb_checkpoints/a.%s", "old.bak/a.%s", "a.%s~"]
    for name in ("a.%s", "sub/b.%s", *others):
        write(name % kind)
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / f"link.{kind}").symlink_to(tmp_path / f"a.{kind}")
    found = answer("at", tmp_path / pattern)
    assert found["matrix"] == TWICE
    assert any(note.startswith("Read 2 files") and "Passed over" in note for note in found["notes"])


def test_csv_beside_parquet_is_refused(command, write, tmp_path):
    write("a.csv")
    write("b.parquet")
    status, _, errors = command("at", tmp_path)
    assert (status, '"a.csv"' in errors, '"b.parquet"' in errors) == (2, True, True)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_column_is_one_in_any_case_and_may_not_be_missing(kind, answer, command, write, tmp_path):
    write(f"a.{kind}")
    write(f"b.{kind}", ROWS.select(Score="score", y="y"))
    assert answer("at", tmp_path)["matrix"] == TWICE
    write(f"c.{kind}", ROWS.select("y", guess="score"))
    status, _, errors = command("at", tmp_path, "--score", "score")
    assert (status, f'"score" is missing from "c.{kind}"' in errors) == (2, True)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_two_columns_may_differ_in_case_alone(kind, answer, write, tmp_path):
    write(f"a.{kind}", ROWS.select("y", Score=pl.col("y") * 0.9, score="score"))
    assert answer("at", tmp_path, "--score", "score")["matrix"] == ONCE
    assert answer("at", tmp_path, "--score", "Score", "--threshold", 0.5)["matrix"]["tp"] == 2


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_partitions_are_columns(kind, answer, write, tmp_path):
    rng = np.random.default_rng(0)
    for label, site in [(0, "a%20b"), (1, "a%20b"), (1, "__HIVE_DEFAULT_PARTITION__")]:
        scores = np.linspace(0, 0.6, 6000, endpoint=False) + 0.00005 + 0.3 * label
        rows = pl.DataFrame({"score": scores, "mobile": rng.random(6000) < scores})
        write(f"label={label}/site={site}/part-0.{kind}", rows)
    found = answer("at", tmp_path)
    assert found["matrix"] == {"tp": 8000, "fp": 1000, "fn": 4000, "tn": 5000}
    assert answer("at", tmp_path, "--where", "site=a b")["rows"] == 12_000
    by_site = answer("segments", tmp_path, "--by", "site")["segments"]
    assert [each["matrix"]["tp"] for each in by_site] == [4000, 4000]


@pytest.mark.parametrize(
    ("name", "log"),
    [("Delta", "_delta_log/00000.json"), ("Iceberg", "metadata/v1.metadata.json")],
)
@pytest.mark.parametrize("given", ["", "table", "table/data", "table/data/*.parquet"])
def test_a_table_with_a_log_is_refused_by_name(name, log, given, command, write, tmp_path):
    write("table/data/a.parquet")
    write(f"table/{log}")
    status, _, errors = command("at", tmp_path / given)
    assert (status, f"{name} table" in errors) == (2, True)


def test_files_of_float32_and_float64_add_up(write, tmp_path):
    write("a.parquet", ROWS.cast({"score": pl.Float32}))
    write("b.parquet")
    assert cutline.Lake(tmp_path).at(0.7).by_cell() == TWICE


def test_formatted_numbers_and_odd_names(both, file):
    lines = ['1,90%,"$1,200.50"', "1,30 %,1 000", "0,0.7,3", "0,10%,−2", "0,n/a,1"]
    path = file("\n".join(["y,.pred_1,amount", *lines]))
    for found in both("at", path, "--threshold", 0.7, "--fn-cost", "amount", "--tp-cost", "amount"):
        assert (found["matrix"], found["cost"]["total"]) == (ONCE, 2201.5)
