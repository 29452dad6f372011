"""Which rows are counted: filters, joins, and doubts about the result."""

import json

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import Doubt, InputError
from tests.driving import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
NEW = ("--score", "score_new", "--positive", "fraud")
TRUTH = [1, 0, 1, 0, 1, 0, 0, 1, 0, 0, 1, 0]
SCORES = [0.93, 0.12, 0.71, 0.64, 0.42, 0.08, 0.31, 0.86, 0.22, 0.47, 0.58, 0.17]
MATRIX = {"tp": 4, "fp": 1, "fn": 1, "tn": 6}


def csv(**columns):
    return pl.DataFrame(columns).write_csv()


def notes(found):
    return " ".join(found["notes"])


FILTERS = {
    ("country=br ",): pl.col("country") == "BR",
    ("Country == 'BR'", "amount>=100,5"): (pl.col("country") == "BR") & (pl.col("amount") >= 100.5),
    ("country=BR|DE",): pl.col("country").is_in(["BR", "DE"]),
    ("country!=BR",): pl.col("country") != "BR",
    ("date>=2026-04-01",): pl.col("date") >= "2026-04-01",
    ("date<15 March 2026",): pl.col("date") < "2026-03-15",
    ("date=2026-02",): pl.col("date").str.starts_with("2026-02"),
    ("date<=2026-02",): pl.col("date") < "2026-03",
    ("score_old<1%",): pl.col("score_old") < 0.01,
}


@pytest.mark.parametrize("rules", FILTERS)
def test_a_filter_keeps_the_rows_that_polars_keeps(rules):
    wanted = pl.read_csv(FRAUD).filter(FILTERS[rules])
    found = cutline.read(FRAUD, score="score_new", positive="fraud", where=rules)
    assert found.scores.tolist() == wanted["score_new"].to_list()
    assert found.rows_left_out == 40_000 - len(wanted)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("country", "Write a column, a sign and a value"),
        ("land=BR", 'no column "land"'),
        ("country=XX", "No row of fraud.csv has"),
        ("country=BR' OR 1=1 --", "No row of fraud.csv has"),
        ("country>BR", "neither numbers nor dates"),
        ("amount>lots", "not a number"),
        ("date>01/02/2026", "not clear"),
        ("date>2026-02-01 12:00", "leave the time out"),
    ],
)
def test_a_filter_that_cannot_be_used_says_why(rule, words, command):
    status, _, errors = command("at", FRAUD, *NEW, "--where", rule)
    assert (status, words in errors) == (2, True)


def test_a_filter_takes_away_a_label_and_bad_cells_before_the_reading(answer, file):
    path = file(csv(target=[*TRUTH, -1, -1], preds=[*map(str, SCORES), "skipped", "0.9"]))
    found = answer("at", path, "--where", "target!=-1")
    assert (found["matrix"], found["left_out"]) == (MATRIX, 2)
    assert found["data"] == "scores.csv where target!=-1"


def test_a_filter_on_a_column_whose_name_has_a_sign(file):
    path = file(csv(**{"late": TRUTH, "P (late=1)": SCORES}))
    assert cutline.read(path, where="P (late=1)>0.4").rows == 7


def test_a_filter_is_saved_checked_and_named(answer, command, file, tmp_path):
    saved, report = tmp_path / "decision.json", tmp_path / "report.html"
    best = answer("best", FRAUD, *NEW, "--where", "country=BR", "--save", saved)
    assert json.loads(saved.read_text())["columns"]["where"] == ["country=BR"]
    assert answer("check", saved, FRAUD)["matrix"] == best["matrix"]
    assert answer("check", saved, FRAUD, "--no-where")["rows"] == 40_000
    assert "--no-where" in command("check", saved, file(csv(outcome=TRUTH, score_new=SCORES)))[2]
    answer("report", FRAUD, "--decision", saved, "-o", report)
    assert "fraud.csv where country=BR" in report.read_text("utf-8")


def test_a_report_does_not_give_away_the_id_in_a_filter(answer, file, tmp_path):
    mails = [f"u{n % 3}@example.test" for n in range(12)]
    path, report = file(csv(email=mails, y=TRUTH, score=SCORES)), tmp_path / "report.html"
    answer("report", path, "--where", "email!=u1@example.test", "-o", report)
    page = report.read_text("utf-8")
    assert ("where email!=…" in page, "u1@example" in page) == (True, False)


IDS = [f"c{n}" for n in range(12)]
TURNED = slice(None, None, -1)
JOINS = {
    "one name": ({"id": IDS}, {"id": IDS[TURNED]}, ()),
    "two names": ({"customer": IDS}, {"key": IDS[TURNED]}, ()),
    "alike names": ({"customer_id": range(12)}, {"id": range(12)[TURNED]}, ()),
    "beside pandas' index": (
        {"Unnamed: 0": range(12), "id": IDS},
        {"Unnamed: 0": range(12), "id": IDS[TURNED]},
        (),
    ),
    "beside a counter": ({"nr": range(12), "id": IDS}, {"nr": range(12), "id": IDS[TURNED]}, ()),
    "given": ({"a_id": range(12)}, {"b_id": range(12)[TURNED]}, ("--on", "a_id=b_id")),
    "given the other way": ({"a_id": IDS}, {"b_id": IDS[TURNED]}, ("--on", "b_id=a_id")),
}


