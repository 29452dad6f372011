"""Columns that look like a part, and are something else."""

import numpy as np
import polars as pl
import pytest

from cutline import Doubt
from cutline.analyses.initial_data import InitialData
from cutline.data.files import open_table
from cutline.data.multiclass import read_multiclass
from cutline.reading.filters import filtered
from cutline.reading.roles.column_roles import ColumnRoles

ROWS = 400
rng = np.random.default_rng(8)
LOGIT = rng.normal(-0.9, 1.8, ROWS)
CHANCE = (1 / (1 + np.exp(-LOGIT))).round(5)
TRUTH = (rng.random(ROWS) < CHANCE).astype(int)
SAID = (CHANCE >= 0.5).astype(int)
SURE = np.maximum(CHANCE, 1 - CHANCE).round(5)
NOISE = rng.random(ROWS).round(4)
FLAG = rng.integers(0, 2, ROWS)
THREE = rng.dirichlet([0.5] * 3, ROWS).round(5)
KINDS = np.array(["ash", "elm", "oak"])
REAL = KINDS[[rng.choice(3, p=row / row.sum()) for row in THREE]]
TOP = KINDS[THREE.argmax(axis=1)]
DEVIANCE = (2 * TRUTH - 1) * np.sqrt(-2 * np.log(np.where(TRUTH, CHANCE, 1 - CHANCE)))


def words(codes):
    return np.array(["cat", "dog"])[codes]


@pytest.fixture
def opened(file):
    return lambda columns: InitialData(open_table(file(pl.DataFrame(columns).write_csv())))


LAYOUTS = {
    "a confidence and its remainder": {"y": TRUTH, "pred": SAID, "prob": SURE, "cost": 1 - SURE},
    "a chance and its confidence": {"y": TRUTH, "pred": SAID, "prob": CHANCE, "confidence": SURE},
    "a confidence by its values": {"real": words(TRUTH), "pred": words(SAID), "sicher": SURE},
    "all named after the truth": {"late": TRUTH, "$R-late": SAID, "$RC-late": SURE},
    "class 1 first": {"label": TRUTH, "p_fraud": CHANCE, "p_legit": 1 - CHANCE},
    "a residual": {"flag": FLAG, "late": TRUTH, "FITS": CHANCE, "RESI": TRUTH - CHANCE},
    "a deviance residual": {"flag": FLAG, "late": TRUTH, "FITS": CHANCE, "DEV": DEVIANCE},
    "a feature called score": {"y": TRUTH, "out": CHANCE, "pred": SAID, "blur_score": NOISE},
    "thresholds as names": {"y_true": TRUTH, "y_prob": CHANCE, "0.5": SAID},
    "a constant column": {"mark": ["x"] * ROWS, "kind": words(TRUTH), "score": CHANCE},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_truth_and_the_chance_are_found(name, opened):
    found = opened(LAYOUTS[name]).study.scored
    assert np.array_equal(found.is_positive, TRUTH)
    assert np.allclose(found.scores, CHANCE)


def test_a_feature_called_score_leaves_hard_labels(opened):
    columns = {"actual": TRUTH, "predicted": SAID, "satisfaction_score": np.ceil(5 * NOISE)}
    found = opened(columns).classes_first
    assert found.predictions.confusion.accuracy == pytest.approx(np.mean(TRUTH == SAID))


def test_two_shares_do_not_displace_the_score(opened):
    share = NOISE / 2 + TRUTH / 5
    with pytest.raises(Doubt, match="model's score"):
        opened({"label": TRUTH, "store": 1 - share, "online": share, "score": CHANCE}).read()


def test_the_top_class_is_the_prediction(opened):
    chances = {f"Tree ({kind})": THREE[:, at] for at, kind in enumerate(KINDS)}
    found = opened({"wood": REAL, "Tree": TOP, **chances}).classes_first
    assert (found.roles.truth, found.roles.predicted) == ("wood", "Tree")


def test_a_confidence_does_not_vouch_for_the_column_that_it_is_named_after(opened):
    columns = {"label": REAL, "top1": TOP, "top1_prob": THREE.max(axis=1)}
    columns |= {"top2": KINDS[THREE.argsort()[:, 1]], "top2_prob": np.sort(THREE)[:, 1]}
    with pytest.raises(Doubt, match="really happened"):
        _ = opened(columns).classes_first


@pytest.mark.parametrize(("other", "is_noted"), [(NOISE - 0.5, True), (-LOGIT, False)])
def test_one_of_two_logits_gets_a_note(other, is_noted, opened):
    found = opened({"label": TRUTH, "logit_0": other, "logit_1": LOGIT}).read()
    assert any("two logits" in note for note in found.notes) == is_noted


@pytest.mark.parametrize("form", ["ndjson", "parquet"])
def test_a_list_of_numbered_labels_with_their_scores(form, tmp_path):
    pairs = [[{"label": 1, "prob": p}, {"label": 0, "prob": 1 - p}] for p in CHANCE.tolist()]
    getattr(pl.DataFrame({"y": TRUTH, "probs": pairs}), f"write_{form}")(tmp_path / "rows")
    assert np.allclose(InitialData(open_table(tmp_path / "rows")).read().scores, CHANCE)


def test_one_column_with_a_space_in_its_name(file):
    (column,) = open_table(file("Risk score\n0.9\n0.25\n")).columns
    assert (column.name, column.values.cast(float).to_list()) == ("Risk score", [0.9, 0.25])


def test_a_filter_that_takes_nothing_away_gets_a_note(file):
    table = open_table(file("country,score\nBR,0.9\nDE,0.2\nBR,0.4\nDE,0.1\n"))
    assert any("takes no row away" in note for note in filtered(table, ["country!=BR,DE"]).notes)
    assert not filtered(table, ["country!=BR"]).notes


def test_the_same_name_in_two_short_files_is_the_truth_and_the_answer(file):
    said = file("id,Survived\n1,1\n2,0\n3,1\n4,0\n", "said.csv")
    truth = file("id,Survived\n4,0\n3,0\n2,0\n1,1\n", "truth.csv")
    found = read_multiclass(open_table(said, truth_file=truth), ColumnRoles())
    assert found.predictions.confusion.counts.tolist() == [[2, 1], [0, 1]]
