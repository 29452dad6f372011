"""Options in combination: over a decision, with a band, and on a folder."""

import json

import numpy as np
import polars as pl
import pytest

from cutline.cli.main import main

RNG = np.random.default_rng(3)
OLD = RNG.beta(1, 4, 2000).round(4)
TRUTH = RNG.random(2000) < OLD
ROWS = pl.DataFrame(
    {
        "label": TRUTH.astype(int),
        "old": OLD,
        "new": np.clip(OLD + 0.2 * TRUTH, 0, 1).round(4),
        "safe": (1 - OLD).round(4),
        "amount": RNG.lognormal(3, 1, 2000).round(2),
        "split": np.where(np.arange(2000) % 3, "dev", "test"),
    }
)


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.write_csv("rows.csv")


def decide(answer, *options):
    return answer("best", "rows.csv", "--save", "d.json", *options)


def flagged(found):
    return found["matrix"]["tp"] + found["matrix"]["fp"]


def test_the_rule_in_use_stays_on_its_model(answer):
    decide(answer, "--score", "old", "--fn-cost", 5, "--in-use", 0.3)
    found = answer("best", "rows.csv", "--decision", "d.json", "--score", "new")
    assert flagged(found["in_use"]) == (OLD >= 0.3).sum()


def test_the_cuts_follow_their_score_to_another_header(answer):
    saved = decide(answer, "--score", "old", "--fn-cost", 5, "--in-use", 0.3)
    ROWS.rename({"old": "renamed"}).write_csv("rows.csv")
    found = answer("at", "rows.csv", "--decision", "d.json", "--score", "renamed")
    assert found["matrix"] == saved["matrix"]
    assert flagged(found["in_use"]) == (OLD >= 0.3).sum()


def test_another_model_takes_neither_direction_nor_threshold(answer):
    decide(answer, "--score", "safe", "--lower", "--fn-cost", 5)
    found = answer("at", "rows.csv", "--decision", "d.json", "--score", "old")
    assert flagged(found) == (OLD >= 0.5).sum()


def test_a_cut_on_chances_is_not_put_on_expected_loss(answer):
    decide(answer, "--score", "old", "--fn-cost", "amount")
    by_loss = ["--score", "old", "--fn-cost", "amount", "--rank-by-loss"]
    found = answer("at", "rows.csv", "--decision", "d.json", *by_loss)
    assert found["matrix"] == answer("at", "rows.csv", *by_loss)["matrix"]


def test_calibration_is_of_the_chances_whatever_the_ranking(answer):
    plain = ["calibration", "rows.csv", "--score", "old", "--fn-cost", "amount"]
    assert answer(*plain, "--rank-by-loss") == answer(*plain)


def test_a_decision_with_a_split_holds_on_its_own_data(answer):
    decide(answer, "--score=old", "--fn-cost=9", "--require=flagged<=200", "--split=split")
    assert answer("check", "d.json", "rows.csv")["passed"]


@pytest.mark.parametrize("name", ["", "rows.csv", "*.csv"])
def test_the_folders_above_the_data_stay_out_of_what_is_sent(tmp_path, name):
    (folder := tmp_path / "client" / "scores").mkdir(parents=True)
    ROWS.write_csv(folder / "rows.csv")
    data = [str(folder / name), "--engine", "duckdb", "--score", "old"]
    assert main(["best", *data, "--save", "d.json"]) == 0
    saved = (tmp_path / "d.json").read_text()
    assert json.loads(saved)["data"]["name"] == (name or "scores")
    assert "client" not in saved


def test_compare_says_when_a_band_goes_over_capacity(capsys):
    band = ["--review-cost=0.1", "--threshold=0.6", "--review-threshold=0.3"]
    for capacity, is_said in ((5, True), (2000, False)):
        models = ["rows.csv", "--score=old", "--score=new", f"--review-capacity={capacity}"]
        assert main(["compare", *models, *band]) == 0
        assert ("would go over the capacity" in capsys.readouterr().out) == is_said


def test_a_bands_metrics_say_that_they_are_before_review(capsys):
    for band in ([], ["--review-cost=0.1"]):
        assert main(["best", "rows.csv", "--score=old", *band]) == 0
        assert ("Metric, before review" in capsys.readouterr().out) == bool(band)
