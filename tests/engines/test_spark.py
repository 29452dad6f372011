"""Large data on a real local Spark."""

import pytest

from tests.lake.agreement import assert_agreement, scored_frame


@pytest.mark.parametrize("shape", ["margins with infinities", "float32"])
def test_spark_agrees_with_memory(shape, spark, tmp_path):
    frame, *rows = scored_frame(shape)
    frame.write_parquet(path := tmp_path / "scores.parquet")
    lake = assert_agreement(spark.read.parquet(str(path)), *rows)
    assert f"when score ≥ {lake.best(fn_cost=20).threshold}</h1>" in lake.report(fn_cost=20).html
    assert "<iframe" in lake.board()._repr_html_()
