import numpy as np
import polars as pl
import pytest

from cutline.errors import InputError
from tests.decisions.cases import decided, table_of
from tests.driving import ROOT

SHAPES = {
    "chances": lambda rng, n: rng.beta(2, 3, n),
    "rare chances": lambda rng, n: rng.beta(0.5, 30, n),
    "percent": lambda rng, n: 100 * rng.beta(2, 3, n),
    "rare percent": lambda rng, n: 100 * rng.beta(0.5, 30, n),
    "margins": lambda rng, n: rng.normal(0, 2, n),
    "log chances": lambda rng, n: np.log(rng.beta(2, 3, n)),
    "points": lambda rng, n: rng.normal(650, 60, n).round(),
    "heavy tail": lambda rng, n: rng.lognormal(0, 2, n),
    "grades": lambda rng, n: rng.integers(0, 6, n).astype(float),
}


def rule_made_on(scores):
    table = table_of(pl.DataFrame({"y": np.arange(len(scores)) % 2, "score": scores}))
    return decided(table, {"truth": "y", "score": "score", "score_is": "positive"})[0].rule


def labels(rule, scores):
    return rule.labels(table_of(pl.DataFrame({"score": scores})))


@pytest.mark.parametrize("rows", [20, 2000])
@pytest.mark.parametrize("shape", SHAPES)
def test_an_ordinary_batch_is_labelled(shape, rows):
    rng = np.random.default_rng(1)
    rule = rule_made_on(SHAPES[shape](rng, rows))
    for size in (1, 2, 5, 30, 5000) * 6:
        assert labels(rule, SHAPES[shape](rng, size)).count() == size


@pytest.mark.parametrize("shape", SHAPES)
def test_drift_the_top_alerts_and_a_stray_value_are_labelled(shape):
    rng = np.random.default_rng(2)
    rule, new = rule_made_on(old := SHAPES[shape](rng, 2000)), SHAPES[shape](rng, 500)
    for batch in (new + old.std() / 2, np.sort(new)[-25:], [*new, -999, np.inf]):
        assert labels(rule, batch).count() == len(batch)
    assert labels(rule, [np.nan]).to_list() == [None]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("chances", "percent"),
        ("rare chances", "rare percent"),
        ("chances", "margins"),
        ("chances", "log chances"),
        ("percent", "chances"),
        ("rare percent", "rare chances"),
        ("margins", "chances"),
        ("log chances", "chances"),
        ("points", "chances"),
        ("points", "percent"),
        ("percent", "points"),
        ("margins", "percent"),
    ],
)
def test_another_scale_is_refused(old, new):
    rng = np.random.default_rng(3)
    with pytest.raises(InputError, match="another scale"):
        labels(rule_made_on(SHAPES[old](rng, 2000)), SHAPES[new](rng, 50))


def test_apply_refuses_percent_scores_for_a_decision_of_format_1(command, file, tmp_path):
    saved, output = ROOT / "tests" / "cli" / "decision_v1.json", tmp_path / "out.csv"
    status, _, errors = command("apply", saved, file("id,score_new\n1,3\n2,90\n"), "-o", output)
    assert (status, output.exists()) == (2, False)
    assert "from 3 to 90" in errors
    assert "from 0 to 1" in errors


@pytest.mark.parametrize("engine", ["memory", "duckdb"])
@pytest.mark.parametrize("way", [[], ["--lower"]])
def test_check_gives_no_verdict_on_another_scale(engine, way, command, answer, file, tmp_path):
    def rows(high, low, more=""):
        positive, negative = (low, high) if way else (high, low)
        return file("y,score\n" + f"1,{positive}\n0,{negative}\n" * 50 + more)

    saved = tmp_path / "decision.json"
    answer("best", rows(0.9, 0.2), *way, "--require", "recall>=0.9", "--save", saved)
    status, output, errors = command("check", saved, rows(90, 20), "--engine", engine)
    assert (status, output, "from 20 to 90" in errors) == (2, "", True)
    assert answer("check", saved, rows(0.9, 0.2, "0,-999\n"), "--engine", engine)["passed"]
