"""What `apply` writes, and what no command writes over."""

import subprocess
import sys

import pyarrow.parquet as pq
import pytest

DATA = "y,score\n" + "1,0.9\n0,0.1\n1,0.7\n0,0.3\n" * 5


@pytest.fixture
def decision(file, answer, tmp_path):
    answer("best", file(DATA), "--save", path := tmp_path / "decision.json")
    return path


def test_the_summary_counts_the_cells_with_an_apostrophe(decision, file, answer, command, tmp_path):
    rows = file("score,=note\n0.90,=1+1\n0.10,+44 20 7946 0958\n", "new.csv")
    out = tmp_path / "out.csv"
    assert answer("apply", decision, rows, "-o", out)["guarded_cells"] == 2
    assert out.read_text() == "score,'=note,prediction\n0.90,'=1+1,1\n0.10,+44 20 7946 0958,0\n"
    assert "2 cells have an apostrophe" in command("apply", decision, rows, "-o", out)[1]
    out = tmp_path / "out.PARQUET"
    assert answer("apply", decision, rows, "-o", out)["guarded_cells"] == 0
    assert pq.read_table(out).to_pylist()[0] == {
        "score": "0.90",
        "=note": "=1+1",
        "prediction": "1",
    }


def test_the_labels_take_a_name_that_is_free(decision, file, answer, tmp_path):
    rows = file("score;Prediction \n0,90;a\n0,10;b\n", "new.csv")
    answer("apply", decision, rows, "-o", out := tmp_path / "labels")
    assert out.read_text() == "score;Prediction ;prediction_2\n0,90;a;1\n0,10;b;0\n"


@pytest.mark.parametrize("name", ["out.json", "out.xls", "out.csv.gz", "out.feather"])
def test_a_name_that_promises_another_format_is_refused(name, decision, file, command, tmp_path):
    status, _, errors = command("apply", decision, file(DATA), "-o", tmp_path / name)
    assert (status, ".parquet" in errors, (tmp_path / name).exists()) == (2, True, False)


@pytest.mark.parametrize("target", ["parts/day/a.csv", "soft", "hard", "parts/../parts/day/a.csv"])
@pytest.mark.parametrize("named", ["parts", "parts/*/*.csv", "**/a.csv", "parts/day/a.csv", "soft"])
def test_no_input_is_written_over_however_it_is_named(
    named, target, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (part := tmp_path / "parts/day/a.csv").parent.mkdir(parents=True)
    part.write_text(DATA)
    (tmp_path / "soft").symlink_to(part)
    (tmp_path / "hard").hardlink_to(part)
    status, _, errors = command("best", named, "--save", target)
    assert (status, "is an input" in errors, part.read_text()) == (2, True, DATA)


def test_a_report_may_be_renewed_beside_its_data_but_not_over_it(file, command, tmp_path):
    part = file(DATA)
    names = ["report.html", "report.html", part.name]
    assert [command("report", tmp_path, "-o", tmp_path / name)[0] for name in names] == [0, 0, 2]
    assert part.read_text() == DATA


def test_no_second_input_is_written_over(decision, file, command):
    scores, truth = file("score\n0.9\n0.1\n", "s.csv"), file("y\n1\n0\n", "truth.csv")
    test = file(DATA.replace("0.9", "0.8"), "test.csv")
    classes = file("actual,predicted\na,a\nb,c\nc,c\nb,b\n", "classes.csv")
    prices = file(",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n", "prices.csv")
    for target, words in {
        truth: ["report", scores, "--truth-file", truth, "-o"],
        test: ["best", file(DATA), "--test-file", test, "--save"],
        decision: ["report", file(DATA), "--decision", decision, "-o"],
        prices: ["report", classes, "--prices", prices, "-o"],
    }.items():
        before = target.read_bytes()
        status, _, errors = command(*words, target)
        assert (status, "is an input" in errors, target.read_bytes()) == (2, True, before)


def test_the_file_behind_standard_input_is_not_written_over(decision, file):
    path, run = file(DATA), "import sys; from cutline.cli.main import main; sys.exit(main())"
    with path.open() as stream:
        words = [sys.executable, "-c", run, "apply", decision, "-", "-o", path]
        done = subprocess.run(words, stdin=stream, capture_output=True, text=True)
    assert (done.returncode, "is an input" in done.stderr, path.read_text()) == (2, True, DATA)


def test_a_dash_is_no_file_to_write(decision, file, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = command("apply", decision, file(DATA), "-o", "-")
    assert (status, "standard output" in errors, (tmp_path / "-").exists()) == (2, True, False)


def test_a_decision_made_under_a_filter_labels_every_row_and_says_so(
    file, answer, command, tmp_path
):
    rows = file("y,score,country\n" + "1,0.9,BR\n0,0.1,BR\n1,0.95,DE\n" * 4)
    saved, out = tmp_path / "decision.json", tmp_path / "out.csv"
    answer("best", rows, "--where", "country=BR", "--save", saved)
    found = answer("apply", saved, rows, "-o", out)
    assert (found["counts"], found["decision_where"]) == ({"1": 8, "0": 4}, ["country=BR"])
    said = command("apply", saved, rows, "-o", out, "--where", "country=DE")[1]
    assert "made on the rows where “country=BR”" in said
    assert "8 rows left out" in said


def test_a_missing_amount_is_not_called_a_missing_score(file, answer, command, tmp_path):
    rows, saved = file("y,score,amount\n" + "1,0.9,50\n0,0.1,20\n" * 5), tmp_path / "decision.json"
    answer("best", rows, "--fn-cost", "amount", "--rank-by-loss", "--save", saved)
    new = file("score,amount\n0.9,50\n0.9,\n", "new.csv")
    assert "1 with no score or no amount" in command("apply", saved, new, "-o", tmp_path / "o")[1]
