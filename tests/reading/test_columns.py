"""Which column is which, and which class is positive."""

import numpy as np
import pytest

import cutline
from cutline import Doubt
from cutline.data.dataset import read_scored
from cutline.data.files import open_table
from cutline.reading.roles.column_roles import ColumnRoles

LAYOUTS = {
    "scikit-learn": (
        "y_true,y_pred,y_score\n1,1,0.9\n0,1,0.6\n0,0,0.1\n",
        "y_true",
        "y_score",
        "1",
    ),
    "proba": ("id,y_true,proba\n7,1,0.9\n8,0,0.6\n", "y_true", "proba", "1"),
    "AutoML": ("target,prediction\n1,0.9\n0,0.6\n", "target", "prediction", "1"),
    "H2O": ("y,predict,p0,p1\n1,1,0.1,0.9\n0,0,0.7,0.3\n", "y", "p1", "1"),
    "tidymodels": (
        ".pred_class,.pred_no,.pred_yes,churn\nyes,0.1,0.9,yes\nno,0.7,0.3,no\n",
        "churn",
        ".pred_yes",
        "yes",
    ),
    "named by the score": ("what,fraud_score\nfraud,0.9\nok,0.2\n", "what", "fraud_score", "fraud"),
    "the longer label": (
        "y,p_not_fraud\nnot fraud,0.9\nfraud,0.2\n",
        "y",
        "p_not_fraud",
        "not fraud",
    ),
    "a chance of 0": ("y,p0\n0,0.9\n1,0.2\n", "y", "p0", "0"),
    "a model's number is no class": ("y,score_0\n1,0.9\n0,0.2\n", "y", "score_0", "1"),
    "only candidates": (
        "customer,amount,left,s\n301,9.5,1,2.5\n117,3.2,0,-1.5\n254,8.8,0,0.3\n",
        "left",
        "s",
        "1",
    ),
    "a hard label beside the chances": (
        "late,P (late=1),P (late=0),Prediction (late)\n1,0.9,0.1,1\n0,0.6,0.4,1\n0,0.2,0.8,0\n",
        "late",
        "P (late=1)",
        "1",
    ),
    "the class glued on": ("late,P_late0,P_late1\n1,0.1,0.9\n0,0.7,0.3\n", "late", "P_late1", "1"),
    "the truth's name finds its score": (
        "spam,long,spam_pred\n1,0,0.9\n0,1,0.3\n",
        "spam",
        "spam_pred",
        "1",
    ),
    "chances beat logits": (
        "label,rawPrediction,probability\n1,[-2.1 2.1],[0.1 0.9]\n0,[0.8 -0.8],[0.7 0.3]\n",
        "label",
        "probability[1]",
        "1",
    ),
    "the same column twice": (
        "y,score,score\n1,0.9,0.9\n0,0.1,0.1\n",
        "y",
        "score (column 2)",
        "1",
    ),
    "one truth in two spellings": (
        "label,target,score\n" + "1,yes,0.9\n0,no,0.3\n1,yes,0.2\n" * 5,
        "label",
        "score",
        "1",
    ),
    "a very long name": (f"y,score,{'p ' * 2000}\n1,0.9,4\n0,0.3,2\n", "y", "score", "1"),
    "whole-number scores": ("id,y,score\n1,1,710\n2,0,650\n", "y", "score", "1"),
}


@pytest.mark.parametrize("tool", LAYOUTS)
def test_usual_layouts_need_no_settings(tool, file):
    text, *expected = LAYOUTS[tool]
    scored = cutline.read(file(text))
    assert [scored.roles.truth, scored.roles.score, scored.roles.positive] == expected
    assert read_scored(scored.table, scored.roles).roles == scored.roles


DOUBTS = {
    "an id is no score": ("customer,y\n301,1\n117,0\n254,0\n", {}, "score"),
    "nothing is named like a score": ("id,status,tenure\n1,yes,12\n2,no,3\n3,no,7\n", {}, "score"),
    "two models' chances": ("y,prob_1,prob_2\n1,0.9,0.8\n0,0.1,0.3\n", {}, "score"),
    "two models": ("y,score_a,score_b\n1,0.9,0.8\n0,0.1,0.3\n", {}, "score"),
    "a repeated name": ("y,score,score\n1,0.9,0.8\n0,0.1,0.3\n", {"score": "score"}, "score"),
    "two outcomes": ("died,relapsed,score\n1,0,0.9\n0,1,0.1\n", {}, "truth"),
    "old PyCaret": ("bought,Label,Score\n1,1,0.9\n0,1,0.7\n1,0,0.8\n", {}, "truth"),
    "fraud and ok": ("y,score\nfraud,0.9\nok,0.1\n", {}, "positive"),
    "1 and 2": ("y,score\n1,0.9\n2,0.1\n", {}, "positive"),
    "a misspelt class": ("y,score\nfraud,0.9\nok,0.1\n", {"positive": "fruad"}, "positive"),
    "a third label": ("y,score\n1,0.9\n0,0.1\n2,0.5\n", {"positive": "1"}, "rest"),
    "the other class's score": ("y,p_ok\nfraud,0.1\nok,0.9\n", {"positive": "fraud"}, "lower"),
    "a patient's weight": ("y,score,age,weight\n1,0.9,60,81\n0,0.1,45,70\n", {}, "weight"),
    "a count among other columns": ("y,score,town,count\n1,0.9,a,3\n0,0.1,b,7\n", {}, "weight"),
    "a column called n": ("y,score,n\n1,0.9,3\n0,0.1,7\n", {}, "weight"),
    "comma or thousands": ("y;score\n1;1,234\n0;2,500\n", {}, "decimal"),
    "a confidence alone": ("y,confidence\n1,0.9\n0,0.8\n", {}, "score_is"),
    "a confidence that a cut explains": ("y,pred,score\n1,1,0.9\n0,0,0.6\n", {}, "score_is"),
    "a missing column": ("y,score\n1,0.9\n", {"truth": "label"}, "truth"),
}


