import base64
import csv
import gzip
import re
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

import cutline
from tests.driving import ROOT

FRAUD = ROOT / "data" / "fraud.csv"
NEW = ("--positive", "fraud", "--score", "score_new", "--fp-cost", 4, "--fn-cost", "amount")
VERSION_1 = Path(__file__).with_name("decision_v1.json")


def test_a_failed_check_says_whether_the_gap_is_beyond_noise(answer, command, file, tmp_path):
    def batch(caught):
        return file("y,score\n" + "1,0.9\n" * caught + "1,0.1\n" * (100 - caught) + "0,0.5\n" * 900)

    answer("best", batch(90), "--require", "recall>=0.9", "--save", saved := tmp_path / "d.json")
    assert answer("check", saved, batch(93))["passed"]
    for caught, words in ((88, "within noise"), (70, "beyond noise")):
        status, text, errors = command("check", saved, batch(caught))
        assert (status, words in text, words in errors) == (1, True, True)


def pycaret_like(frame):
    said = pl.col("score_new") >= 0.5
    return frame.select(
        "outcome",
        "amount",
        prediction_label=pl.when(said).then(pl.lit("fraud")).otherwise(pl.lit("honest")),
        prediction_score=pl.when(said)
        .then("score_new")
        .otherwise(1 - pl.col("score_new"))
        .round(5),
    )


RULES = {
    "plain": (lambda frame: frame, NEW),
    "lower": (lambda frame: frame.with_columns(-pl.col("score_new")), (*NEW, "--lower")),
    "float32": (lambda frame: frame.cast({"score_new": pl.Float32}), NEW),
    "expected loss": (lambda frame: frame, (*NEW, "--rank-by-loss")),
    "review band": (lambda frame: frame, (*NEW, "--review-cost", 1, "--review-capacity", 500)),
    "flag nothing": (lambda frame: frame, (*NEW, "--fn-cost", 0)),
    "confidence": (pycaret_like, ("--positive", "fraud", "--fn-cost", 20)),
    "awkward names": (
        lambda frame: frame.rename({"score_new": 'it\'s "x"; --'}),
        ("--positive", "fraud", "--score", 'it\'s "x"; --'),
    ),
}


@pytest.mark.parametrize("kind", RULES)
def test_check_apply_sql_and_python_all_give_the_matrix_shown(kind, answer, tmp_path):
    change, options = RULES[kind]
    frame = change(pl.read_csv(FRAUD, n_rows=6000))
    data, unlabelled, saved, output = (tmp_path / n for n in ("d.pq", "u.pq", "d.json", "out.csv"))
    frame.write_parquet(data)
    frame.drop("outcome").write_parquet(unlabelled)
    shown = answer("best", data, *options, "--save", saved)
    assert answer("check", saved, data)["matrix"] == shown["matrix"]

    answer("apply", saved, unlabelled, "-o", output)
    header, *applied = csv.reader(output.read_text().splitlines())
    assert header == [*frame.drop("outcome").columns, "prediction"]
    code, scope = answer("rule", saved, "sql"), {}
    exec(code["python"], scope)
    labels = [row[-1] for row in applied]
    assert [
        row[0] for row in duckdb.read_parquet(str(data)).select(code["sql"]).fetchall()
    ] == labels
    assert list(map(scope["decide"], frame.iter_rows(named=True))) == labels

    flagged, fraud = np.isin(labels, ["fraud", "act"]), (frame["outcome"] == "fraud").to_numpy()
    assert (np.sum(flagged & fraud), np.sum(flagged & ~fraud)) == (
        shown["matrix"]["tp"],
        shown["matrix"]["fp"],
    )
    assert labels.count("review") == shown.get("review", {}).get("reviewed", 0)


def test_the_scikit_learn_rule_gives_the_matrix_shown(answer, file, tmp_path):
    features, target = load_breast_cancer(return_X_y=True)
    features, target = features[:, :2], np.where(target, "benign", "malignant")
    model = LogisticRegression().fit(features, target)
    frame = pl.DataFrame({"y": target, "p_malignant": model.predict_proba(features)[:, 1]})
    shown = answer(
        "best", file(frame.write_csv()), "--fn-cost", 9, "--save", saved := tmp_path / "d"
    )
    exec(answer("rule", saved, "scikit-learn")["scikit-learn"], scope := {"model": model})
    found = cutline.matrix(target, scope["classifier"].predict(features)).against_rest("malignant")
    assert found.by_cell() == shown["matrix"]


def test_apply_keeps_other_columns_and_never_overwrites_an_input(answer, command, file, tmp_path):
    text = "id,note,score_new\n007,=1+1,0.9\n008,plain,\n"
    path = file(text)
    (link := tmp_path / "link.csv").symlink_to(path)
    for output in (path, link):
        assert command("apply", VERSION_1, path, "-o", output)[0] == 2
    assert path.read_text() == text
    answer("apply", VERSION_1, path, "-o", output := tmp_path / "out.csv")
    rows = list(csv.reader(output.read_text().splitlines()))
    assert rows[1:] == [["007", "'=1+1", "0.9", "fraud"], ["008", "plain", "", ""]]


def test_a_save_that_fails_leaves_the_old_file(command, file, monkeypatch, tmp_path):
    def full(_):
        raise OSError(28, "No space left on device")

    old = file("old", "decision.json")
    monkeypatch.setattr("os.fsync", full)
    assert command("best", FRAUD, *NEW, "--save", old)[0] == 2
    assert (old.read_text(), list(tmp_path.iterdir())) == ("old", [old])


def test_the_report_is_small_and_holds_no_row(answer, tmp_path):
    rng = np.random.default_rng(0)
    truth = rng.random(1_000_000) < 0.3
    frame = pl.DataFrame({"y": truth, "score": rng.normal(truth)}).with_row_index("id", 700_000_000)
    frame.with_columns(name=pl.format("private-{}", "id")).write_parquet(
        data := tmp_path / "big.parquet"
    )
    answer("report", data, "-o", output := tmp_path / "report.html")
    html = output.read_text("utf-8")
    assert output.stat().st_size <= 2_500_000
    packed = gzip.decompress(
        base64.b64decode(re.findall(r'unpack\("([^"]+)"\)', html)[-1])
    ).decode()
    assert "private" not in html + packed
    assert not re.search(r"(?<![\d.])700\d{6}\b", packed)
