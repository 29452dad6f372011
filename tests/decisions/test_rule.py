"""The rule is the same rule everywhere. tests/engines runs these cases on servers and Spark."""

import os
import sqlite3
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from math import inf, nan

import numpy as np
import polars as pl
import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from cutline.decisions.code.forms import every_form
from cutline.decisions.code.sql import DIALECTS, sql
from cutline.decisions.code.wording import NotOffered
from cutline.reading.formats.dispatch import read_table
from cutline.reading.source import Source
from tests.decisions.cases import CASES, CONFIDENCE, LOSS, decided, narrowed, table_of
from tests.decisions.engines import in_duckdb, in_python, in_sqlite
from tests.driving import ROOT

PLAIN = CASES["threshold that float32 rounds down"]


def labels_everywhere(decision, frame):
    found = {
        "apply": decision.rule.labels(table_of(frame)).to_list(),
        "python": in_python(frame, decision),
        "duckdb": in_duckdb(frame, sql(decision, "duckdb")),
        "sqlite": in_sqlite(frame, sql(decision, "sqlite")),
    }
    with suppress(NotOffered):  # a backslash before a quote needs a dialect
        code = sql(decision)
        found |= {"any, duckdb": in_duckdb(frame, code), "any, sqlite": in_sqlite(frame, code)}
    return found


def assert_everywhere(decision, frame, expected):
    found = labels_everywhere(decision, frame)
    assert found == dict.fromkeys(found, expected)


def from_text(text, threshold="0.5", **roles):
    table = read_table(Source("scores.csv", text.encode()))
    return decided(table, roles, thresholds=(threshold,))[0]


@pytest.mark.parametrize("name", CASES)
def test_every_form_gives_the_labels_in_either_type_of_float(name):
    case = CASES[name]
    decision = case.decision()
    for frame in case.frames:
        assert_everywhere(decision, frame, case.expected)
    assert ("must hold float64" in sql(decision, "duckdb")) == (not case.fits_float32)


