import gzip

import pytest

from cutline.reading import limits
from tests.lake.agreement import GOALS, SHAPES, assert_agreement, scored_frame


@pytest.mark.parametrize("shape", SHAPES)
def test_duckdb_agrees_with_memory(shape, tmp_path):
    frame, *rows = scored_frame(shape)
    for at, part in enumerate(frame.iter_slices(120_000)):
        part.write_parquet(tmp_path / f"part [{at}].parquet")
    assert_agreement(tmp_path / "*.parquet", *rows)


def test_a_lower_score_and_csv_files(tmp_path):
    frame, truth, scores = scored_frame("chances", 50_000)
    frame.with_columns(-frame["score"]).write_csv(tmp_path / "scores.csv")
    assert_agreement(tmp_path, truth, -scores, lower=True, goals=GOALS[:3])


@pytest.fixture
def folder(tmp_path, few_rows):
    (tmp_path / "scores").mkdir()
    frame = scored_frame("chances", 60_000)[0].with_columns(amount=5)
    frame.write_parquet(tmp_path / "scores" / "all.parquet")
    return tmp_path / "scores"


@pytest.mark.parametrize(
    "words", [("at", "--threshold", 0.612345), ("best", "--fn-cost", 9, "--in-use", 0.71234)]
)
def test_the_commands_give_the_same_answers(words, answer, folder):
    found, expected = (
        answer(words[0], source, "--positive", "fraud", *words[1:])
        for source in (folder / "*.parquet", folder / "all.parquet")
    )
    for key in ("rows", "left_out_by_reason", "threshold", "matrix", "metrics", "intervals"):
        assert found[key] == expected[key]
    for area in ("roc_auc", "average_precision"):
        assert abs(found[area] - expected[area]) <= found[f"{area}_bound"]


def test_a_feature_that_needs_rows_says_so(command, folder):
    words = ("--positive", "fraud", "--score", "score", "--score", "amount")
    status, _, errors = command("compare", folder, *words)
    assert (status, "Comparing models needs the rows in memory" in errors) == (2, True)


def test_a_decision_is_checked_where_the_data_lies(answer, command, folder, tmp_path):
    words = (
        "--positive",
        "fraud",
        "--require",
        "recall>=0.777",
        "--save",
        saved := tmp_path / "d.json",
    )
    chosen = answer("best", folder / "all.parquet", *words)
    assert answer("check", saved, folder)["matrix"] == chosen["matrix"]
    assert "the rows in memory" in command("apply", saved, folder, "-o", tmp_path / "out.csv")[2]


def test_bad_input(command, file, tmp_path):
    assert "No Parquet or CSV file" in command("at", tmp_path / "*.parquet")[2]
    rows = "y,score\n" + "1,0.9\n0,0.1\n" * 9000
    assert "hgih" in command("at", file(rows + "0,hgih\n"), "--engine", "duckdb")[2]
    assert '"2" (1 row)' in command("at", file(rows + "2,0.5\n"), "--engine", "duckdb")[2]


LINES = [("fraud", "0.9"), ("ok", "0.6"), ("Fraud ", "0.25"), ("ok", "n/a"), ("ok", "1e-3")]
BODY = "".join(f"{label},{score}\n" for label, score in LINES)
UNTIDY = {
    "a title and units": "Scores of March\n\ntruth,score\n-,(share)\n" + BODY,
    "decimal commas": "truth;score\r\n"
    + BODY.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "no header": BODY,
    "a label that starts a comment": "note,truth,score\n"
    + "".join(f"#,{r}\n" for r in BODY.splitlines()),
    "gzip": gzip.compress(f"truth,score\n{BODY}".encode()),
}


@pytest.mark.parametrize("form", UNTIDY)
def test_untidy_text_is_counted_as_it_is_in_memory(form, answer, file):
    found = answer("at", file(UNTIDY[form]), "--engine", "duckdb", "--positive", "fraud")
    assert (found["matrix"], found["left_out"]) == ({"tp": 1, "fp": 1, "fn": 1, "tn": 1}, 1)


def test_files_of_different_forms_are_joined_by_their_columns_names(answer, file, tmp_path):
    file("y,score\n1,0.9\n0,0.2\n", "a.csv")
    file("April\nscore\tsite\ty\n0.7\tx\t0\n0.1\tx\t1\n", "b.csv")
    assert answer("at", tmp_path)["matrix"] == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("1;1.234", "1.234"), ("1;0,5;7", "Line: 60002"), ("1;0,5\r\n0;0,2", "line end")],
)
def test_a_fault_far_down_a_text_file_is_named(line, cause, command, file):
    path = file("y;score\n" + "1;0,9\n0;0,1\n" * 30_000 + f"{line}\n")
    status, _, errors = command("at", path, "--engine", "duckdb")
    assert (status, cause in errors) == (2, True)


def test_a_text_file_past_the_limit_is_counted_where_it_lies(answer, file, monkeypatch):
    monkeypatch.setattr(limits, "BYTES", 100)
    assert answer("at", file("y,score\n" + "1,0.9\n0,0.1\n" * 50))["matrix"]["tp"] == 50
