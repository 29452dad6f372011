"""Run a rule on the rows of a frame. No name or cell goes through the code that writes rules."""

import sqlite3
from contextlib import closing
from functools import cache

import duckdb
import polars as pl

from cutline.decisions.code.python import python

ROW = "row_number_"
_duckdb = cache(lambda: duckdb.connect(config={"threads": 1}))


def in_duckdb(frame, code):
    connection = _duckdb().register("t", frame.to_arrow())
    return [label for (label,) in connection.execute(f"SELECT {code} FROM t").fetchall()]


def in_sqlite(frame, code):
    with closing(sqlite3.connect(":memory:")) as connection:
        return in_database(connection.cursor(), frame, code, marker="?")


def in_database(cursor, frame, code, marker="%s", quote='"', double="DOUBLE PRECISION"):
    types = {pl.Float32: "FLOAT4", pl.Float64: double, pl.Boolean: "BOOLEAN", pl.Int64: "BIGINT"}
    frame = frame.with_row_index(ROW).cast({ROW: pl.Int64})
    columns = ", ".join(
        f"{quote}{name.replace(quote, 2 * quote)}{quote} {types.get(kind, 'TEXT')}"
        for name, kind in frame.schema.items()
    )
    cursor.execute("DROP TABLE IF EXISTS t")
    cursor.execute(f"CREATE TABLE t ({columns})")
    cursor.executemany(f"INSERT INTO t VALUES ({', '.join([marker] * frame.width)})", frame.rows())
    cursor.execute(f"SELECT {code} FROM t ORDER BY {ROW}")
    return [label for (label,) in cursor.fetchall()]


def in_python(frame, decision):
    exec(python(decision), scope := {})
    return [scope["decide"](row) for row in frame.iter_rows(named=True)]
