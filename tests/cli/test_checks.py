from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pytest

from data.make_samples import fraud
from tests.driving import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
NEW = ("--positive", "fraud", "--score", "score_new", "--threshold", 0.2)
PLANTED = {("country", "BR", "miss_rate"), ("date", "2026-05", "false_alarm_rate")}


def named(findings):
    return {(each["by"], each["segment"], each["metric"]) for each in findings}


def test_both_planted_faults_are_named_unasked(answer, command):
    assert named(answer("segments", FRAUD, *NEW)["findings"]) == PLANTED
    found = answer("compare", FRAUD, *NEW, "--score", "score_old")
    assert named(found["weak_spots"]) == PLANTED
    assert found["finding"].startswith("score_new is better than score_old")
    assert found["delong"]["z"] > 0
    assert "BR ▲" in command("segments", FRAUD, *NEW, "--by", "country")[1]
    assert "Where country is BR" in command("compare", FRAUD, *NEW, "--score", "score_old")[1]


def test_the_same_file_without_them_is_quiet(answer, file):
    sound = file(fraud(with_faults=False).write_csv())
    assert answer("segments", sound, *NEW)["findings"] == []
    assert answer("compare", sound, *NEW, "--score", "score_old")["weak_spots"] == []
    assert answer("calibration", sound, *NEW)["calibrated"]


def test_models_are_compared_on_the_rows_that_both_score(answer, file):
    path = file("y,a,b\n1,0.9,7\n1,0.4,\n0,0.5,3\n0,0.1,4\n1,0.8,2\n")
    found = answer("compare", path, "--score", "a", "--score", "b")
    assert (found["rows"], found["left_out"]) == (4, 1)
    assert found["finding"] == "No clear difference between a and b."


DAYS = [date(2026, 1, 25) + timedelta(4 * n) for n in range(6)]
SPELLINGS = [
    "%Y-%m-%d",
    "%d.%m.%Y",
    "%m/%d/%y",
    "%d %b %Y",
    "%B %d %Y",
    "%Y%m%d",
    "%Y-%m-%dT23:30:00-05:00",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_as_they_are_written(spelling, answer, file):
    rows = "".join(f"{n % 2},0.{n + 1},{day:{spelling}}\n" for n, day in enumerate(DAYS))
    path = file("y,score,date\n" + rows + "1,0.5,\n")
    found = answer("segments", path, "--by", "date", "--period", "month")["segments"]
    sizes = {each["name"]: sum(each["matrix"].values()) for each in found}
    assert sizes == {"2026-01": 2, "2026-02": 4, "(no value)": 1}


def test_a_date_that_could_be_either_is_asked_about(answer, command, file):
    path = file("y,score,date\n1,0.9,01/01/2026\n0,0.1,01/02/2026\n")
    for words in (["--by", "date"], []):
        status, _, errors = command("segments", path, *words)
        assert (status, "line 3" in errors, "--date-order" in errors) == (2, True, True)
    found = answer("segments", path, "--by", "date", "--period", "day", "--date-order", "day-first")
    assert [each["name"] for each in found["segments"]] == ["2026-01-01", "2026-02-01"]


def test_bands_hold_the_rows_that_their_names_say(answer, file):
    path = file("y,score,age\n" + "".join(f"{n % 2},0.5,{n}\n" for n in range(100)))
    found = answer("segments", path, "--by", "age", "--bands", 4)["segments"]
    edges = [0, *(int(each["name"].split()[0]) for each in found[1:]), 100]
    assert [sum(each["matrix"].values()) for each in found] == [b - a for a, b in pairwise(edges)]
    assert found[0]["name"] == f"under {edges[1]}"


def test_a_weak_spot_gives_both_models_true_rates(answer):
    found = answer("compare", FRAUD, *NEW, "--score", "score_old")
    spot = next(each for each in found["weak_spots"] if each["segment"] == "BR")
    old = (
        "--positive",
        "fraud",
        "--score",
        "score_old",
        "--threshold",
        found["models"][1]["threshold"],
    )
    for rate, options in ((spot["value"], NEW), (spot["reference"], old)):
        brazil = answer("segments", FRAUD, *options, "--by", "country")["segments"][0]
        assert rate == pytest.approx(brazil["metrics"]["miss_rate"])


def test_another_models_score_is_no_segment(answer, file):
    frame = fraud(with_faults=False).rename({"score_old": "forest"})
    assert answer("segments", file(frame.write_csv()), *NEW)["findings"] == []


def test_an_age_that_drives_the_score_is_a_segment_and_no_rival_model(answer, file):
    rng = np.random.default_rng(0)
    ages, truth = rng.uniform(20, 90, 2000), rng.integers(0, 2, 2000)
    rows = "".join(f"{y},{age / 100},{age}\n" for y, age in zip(truth, ages, strict=True))
    assert answer("segments", file("y,score,age\n" + rows))["by"] == "age"
