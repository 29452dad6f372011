import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

import cutline
from cutline import Confusion, InputError
from cutline.counts.confusion import merged_prices, price_table
from cutline.reading.slides.matrix import read_counts
from cutline.views import class_findings

LABELS = st.sampled_from([[0, 1, 2, 3], [-5, 2, 10, 10**12], ["a", "b", "c", "d"]])
COLUMNS = st.sampled_from([list, np.array, pd.Series, pl.Series, pa.array, pd.Categorical])
PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30)


@pytest.mark.filterwarnings("ignore:A single label")
@given(PAIRS, LABELS, COLUMNS, st.booleans())
def test_the_matrix_and_its_averages_agree_with_scikit_learn(pairs, labels, column, weighted):
    truth, said = ([labels[code] for code in side] for side in zip(*pairs, strict=True))
    weights = np.linspace(0.5, 3, len(pairs)) if weighted else None
    found = cutline.matrix(column(truth), column(said), sample_weight=weights)
    assert found.classes == tuple(map(str, sorted({*truth, *said})))
    assert found.counts == pytest.approx(sk.confusion_matrix(truth, said, sample_weight=weights))
    for average in ("macro", "micro"):
        *expected, _ = sk.precision_recall_fscore_support(
            truth, said, average=average, sample_weight=weights, zero_division=np.nan
        )
        own = [found.metric(name, average) for name in ("precision", "recall", "f1")]
        assert own == pytest.approx(expected)
    expected = sk.f1_score(truth, said, average="weighted", sample_weight=weights)
    assert found.metric("f1", "weighted") == pytest.approx(expected)


def test_small_integer_types_do_not_overflow():
    labels = np.array([-100, 100, 100], np.int8)
    assert cutline.matrix(labels, labels[::-1]).counts.tolist() == [[0, 1], [1, 1]]


@pytest.mark.parametrize(
    "arguments",
    [([1, None], [1, 1]), ([1, 2], [1]), ([], []), ([1.0, np.nan], [1, 1]), (range(1001),) * 2],
)
def test_bad_labels_are_refused(arguments):
    with pytest.raises(InputError):
        cutline.matrix(*arguments)


def test_mugs_and_glasses():
    mugs, mended = (
        Confusion(counts, ["mug", "glass"]) for counts in ([[8, 2], [5, 5]], [[8, 2], [4, 6]])
    )
    assert (mugs.accuracy, mugs.metric("recall")[0], mugs.metric("precision")[0]) == (
        0.65,
        0.8,
        8 / 13,
    )
    assert (mended.accuracy, mended.metric("recall")[0], mended.metric("precision")[0]) == (
        0.7,
        0.8,
        8 / 12,
    )
    mug, glass = mugs.against_rest("mug"), mugs.against_rest("glass")
    assert (glass.tp, glass.fp, glass.fn, glass.tn) == (mug.tn, mug.fn, mug.fp, mug.tp)
    assert "accuracy from 65.0% to 70.0%" in class_findings.what_changed(mugs, mended, "mug")


def random_predictions():
    rng = np.random.default_rng(0)
    scores = rng.dirichlet([1, 1, 1], 200)
    truth = np.array([rng.choice(3, p=row) for row in scores])
    return truth, scores, cutline.predictions(truth, scores)


def test_abstaining_and_merging_count_the_right_rows():
    truth, scores, rows = random_predictions()
    said, sure = scores.argmax(axis=1), scores.max(axis=1) >= 0.6
    assert np.array_equal(rows.answered(0.6), sk.confusion_matrix(truth[sure], said[sure]))
    assert rows.abstaining.at(0.6).precision == pytest.approx(np.mean(truth[sure] == said[sure]))
    merged = rows.merged([["0", "2"]]).confusion
    assert merged.classes == ("0 + 2", "1")
    assert np.array_equal(merged.counts, sk.confusion_matrix(truth == 1, said == 1))


def test_decisions_by_the_lowest_expected_cost():
    truth, scores, rows = random_predictions()
    prices = np.array([[0, 1, 1], [9, 0, 4], [1, 2, 0]])
    slow = [min(range(3), key=lambda said, row=row: row @ prices[:, said]) for row in scores]
    cheapest = rows.cheapest_decisions(prices)
    assert np.array_equal(cheapest.counts, sk.confusion_matrix(truth, slow))
    assert cheapest.cost(prices) == prices[truth, slow].sum() < rows.confusion.cost(prices)