@pytest.mark.parametrize("case", DOUBTS)
def test_a_doubt_names_the_setting_that_settles_it(case, file):
    text, settings, setting = DOUBTS[case]
    with pytest.raises(Doubt) as raised:
        cutline.read(file(text), **settings)
    assert raised.value.setting == setting


def test_a_question_offers_every_column_that_could_be_the_answer(file):
    with pytest.raises(Doubt) as raised:
        cutline.read(file("sex,event,two_year_late,score\nM,0,1,0.9\nF,1,0,0.1\nM,1,1,0.4\n"))
    assert raised.value.choices == ("event", "two_year_late", "sex")


def test_a_cut_score_is_a_prediction_whatever_it_is_called(file):
    rng = np.random.default_rng(3)
    scores = rng.random(300).round(3)
    bought = (rng.random(300) < scores).astype(int)
    rows = zip((scores >= 0.4).astype(int), bought, scores, strict=True)
    found = cutline.read(
        file("label,bought,score\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    )
    assert (found.roles.truth, found.roles.predicted) == ("bought", "label")


def test_a_rare_class_need_not_be_in_the_sample(file):
    assert (
        cutline.read(file("bought,score\n1,0.9\n" + "0,0.2\n0,0.95\n" * 50_000)).sweep.positives
        == 1
    )


def test_a_proposal_is_the_class_that_the_scores_point_to(file):
    table = open_table(file("y,score\nok,0.2\nfraud,0.9\nok,0.1\n"))
    class_labels = read_scored(table, ColumnRoles(), propose=True).class_labels
    assert (class_labels.positive, class_labels.is_proposal) == ("fraud", True)


def test_a_third_label_is_named_with_its_count_unless_it_is_folded_in(file):
    path = file("y,score\nfraud,0.9\nfraud,0.8\nfraud.,0.4\nok,0.6\nok,0.1\n")
    with pytest.raises(Doubt, match=r'"fraud\." \(1 row, first on line 4\)'):
        cutline.read(path, positive="fraud")
    assert cutline.read(path, positive="FRAUD", rest=True).sweep.negatives == 3


@pytest.mark.parametrize("name", ["prediction_score", "Confidence"])
def test_the_values_tell_a_confidence_from_a_chance(name, file):
    head = f"target,prediction_label,{name}\n"
    confidence = cutline.read(file(head + "1,1,0.9\n0,0,0.7168\n1,0,0.55\n0,1,0.6\n"))
    chance = cutline.read(file(head + "1,1,0.9\n0,0,0.2832\n1,0,0.45\n0,1,0.6\n"))
    assert confidence.scores.tolist() == chance.scores.tolist() == [0.9, 0.2832, 0.45, 0.6]


def test_counts_grouped_by_score(file):
    scored = cutline.read(file("score,positives,negatives\n0.9,8,2\n0.5,0,10\n0.1,2,78\n"))
    rows = cutline.Sweep(
        [1, 0, 0, 1, 0], [0.9, 0.9, 0.5, 0.1, 0.1], sample_weight=[8, 2, 10, 2, 78]
    )
    assert scored.sweep.at(0.5) == rows.at(0.5) == cutline.Cut(8, 12, 2, 78, 0.5, 2)
    assert (scored.rows, scored.roles.weight_kind) == (100, "repeats")


@pytest.mark.parametrize(
    ("name", "kind"), [("weight", "sampling"), (".case_weights", "sampling"), ("count", "repeats")]
)
def test_weights(name, kind, file):
    path = file(f"y,score,{name}\n1,0.9,2\n0,0.6,5\n0,0.7,0\n")
    scored = cutline.read(path)
    assert (scored.sweep.at(0.5).fp, scored.roles.weight_kind) == (5, kind)
    assert cutline.read(path, weight="").sweep.at(0.5).fp == 2


def test_columns_by_number_in_a_file_with_no_header(file):
    scored = cutline.read(file("0.3\t0.9\t1\n0.8\t0.2\t-1\n0.5\t0.1\t-1\n"), truth=3, score=2)
    assert np.array_equal(scored.scores, [0.9, 0.2, 0.1])


def test_a_question_about_garbled_names_says_how_the_text_was_read(file):
    with pytest.raises(Doubt, match="Windows-1252"):
        cutline.read(file("класс;ответ;балл\n1;0;0,9\n0;1;0,2\n1;1;0,4\n".encode("cp1251")))
