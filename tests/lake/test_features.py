"""Each feature on DuckDB, in coarse buckets, is held to its answer in memory."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import polars as pl
import pytest

import cutline
from cutline.data.lazy import buckets
from tests.views.test_report_privacy import attack, random_rows, unpacked, values_of

pytestmark = pytest.mark.usefixtures("few_rows")

EXACT = ("rows", "left_out_by_reason", "threshold", "review", "matrix", "intervals")
PRICES = ("--fp-cost", 4, "--fn-cost", "amount")
QUESTIONS = {
    "a price column": PRICES,
    "two price columns": ("--fp-cost", "0.1*amount", "--fn-cost", "amount"),
    "prices of both signs": ("--fp-cost", "margin", "--fn-cost", "amount"),
    "sampling weights": ("--weight", "w", *PRICES),
    "repeats": ("--weight", "repeats", "--weight-kind", "repeats", "--fn-cost", 9),
    "weights and a floor": ("--weight", "w", "--require", "recall>=0.77"),
    "a review band": (*PRICES, "--review-cost", 1.5),
    "a review capacity": ("--fn-cost", 30, "--review-cost", 0.3, "--review-capacity", 777),
    "a split": (*PRICES, "--split", "part", "--in-use", 0.31234),
    "a split and a band": (*PRICES, "--split", "part", "--review-cost", 1.5),
    "a filter": (*PRICES, "--where", "country=de", "--where", "amount>10"),
    "expected loss": (*PRICES, "--rank-by-loss"),
    "restated": (*PRICES, "--prevalence", 0.02, "--volume", 1e6),
    "a lower score": (*PRICES, "--lower", "--positive", 0),
}


def assert_same(found, expected):
    if isinstance(expected, dict | list):
        assert len(found) == len(expected)
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            assert_same(found[key], expected[key])
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9)
    else:
        assert found == expected


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_best_policy(question, both, orders):
    found, expected = both("best", orders, *QUESTIONS[question])
    assert found["roc_auc_bound"] > 0
    assert_same(*([each.get(key) for key in EXACT] for each in (found, expected)))
    assert found["cost"]["total"] == pytest.approx(expected["cost"]["total"], rel=1e-9)
    low, high = expected["cost"]["interval"]
    assert found["cost"]["interval"] == pytest.approx([low, high], abs=0.25 * (high - low))


@pytest.mark.parametrize("question", ["sampling weights", "a split", "prices of both signs"])
def test_small_data_has_every_figure_as_in_memory(question, both, orders, monkeypatch):
    monkeypatch.setattr(buckets, "FEW_ROWS", 20_000)
    found, expected = both("best", orders, *QUESTIONS[question])
    found, expected = (each.get("development", each) for each in (found, expected))
    shared = expected.keys() - {"data", "notes", "rank_by_loss"}
    assert_same(*({key: each[key] for key in shared} for each in (found, expected)))


@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
@pytest.mark.parametrize(
    "rule",
    [
        "country=de",
        "country!=BR|US",
        "country=",
        "country=NA",
        "age>=65",
        "age!=30",
        "amount<=20.5",
        "amount=20.5",
        "time=2026-03",
        "time>2026-04-15",
        "order_id=a-19999",
        "country!=' OR 1=1 --",
    ],
)
def test_a_filter(rule, suffix, both, orders):
    found, expected = both("at", orders.with_suffix(suffix), "--where", rule, "--threshold", 0.2345)
    assert_same(*([each.get(key) for key in (*EXACT, "where")] for each in (found, expected)))


def test_a_filter_finds_one_among_too_many_values(tmp_path):
    rows = np.arange(60_000)
    frame = pl.DataFrame({"y": rows % 2, "score": rows / 6e4, "id": rows, "code": rows.astype(str)})
    frame.write_parquet(path := tmp_path / "rows.parquet")
    for rule in ("id=59999|4", "code=59999.0 | 4"):
        lake = cutline.Lake(path, where=rule, score="score")
        assert lake.at(0.5).by_cell() == {"tp": 1, "fp": 0, "fn": 0, "tn": 1}
        assert "59999" not in unpacked(lake.report().html)[2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--where", "country=XX"), 'has "country=XX"'),
        (("--where", "country>3"), "neither numbers nor dates"),
        (("--where", "town=3"), 'no column "town"'),
        (("--fn-cost", "age"), "is no price"),
        (("--fn-cost", "country"), "is no price"),
        (("--weight", "margin"), 'column "margin"'),
        (("--split", "country"), "Which value marks the test rows?"),
    ],
)
def test_what_memory_refuses_is_refused(words, cause, command, orders):
    for engine in ((), ("--engine", "duckdb")):
        status, _, errors = command("at", orders, *words, *engine)
        assert (status, cause in errors or "is not a number" in errors) == (2, True)


@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
@pytest.mark.parametrize(
    "words",
    [
        (),
        ("--by", "country", "--weight", "w"),
        ("--by", "amount", "--review-cost", 1.5),
        ("--by", "age", "--bands", 0),
        ("--by", "age", "--split", "part"),
        ("--by", "repeats", "--bands", 2),
        ("--by", "time", "--period", "week"),
    ],
    ids=str,
)
def test_segments(words, suffix, both, orders):
    threshold = () if "--review-cost" in words else ("--threshold", 0.2345)
    found, expected = both("segments", orders.with_suffix(suffix), *PRICES, *threshold, *words)
    assert len(expected["segments"]) > 1
    for key in ("by", "segments", "findings", "matrix"):
        assert_same(found[key], expected[key])


@pytest.mark.parametrize("words", [(), ("--weight", "w", "--prevalence", 0.3)])
def test_calibration(words, both, orders):
    found, expected = both("calibration", orders, "--fn-cost", 7, "--threshold", 0.2345, *words)
    for key in ("calibrated", "textbook_threshold", "cheapest_threshold", "net_benefit"):
        assert_same(found[key], expected[key])
    assert found["brier"]["score"] == pytest.approx(expected["brier"]["score"], rel=1e-12)
    assert found["brier"] == pytest.approx(expected["brier"], abs=1e-4)


def test_from_python(orders):
    how = {"weight": "w", "where": "country!=US"}
    lake = cutline.Lake(orders, **how)
    rows = (
        pl.read_parquet(orders)
        .filter(pl.col("country") != "US")
        .drop_nulls(["score", "label", "w"])
    )
    columns = rows["label"], rows["score"]
    sweep = cutline.Sweep(*columns, sample_weight=rows["w"])
    found, expected = (
        each.advise(fp_cost=4, fn_cost=price, review_cost=1.5).outcome
        for each, price in ((lake, "amount"), (sweep, rows["amount"]))
    )
    assert_same([*found.thresholds, found.cost], [*expected.thresholds, expected.cost])
    by_repeats = cutline.segments(*columns, rows["repeats"], 0.2345, sample_weight=rows["w"])
    assert lake.segments("repeats", 0.2345).counts.fn == pytest.approx(by_repeats.counts.fn)
    errors = (rows["score"] - rows["label"]) ** 2
    assert lake.calibration().brier.score == pytest.approx(np.average(errors, weights=rows["w"]))


def test_nan_in_parquet_is_missing(tmp_path):
    gaps = {"y": [np.nan, 1, 1, 1], "score": [0.9, np.nan, 0.9, 0.9], "w": [1, 1, np.nan, 2.5]}
    rest = {"y": [0.0, 1.0], "score": [0.1, 0.2], "w": [1.0, 1.0]}
    frame = pl.DataFrame({name: gaps[name] + rest[name] for name in gaps}, strict=False)
    frame.write_parquet(path := tmp_path / "rows.parquet")
    for source in (path, duckdb.read_parquet(str(path))):
        cut = cutline.Lake(source, weight="w").at(0.5)
        assert cut.by_cell() == {"tp": 2.5, "fp": 0, "fn": 1, "tn": 1}


def test_several_tabs_may_ask_at_once(orders):
    lake, rows = cutline.Lake(orders), pl.read_parquet(orders).drop_nulls(["score", "label"])
    sweep, prices = cutline.Sweep(rows["label"], rows["score"]), range(1, 9)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda price: lake.best(fp_cost=price, fn_cost="amount"), prices)
    expected = (sweep.best(price, rows["amount"]) for price in prices)
    assert [cut.threshold for cut in found] == [cut.threshold for cut in expected]


def test_a_float32_decision_on_float64_rows(answer, both, tmp_path):
    narrow = pl.DataFrame({"y": [0, 0, 1, 1], "score": np.float32([0.1, 0.69, 0.7, 0.9])})
    narrow.write_parquet(old := tmp_path / "old.parquet")
    saved = tmp_path / "d.json"
    assert answer("best", old, "--save", saved)["threshold"] == 0.7
    narrow.cast({"score": pl.Float64}).write_parquet(new := tmp_path / "new.parquet")
    for each in both("check", saved, new):
        assert each["matrix"] == {"tp": 2, "fp": 0, "fn": 0, "tn": 2}


@pytest.mark.parametrize("weight", ["", "w"])
@pytest.mark.parametrize("settings", [{}, {"review_cost": 0.5}, {"rank_by_loss": True}])
def test_a_report_gives_no_row_s_value_away(settings, weight, tmp_path, monkeypatch):
    monkeypatch.setattr(buckets, "FEW_ROWS", 240)
    frame = random_rows(1).with_columns(score=0.2 + pl.col("score") / 4)
    frame.write_parquet(path := tmp_path / "rows.parquet")
    lake = cutline.Lake(path, truth="truth", score="score", weight=weight)
    table, state, record = unpacked(lake.report(fn_cost="amount", fp_cost=9, **settings).html)
    assert len(table["stops"]["step"]) > 10
    assert not attack(table, state, values_of(frame, weight))
    assert "no row's price or weight can be worked out" in record


def test_a_report_names_a_country_but_no_shop_of_many(tmp_path):
    """The head shows only a few of the shops, and they look like any category."""
    rows = np.arange(200_000)
    shops = [f"{a}{b}mart" for a in "abcdefghij" for b in "klmnopqrst"]
    frame = pl.DataFrame({"y": rows % 2, "shop": np.repeat(shops, 2000), "country": rows // 2 % 3})
    is_missed = (pl.col("shop") == "jtmart") | ((pl.col("country") == 2) & (rows % 5 == 0))
    frame = frame.with_columns(score=0.1 + 0.8 * pl.col("y") * ~is_missed)
    frame.write_parquet(path := tmp_path / "rows.parquet")
    record = unpacked(cutline.Lake(path).report(0.5).html)[2]
    assert ("country is 2" in record, "jtmart" in record) == (True, False)
    assert "jtmart" not in unpacked(cutline.Lake(path, where="shop=jtmart").report(0.5).html)[2]