class GivenScores(ClassifierMixin, BaseEstimator):
    """A model whose one feature is its score."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.c_[X[:, 0], 1 - X[:, 0]]  # "fraud" comes before "honest"

    def decision_function(self, X):
        return -X[:, 0]


_CHANCES = st.integers(0, 20).map(lambda n: n / 20) | st.floats(0, 1, width=32) | st.floats(0, 1)
_KINDS = {
    "chances": (_CHANCES, {}, {}),
    "margins": (st.floats(-9, 9) | st.sampled_from([inf, -inf, 0.7, -0.3]), {}, {}),
    "lower": (_CHANCES, {"lower": True}, {}),
    "band": (_CHANCES, {}, {"review_cost": 1}),
    "loss": (_CHANCES, {}, LOSS),
    "confidence": (_CHANCES | st.integers(0, 9999).map(lambda n: n / 1e4), CONFIDENCE, {}),
    "confidence, lower": (_CHANCES, CONFIDENCE | {"lower": True}, {}),
}


@given(kind=st.sampled_from(list(_KINDS)), data=st.data(), is_float32=st.booleans())
def test_apply_sql_python_and_scikit_learn_give_the_labels_on_screen(kind, data, is_float32):
    scores, roles, settings = _KINDS[kind]
    classes = st.sampled_from(["fraud", "honest"])
    usual = scores.filter(lambda score: score == 0 or abs(score) > 1e-30)
    row = st.tuples(classes, usual, classes, st.integers(0, 200).map(float))
    rows = data.draw(st.lists(row, min_size=2, max_size=12))
    rows[:2] = [("fraud", *rows[0][1:]), ("honest", *rows[1][1:])]
    rows += [("fraud", None, "fraud", 1.0), ("honest", nan, "honest", 1.0)]
    if "predicted" in roles:
        rows.append(("fraud", 0.9, None, 1.0))
    frame = pl.DataFrame(rows, ["y", "score", "said", "amount"], orient="row")
    frame = narrowed(frame) if is_float32 else frame
    table = table_of(frame)
    roles = {"truth": "y", "score": "score", "positive": "fraud", "score_is": "positive"} | roles
    sweep = decided(table, roles, settings, ("", ""))[1].costs.sweep
    edges = st.sampled_from([*map(str, sweep.thresholds), "", "0.35", "0.7", "inf"])
    decision, shown = decided(table, roles, settings, (data.draw(edges), data.draw(edges)))

    applied = decision.rule.labels(table)
    flagged, fraud = applied.is_in(["fraud", "act"]), frame["y"] == "fraud"
    assert ((flagged & fraud).sum(), (flagged & ~fraud).sum()) == (shown.cut.tp, shown.cut.fp)
    assert (applied == "review").sum() == (sum(shown.reviewed) if shown.has_review else 0)
    assert applied.null_count() == 2 + ("predicted" in roles)
    assert_everywhere(decision, frame, applied.to_list())

    code, _ = every_form(decision)
    if (
        "scikit-learn" in code
        and "predicted" not in roles
        and not frame["score"].is_in([inf]).any()
    ):
        features = frame.select("score").to_numpy()
        exec(
            code["scikit-learn"], scope := {"model": GivenScores().fit(None, frame["y"].to_list())}
        )
        assert scope["predict"](features).tolist() == applied.to_list()
    if "must hold float" not in code["sql"]:
        other = frame.cast({pl.Float32: pl.Float64}) if is_float32 else narrowed(frame)
        assert_everywhere(decision, other, applied.to_list())


def test_the_threshold_on_screen_stays_as_it_is():
    for name in ("threshold that float32 rounds down", "float32"):
        decision = CASES[name].decision()
        assert (decision.threshold, decision.policies.current.texts[0]) == (0.7, "0.7")
        assert "-- Cut at 0.7. " in sql(decision)


def test_a_float32_rule_rounds_the_scores_of_a_float64_column():
    frame = pl.DataFrame({"score": [0.69999997, 0.69999995, 0.7]})
    assert_everywhere(CASES["float32"].decision(), frame, ["fraud", "honest", "fraud"])


def test_a_missing_amount_gets_no_label():
    frame = pl.DataFrame({"score": [0.9, 0.9, 0.0], "amount": [None, nan, inf]})
    assert_everywhere(CASES["expected loss"].decision(), frame, [None] * 3)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_can_read_its_own_rule(dialect):
    for name in ("confidence and expected loss", "classes x\\", 'column it\'s "x" `y`; --'):
        case = CASES[name]
        parsed = sqlglot.parse_one(f"SELECT {sql(case.decision(), dialect)}", dialect)
        assert {each.name for each in parsed.find_all(sqlglot.exp.Column)} == {*case.frame.columns}


def test_an_unknown_dialect_is_refused_with_the_choices(command):
    saved = ROOT / "tests" / "cli" / "decision_v1.json"
    status, _, errors = command("rule", saved, "sql", "--dialect", "postgress")
    assert (status, "postgres," in errors) == (2, True)
    assert "`score_new`" in command("rule", saved, "sql", "--dialect", "MariaDB")[1]


@pytest.mark.parametrize("dialect", [None, "sqlite"])
@pytest.mark.parametrize("name", ["column model  score", "column 1", "lower"])
def test_sqlite_does_not_take_a_missing_column_for_a_string(name, dialect):
    case = CASES[name]
    with pytest.raises(sqlite3.OperationalError):
        in_sqlite(case.frame.rename({case.name: "other"}), sql(case.decision(), dialect))


def test_sqlite_reads_numbers_kept_as_text_and_labels_no_other_text():
    frame = pl.DataFrame({"score": ["0.70", "1e-05", "", "NA", "14.4%", "0,8"]})
    assert in_sqlite(frame, sql(PLAIN.decision(), "sqlite")) == ["fraud", "honest", *[None] * 4]
    assert in_sqlite(frame[:2], sql(PLAIN.decision())) == ["fraud", "honest"]


def test_the_rule_names_the_header_as_the_file_wrote_it():
    decision = from_text("y_true,model  score\n1,0.9\n0,0.2\n")
    assert_everywhere(decision, pl.DataFrame({"model  score": [0.9, 0.2]}), ["1", "0"])


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["14.4%", "14.3 %", ""], "0.144 where the file had 14.4%"),
        (["14,4%", "14,3%", ""], "0.144 where the file had 14.4%"),
        (["0,144", "0,14", ""], "0.25 where the file had 0,25"),
    ],
)
def test_scores_that_are_not_plain_numbers(cells, words):
    lines = [f"{truth};{cell}" for truth, cell in zip("101", cells, strict=True)]
    decision = from_text("\n".join(["y;score", *lines]), "0.144")
    as_written = pl.DataFrame({"score": cells})
    assert in_python(as_written, decision) == ["1", "0", None]
    assert_everywhere(decision, pl.DataFrame({"score": [0.144, 0.143]}), ["1", "0"])
    for dialect in (None, "sqlite"):
        assert words in sql(decision, dialect)
        assert in_sqlite(as_written[:2], sql(decision, dialect)) == [None, None]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("y,p,p\n1,0.1,0.9\n0,0.3,0.2\n", "p (column 3)"),
        ('y,p\n1,"[0.1, 0.9]"\n0,"[0.8, 0.2]"\n', "p[1]"),
        ('{"y": 1, "out": {"spam": 0.9}}\n{"y": 0, "out": {"spam": 0.2}}\n', "out.spam"),
    ],
)
def test_a_column_with_no_header_of_its_own_is_explained(text, name):
    decision = from_text(text, score=name)
    assert_everywhere(decision, pl.DataFrame({name: [0.9, 0.2]}), ["1", "0"])
    code, _ = every_form(decision)
    for form in ("sql", "python"):
        assert f'"{name}" must be a column of its own' in code[form]


def test_the_python_rule_gives_no_label_to_what_is_missing():
    scores = [None, "", " NA ", nan, np.float32(nan), " 0.7", np.float32(0.7), "0.1"]
    frame = pl.DataFrame({"score": pl.Series(scores, dtype=pl.Object)})
    assert in_python(frame, PLAIN.decision()) == [*[None] * 5, "fraud", "fraud", "honest"]
    frame = pl.DataFrame({"score": 0.6, "said": [None, "", "NA", "fraud"]})
    assert_everywhere(CASES["confidence"].decision(), frame, [None, None, None, "fraud"])


def test_a_filter_is_named_in_a_comment_and_stays_text():
    decision = PLAIN.decision()
    where = ("country=BR", "note=*/ '\nEND; raise SystemExit\r\u2028 ${x} \\")
    decision = replace(decision, columns=replace(decision.columns, where=where))
    code, _ = every_form(decision)
    assert [name for name in code if '"country=BR"' in code[name]] == [*code] != []
    assert_everywhere(decision, PLAIN.frame, PLAIN.expected)
    exec(code["scikit-learn"], {"model": GivenScores().fit(None, ["fraud", "honest"])})


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize(
    "classes", [("0", "1"), (0, 1), (0.0, 1.0), (False, True), (" <=50K", " >50K")], ids=str
)
def test_the_scikit_learn_rule_finds_the_model_s_own_class(classes, method):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 1))
    target = np.array(classes)[(features[:, 0] + rng.normal(size=200) > 0).astype(int)]
    model = LogisticRegression().fit(features, target)
    scores = getattr(model, method)(features).reshape(200, -1)[:, -1]
    text = pl.DataFrame({"y": target, "score": scores}).write_csv()
    decision = from_text(text, "0.3", positive=str(classes[1]))
    exec(every_form(decision)[0]["scikit-learn"], scope := {"model": model})
    assert ((scope["classifier"].predict(features) == classes[1]) == (scores >= 0.3)).all()


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("y,score\n1,90\n0,3\n", (), "from 3 to 90 are neither chances"),
        ("y,score\n1,-0.1\n0,-4\n", (), "from -4 to -0.1 are neither chances"),
        ("y,score\na,0.9\nb,0.3\nc,0.2\n", ("--rest", "--positive", "a"), "against the rest"),
        ("y,score\n1,0.1\n0,0.8\n", ("--lower",), "flags low scores"),
        ("y,score\n1,0.9\n0,0.2\n", ("--review-cost", 1), "two thresholds"),
    ],
)
def test_a_form_that_cannot_be_right_says_why(text, options, words, answer, command, file):
    answer("best", data := file(text), *options, "--save", saved := data.with_name("d.json"))
    status, output, errors = command("rule", saved, "scikit-learn")
    assert (status, output, words in errors) == (2, "", True)
    forms = answer("rule", saved, "sql")
    assert [*forms] == ["sql", "python", "not_offered"]
    assert words in forms["not_offered"]["scikit-learn"]


def test_a_label_that_spark_would_expand_is_not_given_to_it():
    case = replace(PLAIN, classes=("${price}", "b"))
    with pytest.raises(NotOffered, match="for a variable"):
        sql(case.decision(), "spark")
    assert in_duckdb(case.frame, sql(case.decision(), "duckdb")) == case.expected


def test_no_control_character_is_printed():
    code, reasons = every_form(replace(PLAIN, classes=("a\x1b[2J", "b")).decision())
    assert "control character" in reasons["sql"]
    assert "\x1b" not in "".join([*code.values(), *reasons.values()])


def test_the_rule_is_printed_whole_whatever_the_terminal_s_encoding(file):
    case = CASES["classes 是"]
    saved = file(case.decision().to_bytes(), "d.json")
    script = "import sys; from cutline.cli.main import main; sys.exit(main())"
    printed = subprocess.run(
        [sys.executable, "-c", script, "rule", saved, "sql"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert in_duckdb(case.frame, printed.stdout.decode()) == case.expected
