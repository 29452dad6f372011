"""On a real local Spark, which needs Java. `make test-spark` runs it, and `make test` does not."""

import pytest
from pyspark.sql import SparkSession

from tests.lake.agreement import assert_agreement, scored_frame


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.mark.parametrize("shape", ["margins with infinities", "float32"])
def test_spark_agrees_with_memory(shape, spark, tmp_path):
    frame, *rows = scored_frame(shape)
    frame.write_parquet(path := tmp_path / "scores.parquet")
    lake = assert_agreement(spark.read.parquet(str(path)), *rows)
    assert f"when score ≥ {lake.best(fn_cost=20).threshold}</h1>" in lake.report(fn_cost=20).html
    assert "<iframe" in lake.board()._repr_html_()
