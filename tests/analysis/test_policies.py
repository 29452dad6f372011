"""Each policy keeps its own score, and each scenario its own prices."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import cutline
from cutline.analyses.study import Study
from cutline.decisions.decision import Decision
from cutline.policy.policy import Policies, Policy, Scenario, Score
from cutline.policy.settings import Settings
from cutline.reading.source import Source
from cutline.views import reasons
from cutline.views.report import board_report
from tests.driving import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
ROWS = pl.read_csv(FRAUD)
IS_FRAUD, AMOUNT = (ROWS["outcome"] == "fraud").to_numpy(), ROWS["amount"].to_numpy()
NEW, OLD = ROWS["score_new"].to_numpy(), ROWS["score_old"].to_numpy()
FLAT, BY_AMOUNT = Settings(fp_cost="4", fn_cost="40"), Settings(fp_cost="4", fn_cost="amount")
OPTIONS = ("--score", "score_new", "--positive", "fraud", "--fp-cost", 4, "--fn-cost", "amount")


def slow_cost(flagged, miss=AMOUNT):
    return pytest.approx(4 * np.sum(flagged & ~IS_FRAUD) + np.sum(miss * (IS_FRAUD & ~flagged)))


@pytest.fixture(scope="module")
def data():
    return cutline.read(FRAUD, score="score_new", positive="fraud")


def asking(study, **changes):
    return replace(study, settings=replace(study.settings, **changes)).checked()


def test_the_rule_in_use_stays_on_its_score_under_ranking_by_loss(data):
    study = Study(data, BY_AMOUNT, policies=Policies(Policy((0.2,)), Policy((0.5,)))).checked()
    by_loss = asking(study, rank_by_loss=True)
    assert by_loss.in_use.cost == study.in_use.cost == slow_cost(NEW >= 0.5)
    saving = by_loss.advice.saving_against(by_loss.in_use)
    flagged = by_loss.advice.cut.threshold <= NEW * AMOUNT
    assert by_loss.in_use.cost - saving.value == slow_cost(flagged)
    assert saving.low < saving.value < saving.high
    assert asking(by_loss, rank_by_loss=False).policy.thresholds == (0.2,)


def test_the_command_takes_the_threshold_in_use_on_the_plain_score(answer, command):
    words = ("best", FRAUD, *OPTIONS, "--rank-by-loss", "--in-use", 0.5)
    assert answer(*words)["in_use"]["cost"] == slow_cost(NEW >= 0.5)
    assert "Against the cut in use (score_new ≥ 0.5)" in command(*words)[1]


def test_the_rule_in_use_may_be_another_models(data):
    in_use = Policy((0.3,), Score("score_old"))
    study = Study(data, BY_AMOUNT, policies=Policies(in_use=in_use)).checked()
    assert study.in_use.cost == slow_cost(OLD >= 0.3)


def test_a_scenario_keeps_its_prices_and_its_score_also_in_a_file(data):
    kept = Scenario("flat", Policy((0.1,)), FLAT)
    study = Study(data, FLAT, policies=Policies(scenarios=(kept,))).checked()
    for changes in ({"fn_cost": "amount"}, {"rank_by_loss": True}, {"review_cost": 1.5}):
        study = asking(study, **changes)
        saved = Decision.load(Source("d.json", Decision.of(study).to_bytes()))
        for each in (study, Study(data, saved.settings, policies=saved.policies).checked()):
            assert [found.cost for found in each.scenarios.values()] == [slow_cost(NEW >= 0.1, 40)]
    assert "4 and 40" in board_report(study).html


def test_format_1_had_its_threshold_in_use_on_what_it_cut(data):
    content = json.loads((ROOT / "tests" / "cli" / "decision_v1.json").read_bytes())
    content["settings"]["rank_by_loss"], content["in_use"] = True, "18"
    saved = Decision.load(Source("d.json", json.dumps(content).encode()))
    study = Study(data, saved.settings, policies=saved.policies).checked()
    assert study.in_use.cost == slow_cost(NEW * AMOUNT >= 18)


def test_a_report_leaves_out_sums_that_it_cannot_pool(data):
    kept = Scenario("by amount", Policy((0.1,)), BY_AMOUNT)
    report = board_report(Study(data, FLAT, policies=Policies(scenarios=(kept,))).checked())
    assert "“by amount”" in report.notes[0]
    assert "Scenarios</h2>" not in report.html


def test_a_policy_that_departs_from_the_question_is_told(data):
    study = Study(data, replace(BY_AMOUNT, require=("flagged<=100",))).checked()
    broken, other = reasons.departures(study)
    assert f"at most 100 rows flagged (it is {np.sum(NEW >= 0.5)})" in broken
    assert "not the recommended rule" in other
    assert reasons.departures(study.with_policies(current=study.recommended)) == []
    assert reasons.departures(Study(data)) == []


def test_with_a_review_band_the_record_has_one_recall(data):
    study = Study(data, replace(BY_AMOUNT, review_cost=1.5)).checked()
    recall = np.mean(NEW[IS_FRAUD] >= study.evaluation.widest.threshold)
    assert f"Value</th><td>{recall:.1%}" in board_report(study).html


def test_every_command_takes_the_same_question(answer, command, tmp_path):
    band = (FRAUD, *OPTIONS, "--review-cost", 1.5, "--split", "split")
    best = answer("best", *band, "--save", saved := tmp_path / "d.json")
    typed = ("--threshold", best["threshold"], "--review-threshold", best["review"]["threshold"])
    for words in ((*band, *typed), band, (FRAUD, "--decision", saved)):
        found = answer("at", *words)
        assert found["cost"]["total"] == best["cost"]["total"]
        assert found["development"]["review"] == best["development"]["review"]
    assert answer("at", *band, "--threshold", 0.99)["threshold"] == 0.99
    assert "needs --threshold" in command("at", *band, *typed[2:])[2]
    assert "breaks what you require" in command("at", FRAUD, *OPTIONS, "--require=recall>0.9")[1]


def test_python_takes_them_too(data):
    report = cutline.report(data, 0.9, review_threshold=0.2, in_use=0.5, review_cost=0.1)
    assert "review the rest when score_new ≥ 0.2" in report.html
    assert "Against the cut in use (0.5)" in report.html
