"""The SQL rule in engines that need a server or Java."""

import polars as pl
import psycopg
import pymysql
import pytest
from pyspark.errors import PySparkException

from cutline.decisions.code.sql import sql
from cutline.decisions.code.wording import NotOffered
from tests.decisions.cases import CASES
from tests.decisions.engines import in_database

ENGINES = {"postgres": "postgres", "mariadb": "mysql", "spark": "spark"}


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path):
    name, server = request.param, request.getfixturevalue(request.param)

    def run(frame, code):
        if name == "spark":
            frame.write_parquet(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet")
            server.read.parquet(str(path)).createOrReplaceTempView("t")
            return [label for (label,) in server.sql(f"SELECT {code} FROM t").collect()]
        with server.cursor() as cursor:
            return in_database(cursor, frame, code, quote="`" if name == "mariadb" else '"')

    def assert_labels(frame, code, expected):
        if name == "mariadb":  # which stores neither NaN nor infinity
            numbers = pl.col(pl.Float32, pl.Float64)
            frame = frame.with_columns(numbers.fill_nan(None))
            kept = ~frame.to_series().cast(pl.Float64, strict=False).is_infinite().fill_null(False)
            frame, expected = frame.filter(kept), pl.Series(expected).filter(kept).to_list()
        assert run(frame, code) == expected

    assert_labels.dialect = ENGINES[name]
    return assert_labels


@pytest.mark.parametrize("name", CASES)
def test_the_rule_in_the_engine_s_dialect(name, engine):
    case = CASES[name]
    code = sql(case.decision(), engine.dialect)
    for frame in case.frames:
        engine(frame, code, case.expected)


@pytest.mark.parametrize("name", CASES)
def test_with_no_dialect_the_rule_is_right_or_stops(name, engine):
    case = CASES[name]
    if name in ("column end\\", "classes x\\"):
        with pytest.raises(NotOffered, match="Choose a dialect"):
            sql(case.decision())
        return
    code = sql(case.decision())
    if "standard SQL" in code and engine.dialect != "postgres":
        with pytest.raises(
            (pymysql.ProgrammingError, PySparkException), match=r"VARCHAR|(?i:syntax)"
        ):
            engine(case.frame, code, case.expected)
        return
    for frame in case.frames:
        engine(frame, code, case.expected)


@pytest.mark.parametrize("engine", ["mariadb"], indirect=True)
def test_mariadb_gives_no_label_to_text_that_is_no_number(engine):
    code = sql(CASES["threshold that float32 rounds down"].decision(), "mariadb")
    frame = pl.DataFrame({"score": ["0.70", "1e-05", "", "NA", "14.4%", "0,8"]})
    engine(frame, code, ["fraud", "honest", None, None, None, None])


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
@pytest.mark.parametrize("dialect", [None, "postgres"])
def test_postgres_stops_on_a_column_that_is_not_there(dialect, engine):
    case = CASES["column model  score"]
    with pytest.raises(psycopg.errors.UndefinedColumn):
        engine(case.frame.rename({case.name: "other"}), sql(case.decision(), dialect), [])
