"""Once its columns are in use, no question about the data sorts or reads the rows again."""

import numpy as np
import polars as pl
import pytest

import cutline
from cutline.analyses import rows
from cutline.analyses.comparison import Comparison
from cutline.analyses.study import Study
from cutline.counts import census, cumulative
from cutline.data import cells
from cutline.data import dataset as scored
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.views import answers, compare_findings
from cutline.views.report import board_report

PASSES_OVER_ALL_ROWS = [
    (cumulative, "ranking"),
    (cumulative, "sort_with_labels"),
    (cumulative, "running_sums"),
    (cumulative, "hull_corners"),
    (rows, "ranking"),
    (census.Kinds, "__init__"),
    (census.Census, "__init__"),
    (scored, "read_numbers"),
    (cells, "read_classes"),
]


def visit_every_page(data, threshold, **settings):
    question = Settings(**{"fn_cost": "amount"} | settings)
    study = Study(data, question, policies=Policies(Policy.typed(threshold)))
    outcome = study.evaluation
    cuts = Comparison.of(study, ["score_b"]).at(study.policy.thresholds)
    return [
        board_report(study),
        answers.best_answer(study),
        study.calibration.misfit,
        compare_findings.answer(cuts),
        rows.costliest(data, outcome, "fn", study.costs.prices.fn.column),
    ]


@pytest.mark.parametrize("weight", ["", "w"])
def test_new_settings_sort_and_read_nothing(weight, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    names = ["score", "score_b", "amount", "w"]
    frame = pl.DataFrame(rng.random((20_000, 4)), names).with_columns(
        site=rng.integers(0, 3, 20_000)
    )
    frame.with_columns(y=frame["score"] > rng.random(20_000)).write_parquet(
        path := tmp_path / "rows"
    )
    data = cutline.read(path, score="score", weight=weight)
    visit_every_page(data, "0.5", require=("recall>=0.5",), confidence=0.8)

    for owner, name in PASSES_OVER_ALL_ROWS:
        monkeypatch.setattr(
            owner, name, lambda *_, name=name, **__: pytest.fail(f"{name} ran again")
        )
    for settings in (
        {"fp_cost": "3", "fn_cost": "7*amount"},
        {"maximize": "f1", "require": ("recall>=0.9",), "confidence": 0.9},
        {"review_cost": 0.1, "review_capacity": 500},
        {"prevalence": 0.1, "volume": 500},
    ):
        assert len(visit_every_page(data, "0.31234", **settings)[-1]) > 0
