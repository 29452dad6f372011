"""What every engine must agree with the in-memory path on."""

import numpy as np
import polars as pl
import pytest

from cutline import Lake, Sweep
from cutline.data.lazy import buckets
from tests.slow_answers import cells

GOALS = [
    {"fn_cost": 20},
    {"fp_cost": 1e9},
    {"fn_cost": 20, "require": "flagged<=1000"},
    {"maximize": "f1"},
    {"maximize": "precision", "require": ["recall>=0.8"]},
    {"maximize": "specificity", "require": "recall>=0.9", "confidence": 0.95},
]
SHAPES = {
    "chances": lambda margins: 1 / (1 + np.exp(-margins)),
    "margins with infinities": lambda margins: np.where(
        np.abs(margins) > 4, margins * np.inf, margins
    ),
    "float32": lambda margins: margins.astype(np.float32),
    "ties": lambda margins: margins.round(1),
    "far from zero": lambda margins: 1e9 + margins,
    "piled near zero": lambda margins: np.exp(20 * margins - 150),
}


def scored_frame(shape, rows=300_000):
    """The rare class comes last, so the head of the data does not show it."""
    rng = np.random.default_rng(5)
    truth = np.arange(rows) >= 0.95 * rows
    labels = np.where(truth, "fraud", rng.choice(["ok", "OK "], rows))
    frame = pl.DataFrame({"label": labels, "score": SHAPES[shape](rng.normal(2.0 * truth))})
    gaps = pl.DataFrame({"label": ["ok", "ok", None], "score": [None, np.nan, 0.5]}, frame.schema)
    return pl.concat([frame, gaps]), truth, frame["score"].to_numpy()


def assert_agreement(source, truth, scores, lower=False, goals=GOALS):
    lake, sweep = Lake(source, positive="fraud", lower=lower), Sweep(truth, scores, lower=lower)
    assert abs(lake.roc_auc - sweep.roc_auc) <= lake.roc_auc_bound + 1e-12 < 0.002
    for threshold in (0.5, float(scores[-7]), None):
        assert cells(lake.at(threshold)) == cells(sweep.at(threshold))
    for goal in goals:
        found, expected = lake.best(**goal), sweep.best(**goal)
        assert (cells(found), found.threshold) == (cells(expected), expected.threshold), goal
    return lake


@pytest.fixture
def few_rows(monkeypatch):
    """A small file then stays in buckets, as a large one does."""
    monkeypatch.setattr(buckets, "FEW_ROWS", 2000)


def orders_frame(rows=20_000):
    """In order of time, with a country whose frauds are missed, and some gaps."""
    rng = np.random.default_rng(3)
    fraud = rng.random(rows) < 0.1
    country = rng.choice(["BR", "de", "DE ", "NA", "US", ""], rows)
    margins = rng.normal(2.0 * fraud * np.where(country == "BR", 0.4, 1) - 2)
    seconds = np.sort(rng.integers(0, 150 * 86_400, rows))
    frame = pl.DataFrame(
        {
            "order_id": [f"A-{n}" for n in range(rows)],
            "label": fraud.astype(int),
            "score": 1 / (1 + np.exp(-margins)),
            "amount": rng.lognormal(3, 1, rows).round(2),
            "margin": rng.normal(5, 10, rows).round(2),
            "w": rng.lognormal(size=rows) * (rng.random(rows) > 0.01),
            "repeats": rng.integers(1, 4, rows),
            "country": country,
            "age": rng.integers(18, 90, rows),
            "time": np.datetime64("2026-01-01", "ms") + seconds.astype("timedelta64[s]"),
            "part": rng.choice(["train", "valid", "test", "Test", ""], rows),
        }
    )
    gaps = {"score": 97, "label": 101, "w": 103, "age": 107}
    return frame.with_columns(
        pl.when(pl.int_range(rows) % every > 0).then(name) for name, every in gaps.items()
    )


@pytest.fixture(scope="session")
def orders(tmp_path_factory):
    """The same rows as Parquet and as CSV."""
    folder, frame = tmp_path_factory.mktemp("orders"), orders_frame()
    frame.write_parquet(folder / "orders.parquet")
    frame.write_csv(folder / "orders.csv")
    return folder / "orders.parquet"
