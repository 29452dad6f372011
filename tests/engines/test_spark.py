"""Large data on a real local Spark."""

import numpy as np
import polars as pl
import pytest

from cutline import InputError, Lake, Sweep, read
from tests.lake.agreement import assert_agreement, few_rows, orders, scored_frame  # noqa: F401
from tests.slow_answers import cells


@pytest.mark.parametrize("shape", ["margins with infinities", "float32"])
def test_spark_agrees_with_memory(shape, spark, tmp_path):
    frame, *rows = scored_frame(shape)
    frame.write_parquet(path := tmp_path / "scores.parquet")
    lake = assert_agreement(spark.read.parquet(str(path)), *rows)
    assert f"when score ≥ {lake.best(fn_cost=20).threshold}</h1>" in lake.report(fn_cost=20).html
    assert "<iframe" in lake.board()._repr_html_()


@pytest.mark.usefixtures("few_rows")
def test_every_feature_is_as_in_memory(spark, orders, answer):  # noqa: F811
    rules = ["country!=US|XX", "amount>2", "time>=2026-02"]
    lake = Lake(spark.read.parquet(str(orders)), weight="w", where=rules)
    words = [orders, "--weight", "w", *(word for rule in rules for word in ("--where", rule))]
    prices, priced = {"fp_cost": 4, "fn_cost": "amount"}, ["--fp-cost", 4, "--fn-cost", "amount"]

    found = lake.advise(**prices, review_cost=1.5, split="part")
    expected = answer("best", *words, *priced, "--review-cost", 1.5, "--split", "part")[
        "development"
    ]
    assert found.outcome.thresholds == (expected["threshold"], expected["review"]["threshold"])
    assert found.outcome.cost == pytest.approx(expected["cost"]["total"])
    assert found.held_out.cost == pytest.approx(expected["held_out"]["cost"], rel=0.05)

    for by in ("country", "age", "time"):
        found = lake.segments(by, 0.2345, **prices)
        expected = answer("segments", *words, *priced, "--by", by, "--threshold", 0.2345)[
            "segments"
        ]
        assert found.counts.fn == pytest.approx([each["matrix"]["fn"] for each in expected])
        assert found.cost == pytest.approx([each["cost"]["total"] for each in expected])
    expected = answer("calibration", *words)["brier"]["score"]
    assert lake.calibration().brier.score == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("ansi", ["true", "false"])
def test_odd_names_and_formatted_numbers(ansi, spark, file):
    text = "y,.pred_1,Score,score\n1,90%,0.9,0.1\n1,30 %,0.9,0.1\n0,0.7,0.1,0.1\n0,n/a,0.1,0.9\n"
    usual = spark.conf.get("spark.sql.ansi.enabled")
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    try:
        lines = [line.split(",") for line in text.splitlines()]
        frame = spark.read.csv(str(file(text.partition("\n")[2]))).toDF(*lines[0])
        for score in lines[0][1:]:
            expected = read(file(text, "named.csv"), score=score).sweep.at(0.7)
            assert cells(Lake(frame, score=score).at(0.7)) == cells(expected)
        with pytest.raises(InputError, match='"1d" is not'):
            Lake(spark.read.csv(str(file("y,score\n1,0.9\n0,0.2\n0,1d\n", "d.csv")), header=True))
    finally:
        spark.conf.set("spark.sql.ansi.enabled", usual)


def test_a_folder_by_label_and_one_of_two_widths(spark, tmp_path):
    rng = np.random.default_rng(0)
    scores = rng.random(24_000)
    rows = pl.DataFrame({"score": scores, "label": (rng.random(24_000) < scores).astype(int)})
    for (label,), part in rows.with_columns(mobile=rng.random(24_000) < scores).group_by("label"):
        (folder := tmp_path / "parts" / f"label={label}").mkdir(parents=True)
        part.drop("label").write_parquet(folder / "a.parquet")
    found = Lake(spark.read.parquet(str(tmp_path / "parts"))).at(0.5)
    assert cells(found) == cells(Sweep(rows["label"], scores).at(0.5))

    (mixed := tmp_path / "mixed").mkdir()
    rows.write_parquet(mixed / "a.parquet")
    rows.cast({"score": pl.Float32}).write_parquet(mixed / "b.parquet")
    with pytest.raises(InputError, match=r'float32 in "b\.parquet"'):
        Lake(spark.read.parquet(str(mixed)))
