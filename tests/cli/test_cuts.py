from pathlib import Path

import numpy as np
import polars as pl
import pytest

from cutline import METRICS

DATA = Path(__file__).parents[2] / "data"
BOTTLES = (DATA / "bottles.csv", "--positive", "cracked")
FRAUD = (DATA / "fraud.csv", "--score", "score_new", "--positive", "fraud")
ANALYST = (*FRAUD, "--fp-cost", 4, "--fn-cost", "amount", "--require", "flagged<=1000")
SMALL = "y,score\n1,0.9\n0,0.6\n1,0.4\n0,0.1\n0,0.2\n"


def fraud_cost(frame, flagged):
    fraud = frame["outcome"] == "fraud"
    return 4 * (flagged & ~fraud).sum() + frame["amount"].filter(~flagged & fraud).sum()


def test_the_bottles(answer):
    found = answer("at", *BOTTLES, "--threshold", 0.5, "--fp-cost", 0.3, "--fn-cost", 40)
    assert found["matrix"] == {"tp": 168, "fp": 384, "fn": 72, "tn": 11_376}
    assert (found["rows"], found["left_out"], found["rule"]) == (12_000, 0, ">=")
    assert found["cost"]["total"] == pytest.approx(384 * 0.3 + 72 * 40)
    assert list(found["metrics"]) == list(found["intervals"]) == list(METRICS)
    assert "No more accurate than always saying “fine”." in found["notes"]


def test_the_text_says_what_the_cut_does_and_how_it_differs(command):
    _, text, _ = command("at", *BOTTLES, "--threshold", 0.7, "--in-use", 0.5, "--fp-cost", 0.3)
    assert "Call it cracked when score ≥ 0.7." in text
    assert "288 fewer false alarms, 41 more misses" in text
    assert "96 × 0.3 + 113 × 1 = 141.80" in text


def test_undefined_is_null_or_a_dash_with_the_reason(answer, command, file):
    words = ("at", file(SMALL), "--threshold", "none")
    found = answer(*words)
    assert (found["threshold"], found["metrics"]["precision"]) == (None, None)
    assert "undefined: nothing is flagged" in command(*words)[1]


@pytest.mark.parametrize(("typed", "flagged"), [("-1e-5", 3), ("-inf", 4), ("inf", 1), ("0", 2)])
def test_odd_thresholds(typed, flagged, answer, file):
    path = file("y,score\n1,inf\n0,0\n1,-0.000001\n1,-inf\n")
    assert answer("at", path, "--threshold", typed)["metrics"]["flagged"] == flagged


def test_scores_that_point_the_other_way_get_a_hint(answer, file):
    found = answer("at", file(SMALL), "--lower")
    assert found["roc_auc"] == pytest.approx(1 / 6)
    assert any("under 0.5" in note for note in found["notes"])


def test_the_fraud_analysts_question(answer, command):
    frame = pl.read_csv(DATA / "fraud.csv")
    scores = frame["score_new"]
    allowed = [t for t in scores.top_k(1000).unique() if (scores >= t).sum() <= 1000]
    found = answer("best", *ANALYST, "--in-use", 0.5)
    assert found["cost"]["total"] == pytest.approx(
        min(fraud_cost(frame, scores >= t) for t in allowed)
    )
    saving = fraud_cost(frame, scores >= 0.5) - found["cost"]["total"]
    assert found["saving"]["value"] == pytest.approx(saving)
    assert 0 < found["saving"]["interval"][0] < saving < found["saving"]["interval"][1]
    assert f"saves {saving:,.0f} (95% interval" in command("best", *ANALYST, "--in-use", 0.5)[1]

    by_loss = answer("best", *ANALYST, "--rank-by-loss")
    flagged = scores * frame["amount"] >= by_loss["threshold"]
    assert by_loss["cost"]["total"] == pytest.approx(fraud_cost(frame, flagged))
    offered = found["rank_by_loss"]["saving"]["value"]
    assert offered == pytest.approx(found["cost"]["total"] - by_loss["cost"]["total"])
    assert offered > 0