def test_of_a_thousand_classes_the_most_confused_are_shown_side_by_side():
    counts = np.eye(1000, dtype=int) * 50
    for (row, column), size in {(7, 900): 30, (500, 3): 20, (41, 42): 5}.items():
        counts[row, column] = size
    confusion = Confusion(counts)
    assert confusion.most_confused(4) == [7, 900, 500, 3]
    assert confusion.most_confused(2, around=[42]) == [42, 41]
    order = confusion.in_confusion_order([3, 7, 500, 900])
    assert {frozenset(pair) for pair in (order[:2], order[2:])} == {
        frozenset({7, 900}),
        frozenset({3, 500}),
    }
    folded, names, _ = confusion.folded([7, 900])
    assert (names[-1], folded.sum()) == ("998 others", counts.sum())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1008 2\n5 5", None),
        ("1,008 2 / 5 5", None),
        ("1008,2\n5,5", None),
        ('"1,008",2\n5,5', None),
        ("1,008, 2\n5, 5", None),
        ("1.008;2\n5;5", None),
        ("array([[1008,    2],\n       [   5,    5]])", None),
        ("mug 1008 2\nwine glass 5 5", ["mug", "wine glass"]),
        ("\tglass\tmug\nmug\t2\t1,008\nglass\t5\t5", ["mug", "glass"]),
        (
            "Results\n,mug,glass,Total\nmug,1008,2,1010\nglass,5,5,10\nTotal,1013,7,1020",
            ["mug", "glass"],
        ),
        ("| | a | b |\n|---|---|---|\n| a | 1008 | 2 |\n| b | 5 | 5 |", ["a", "b"]),
        ("  0 1\n0 1008 2\n1 5 5", ["0", "1"]),
    ],
)
def test_a_matrix_as_it_is_typed(text, names):
    counts, found, *_ = read_counts(text)
    assert (counts.tolist(), found) == ([[1008, 2], [5, 5]], names)


@pytest.mark.parametrize("text", ["", "8 2\n5", "8 2 1\n5 5 1", "8 2\n5 x"])
def test_a_table_that_is_not_square_is_refused(text):
    with pytest.raises(InputError):
        read_counts(text)


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([[8, 2], [5, 5]], "fits"),
        ([[8, 5], [2, 5]], "is transposed"),
        ([[8, 2], [5, 4]], "has 1 row of “glass” missing"),
        ([[8, 5], [2, 4]], "looks transposed"),
        ([[8, 2], [2, 8]], "cannot tell"),
    ],
)
def test_the_real_class_sizes_show_what_is_wrong_with_a_slide(counts, words):
    assert words in class_findings.size_check(Confusion(counts, ["mug", "glass"]), [10, 10])


def test_true_and_false_answer_a_truth_of_ones_and_zeros(file, answer):
    found = cutline.matrix([1, 0, 1], np.array([0.9, 0.6, 0.1]) >= 0.5)
    assert (found.classes, found.counts.tolist()) == (("0", "1"), [[0, 1], [1, 1]])
    path = file("y_true,y_pred\n1,True\n0,True\n1,False\n")
    assert answer("matrix", path)["counts"] == found.counts.tolist()


def test_a_merged_class_is_as_sure_as_its_summed_score():
    truth, scores, rows = random_predictions()
    is_1 = scores.argmax(axis=1) == 1
    summed = scores[:, 0] + scores[:, 2]
    assert (is_1 & (summed > scores[:, 1])).any()  # overtaken, and still the answer
    merged = rows.merged([["0", "2"]])
    for threshold in (0.3, 0.5, 0.8):
        sure = np.where(is_1, scores[:, 1], summed) >= threshold
        expected = sk.confusion_matrix(truth[sure] == 1, is_1[sure])
        assert np.array_equal(merged.answered(threshold), expected)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_summed_scores_reach_the_threshold_that_they_add_up_to(kind):
    scores = np.array([[0.7, 0.1, 0.2], [0.1, 0.1, 0.8], [0.2, 0.5, 0.3]], kind)
    merged = cutline.predictions(list("acb"), scores).merged([["a", "b"]])
    assert merged.answered(0.8).tolist() == [[1, 0], [0, 1]]


def test_logits_are_not_summed():
    logits = np.array([[2, -5, 0], [-1, -1, 3], [1, 4, 0]])
    assert cutline.predictions(list("acb"), logits).merged([["a", "b"]]).confidence.tolist() == [
        2,
        3,
        4,
    ]


def test_a_merge_keeps_what_the_other_mistakes_cost():
    _, _, rows = random_predictions()
    prices = {("0", "1"): 30.0, ("1", "2"): 7.0}
    merged = rows.merged([["0", "2"]]).confusion
    carried = merged_prices(rows.confusion, ["0", "2"], prices)
    counts = rows.confusion.counts
    expected = 30 * counts[0, 1] + counts[2, 1] + counts[1, 0] + 7 * counts[1, 2]
    assert merged.cost(price_table(merged.classes, carried)) == pytest.approx(expected)
    assert carried.items() > prices.items()