@pytest.mark.parametrize("truth_first", [False, True])
@pytest.mark.parametrize("case", JOINS)
def test_joins(case, truth_first, answer, file):
    left, right, options = JOINS[case]
    files = [file(csv(**left, score=SCORES)), file(csv(**right, bought=TRUTH[TURNED]), "truth.csv")]
    first, second = files[TURNED] if truth_first else files
    assert answer("at", first, "--truth-file", second, *options)["matrix"] == MATRIX


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"order_id": range(12)}, {"customer_id": range(12)[TURNED]}),
        ({"id": IDS}, {"id": [f"x{n}" for n in range(12)]}),
        ({"Unnamed: 0": range(12)}, {"Unnamed: 0": range(12)[TURNED]}),
    ],
)
def test_two_files_with_ids_go_row_by_row_only_if_asked(left, right, answer, command, file):
    words = ("at", file(csv(**left, score=SCORES)), "--truth-file")
    words += (file(csv(**right, label=TRUTH), "truth.csv"),)
    assert "--on" in command(*words)[2]
    assert answer(*words, "--row-by-row")["matrix"] == MATRIX


def test_joined_rows_leave_with_one_id(file):
    truth = file(csv(id=IDS[TURNED], label=TRUTH[TURNED]), "truth.csv")
    table = cutline.read(file(csv(id=IDS, score=SCORES)), truth_file=truth).table
    assert [each.header for each in table.written] == ["id", "score", "label"]


def test_ids_that_lost_their_zeros(file):
    scores = file(csv(id=[f"{n:05}" for n in range(400, 412)], score=SCORES))
    with pytest.raises(InputError, match=r'leading zeros.*"00400" and "400"'):
        cutline.read(scores, truth_file=file(csv(id=range(400, 412), label=TRUTH), "truth.csv"))


def test_one_file_of_scores_for_each_class(answer, file):
    genuine, impostor = (
        "".join(f"{s}\n" for s, y in zip(SCORES, TRUTH, strict=True) if y == side)
        for side in (1, 0)
    )
    found = answer("at", file(genuine, "a.txt"), "--negatives-file", file(impostor, "b.txt"))
    assert found["matrix"] == MATRIX


CUT = [int(score >= 0.5) for score in SCORES]
DOUBTED = {
    "at": {
        "cut at 0.5": csv(late=CUT, score=SCORES),
        "each value of “model”": csv(
            model=["a"] * 12 + ["b"] * 12, id=IDS + IDS[TURNED], y=TRUTH * 2, score=SCORES * 2
        ),
        "each value of “epoch”": csv(epoch=[1] * 48 + [2] * 48, y=TRUTH * 8, score=SCORES * 8),
        "most of them": csv(y=TRUTH * 3, score=SCORES + [None] * 24),
        "“Yes” = “yes”": csv(y=["Yes", "yes", "no"], score=[0.9, 0.2, 0.3]),
    },
    "matrix": {
        "Every answer is right": csv(actual=TRUTH, predicted=TRUTH),
        "than chance": csv(actual=[1, 2, 3] * 8, predicted=[2, 3, 1] * 8),
        "No row is really “c”": csv(actual=list("aabb"), predicted=list("abbc")),
    },
}


@pytest.mark.parametrize(("name", "words"), [(n, w) for n in DOUBTED for w in DOUBTED[n]])
def test_a_suspicious_result_gets_a_note(name, words, answer, file):
    assert words in notes(answer(name, file(DOUBTED[name][words])))


def test_sound_data_gets_no_doubt():
    assert cutline.read(FRAUD, score="score_new", positive="fraud").doubts == ()


def test_an_auc_just_under_a_half_is_noise(answer, file):
    rng = np.random.default_rng(5)
    truth, scores = rng.integers(0, 2, 4000), rng.random(4000)
    scores = scores if cutline.Sweep(truth, scores).roc_auc < 0.5 else 1 - scores
    assert "other way" not in notes(answer("at", file(csv(y=truth, score=scores))))
    assert "other way" in notes(answer("at", file(csv(y=truth, score=scores - truth / 5))))


def test_a_final_test_file_is_checked_like_the_first(answer, command, file):
    first = file(csv(y=TRUTH, score=SCORES))
    gappy = file(csv(y=[*TRUTH, 1], score=[*SCORES[TURNED], None]), "test.csv")
    found = answer("best", first, "--test-file", gappy)
    assert found["left_out"] == 1
    assert "In test.csv (final test rows): 1 row left out" in notes(found["development"])
    assert "test nothing" in notes(answer("best", first, "--test-file", first))
    percent = file(csv(y=TRUTH, score=[100 * each for each in SCORES]), "test.csv")
    assert "another scale" in command("best", first, "--test-file", percent)[2]


def test_months_as_numbers_are_months(answer, file):
    path = file(csv(month=[202506, 202507, 202508] * 4, y=TRUTH, score=SCORES))
    found = answer("segments", path, "--by", "month", "--where", "month>=202507")
    assert [each["name"] for each in found["segments"]] == ["2025-07", "2025-08"]


def test_a_filter_on_unclear_dates_asks_for_their_order(file):
    path = file(csv(date=["01/02/2026", "02/01/2026"] * 6, y=TRUTH, score=SCORES))
    with pytest.raises(Doubt, match="day-first"):
        cutline.read(path, where="date>=2026-02-01")
    assert cutline.read(path, where="date>=2026-02-01", date_order="day-first").scores[0] == 0.93