def test_a_split_column_and_a_test_file_choose_on_one_part_and_report_on_the_other(
    answer, command, file
):
    parts = pl.read_csv(DATA / "fraud.csv").partition_by("split", as_dict=True)
    first, second = (file(parts[name,].write_csv(), name) for name in ("development", "test"))
    chosen = answer("best", first, *ANALYST[1:])
    judged = answer("at", second, *ANALYST[1:-2], "--threshold", chosen["threshold"])
    for found in (
        answer("best", *ANALYST, "--split", "split"),
        answer("best", first, *ANALYST[1:], "--test-file", second),
    ):
        assert (found["threshold"], found["matrix"]) == (chosen["threshold"], judged["matrix"])
        assert found["development"]["matrix"] == chosen["matrix"]
        assert "final test rows" in found["data"]
    assert (
        "Chosen on fraud.csv (development rows)" in command("best", *ANALYST, "--split", "split")[1]
    )


def test_training_rows_have_no_say_where_there_are_validation_rows(answer, file):
    rows = "1,0.2,train\n1,0.9,valid\n0,0.5,valid\n1,0.8,test\n0,0.1,test\n"
    found = answer("best", file("y,score,set\n" + rows), "--split", "set", "--fn-cost", 9)
    assert (found["threshold"], found["development"]["rows"], found["left_out"]) == (0.9, 2, 1)


def test_gains_and_restating(answer, file):
    path = file("y,score,order value\n1,0.9,100\n0,0.6,\n1,0.4,50\n0,0.1,\n")
    gain = answer("at", path, "--tp-cost", "-order value", "--fn-cost", "0.1*order value")
    assert gain["cost"]["total"] == -100 + 5 + 1
    restated = answer("at", path, "--prevalence", 0.01, "--volume", 50_000)
    assert list(restated["matrix"].values()) == pytest.approx([250, 24_750, 250, 24_750])
    assert restated["intervals"]["recall"] == pytest.approx(gain["intervals"]["recall"])


def test_a_review_band(answer, command):
    words = ("best", *BOTTLES, "--fp-cost", 5, "--fn-cost", 40, "--review-cost", 1)
    found = answer(*words, "--review-capacity", 300)
    frame = pl.read_csv(BOTTLES[0])
    act, down_to = (
        frame["score"].to_numpy() >= each["threshold"] for each in (found, found["review"])
    )
    cracked = (frame["condition"] == "cracked").to_numpy()
    assert 0 < found["review"]["reviewed"] == np.sum(down_to & ~act) <= 300
    cost = 5 * np.sum(act & ~cracked) + 40 * np.sum(~down_to & cracked) + np.sum(down_to & ~act)
    assert found["cost"]["total"] == cost < found["cheapest"]["cost"]
    assert "reviewed" in command(*words)[1]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["best", "--require", "recall>=1", "--require", "flagged<=2"], 1, "Nearest is"),
        (["best", "--require", "recall>=0.95", "--confidence", 0.95], 1, "59"),
        (["best", "--maximize", "luck"], 2, "Choose from"),
        (["best", "--review-cost", 1, "--maximize", "f1"], 2, "review band"),
        (["best", "--rank-by-loss"], 2, "from a column"),
        (["at", "--threshold", "high"], 2, '"high" is not a number'),
        (["at", "--fn-cost", "amount"], 2, 'no column "amount"'),
        (["at", "--fn-cost", "1,200"], 2, "could be 1200 or 1.2"),
        (["at", "--positive", "yes"], 2, "--positive"),
        (["open", "--threshold", "high"], 2, "not a number"),
    ],
)
def test_exit_status_and_message(words, status, message, command, file):
    found = command(words[0], file(SMALL), *words[1:])
    assert found[:2] == (status, "")
    assert message in found[2]


def test_control_codes_in_a_file_do_not_reach_the_terminal(command, file):
    path = file("y,score\n\x1b[2Jbad,0.9\nok,0.1\n")
    assert "\x1b" not in command("at", path, "--positive", "ok")[1] + command("at", path)[2]


@pytest.mark.parametrize("options", [("--weight", "big"), ("--fn-cost", "big")])
def test_a_weight_or_a_price_that_would_overflow_is_refused(options, command, file):
    status, _, errors = command(
        "best", file("y,score,big\n1,0.5,1e200\n1,0.5,2\n0,0.1,1\n"), *options
    )
    assert (status, "line 2" in errors) == (2, True)
