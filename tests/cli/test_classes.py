import numpy as np
import polars as pl
import pytest
from sklearn.metrics import confusion_matrix

from tests.driving import ROOT

DATA = ROOT / "data"


def test_the_bottle_faults(answer, command):
    found = answer("matrix", DATA / "bottle_faults.csv")
    order = [found["classes"].index(name) for name in ("fine", "cracked", "underfilled", "askew")]
    assert np.array(found["counts"])[np.ix_(order, order)].tolist() == [
        [10_608, 0, 0, 217],
        [59, 175, 0, 0],
        [250, 0, 339, 0],
        [26, 0, 0, 326],
    ]
    assert (
        "250 of 589 underfilled were called fine."
        in command("matrix", DATA / "bottle_faults.csv")[1]
    )
    assert "no cut to move" in found["notes"][-1]


def test_the_mugs(answer):
    found = answer("matrix", DATA / "mugs.csv")
    assert found["accuracy"] == 0.65
    assert found["per_class"][1] == pytest.approx(
        {"class": "mug", "rows": 10, "recall": 0.8, "precision": 8 / 13, "f1": 16 / 23}
    )


def test_the_digits_with_abstaining_and_prices(answer, command, file):
    frame = pl.read_csv(DATA / "digits.csv")
    truth, scores = frame["digit"].to_numpy(), frame.drop("digit").to_numpy()
    said, sure = scores.argmax(axis=1), scores.max(axis=1) >= 0.6
    prices = file("  1 8\n1 0 1\n8 25 0", "prices.txt")
    words = ("matrix", DATA / "digits.csv", "--threshold", 0.6, "--prices", prices)
    found = answer(*words)
    assert found["counts"] == confusion_matrix(truth, said).tolist()
    assert found["abstain"]["counts"] == confusion_matrix(truth[sure], said[sure]).tolist()
    assert sum(found["abstain"]["unsure"]) == np.sum(~sure)
    assert found["cost"]["total"] == np.sum(truth != said) + 24 * np.sum((truth == 8) & (said == 1))
    assert found["cheapest_decisions"]["counts"][8][1] < found["counts"][8][1]
    assert "lowest expected cost" in command(*words)[1]


LAYOUTS = {
    "by name, with an absent class": (
        "y,p_c,p_a,p_b\na,.1,.7,.2\nb,.6,.2,.2\n",
        [],
        "abc",
        [(0, 0), (1, 2)],
    ),
    "in the order given": (
        "y,a,b\na,.2,.7\nb,.1,.3\n",
        ["--score", "b", "--score", "a"],
        "ba",
        [(0, 0), (1, 0)],
    ),
    "by position": (
        "y,u,v,w\n0,.8,.1,.1\n2,.1,.6,.3\n1,.2,.7,.1\n",
        [],
        "012",
        [(0, 0), (1, 1), (2, 1)],
    ),
    "numbered from 1": (
        "y,p1,p2,p3\n0,.8,.1,.1\n2,.1,.6,.3\n1,.2,.7,.1\n",
        [],
        "012",
        [(0, 0), (1, 1), (2, 1)],
    ),
    "a class with no column": (
        "y,p_a,p_b\na,.9,.1\nb,.2,.8\nc,.6,.4\n",
        [],
        "abc",
        [(0, 0), (1, 1), (2, 0)],
    ),
    "labels spelled differently": (
        "truth,pred\nA,a \nB,A\nA,c\n",
        [],
        "ABc",
        [(0, 0), (0, 2), (1, 0)],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_columns_are_matched_to_classes(layout, answer, file):
    text, options, classes, cells = LAYOUTS[layout]
    found = answer("matrix", file(text), *options)
    assert found["classes"] == list(classes)
    assert [tuple(cell) for cell in np.argwhere(found["counts"])] == cells
    assert any("by position" in note for note in found["notes"]) == (classes == "012")


def test_a_class_that_is_never_predicted(answer, file):
    found = answer("matrix", file("truth,pred\na,a\nb,a\n,a\n"))
    assert (found["never_predicted"], found["per_class"][1]["precision"]) == (["b"], None)
    assert (found["rows"], found["left_out"]) == (2, 1)


def test_a_matrix_from_a_slide(answer, file):
    slide = file("mug 8 5\nglass 2 5")
    assert "transposed" in answer("matrix", slide, "--counts", "--class-sizes", "10 10")["notes"][0]
    assert answer("matrix", slide, "--counts", "--truth-axis", "columns")["counts"] == [
        [8, 2],
        [5, 5],
    ]


def test_a_slide_of_shares_asks_for_sizes_and_then_gives_counts(answer, command, file):
    slide = file("\tActual spam\tActual ham\nPredicted spam\t80%\t3%\nPredicted ham\t20%\t97%")
    for sizes in ([], ["--class-sizes", "100"]):
        status, _, errors = command("matrix", slide, "--counts", *sizes)
        assert (status, "--class-sizes" in errors) == (2, True)
    assert command("matrix", slide, "--counts", "--class-sizes", "inf 0")[0] == 2
    found = answer("matrix", slide, "--counts", "--class-sizes", "100 900")
    assert found["counts"] == [[80, 20], [27, 873]]
    assert '"Actual" names the columns' in found["notes"][0]


@pytest.mark.parametrize(
    "prices", ["Predicted \\ Actual\t1\t0\n0\t50\t-\n1\t\t2", "TP 0 FN 50 FP 2 TN 0"]
)
def test_prices_are_read_as_a_slide_is(prices, answer, file):
    words = ("matrix", file("870 30\n20 80"), "--counts", "--prices", file(prices, "prices.txt"))
    assert answer(*words)["cost"]["total"] == 20 * 50 + 30 * 2
