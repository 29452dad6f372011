import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from cutline import InputError, Sweep
from cutline.kernels.sorting import ranking
from tests.slow_answers import FINITE_SCORES, SCORES, cells, count, every_threshold, scored_rows


@given(scored_rows(), SCORES, st.booleans())
def test_any_threshold_gives_the_slow_count(rows, threshold, lower):
    cut = Sweep(*rows, lower=lower).at(threshold)
    assert cells(cut) == count(*rows, threshold, lower=lower)
    assert cut.threshold == threshold
    assert all(type(cell) is int for cell in cells(cut))


@given(scored_rows(), st.booleans(), st.sampled_from([np.float64, np.float32]))
def test_every_picked_threshold_makes_its_own_cut(rows, lower, kind):
    with np.errstate(over="ignore"):
        truth, scores = rows[0], rows[1].astype(kind)
    sweep = Sweep(truth, scores, lower=lower)
    for step, score in enumerate(every_threshold(scores, lower)):
        cut = sweep.cut(step)
        assert cells(cut) == count(truth, scores, score, lower=lower)
        assert sweep.at(cut.threshold).step == step


@given(st.lists(st.integers(-3000, 3000), min_size=2, max_size=2, unique=True))
def test_no_shorter_decimal_makes_the_cut(pair):
    def digits(thousandths):
        return len(f"{abs(thousandths) / 1000:g}")

    low, high = sorted(pair)
    picked = Sweep([0, 1], [low / 1000, high / 1000]).cut(1).threshold
    assert digits(round(picked * 1000)) == min(map(digits, range(low + 1, high + 1)))


@given(scored_rows(FINITE_SCORES, both_classes=True), st.data())
def test_curves_and_areas_agree_with_scikit_learn(rows, data):
    truth, scores = rows
    weights = st.lists(st.floats(0.01, 50), min_size=len(truth), max_size=len(truth))
    weights = data.draw(st.none() | weights)
    sweep = Sweep(truth, scores, sample_weight=weights)
    _, fp, _, tp, thresholds = metrics.confusion_matrix_at_thresholds(
        truth, scores, sample_weight=weights
    )
    assert sweep.thresholds.tolist() == thresholds.tolist()
    assert sweep.tp == pytest.approx(tp)
    assert sweep.fp == pytest.approx(fp)
    assert sweep.roc_auc == pytest.approx(metrics.roc_auc_score(*rows, sample_weight=weights))
    assert sweep.average_precision == pytest.approx(
        metrics.average_precision_score(*rows, sample_weight=weights)
    )


@given(scored_rows(), st.integers(0, 99))
def test_weights_are_repeats_and_a_weight_of_zero_is_absence(rows, seed):
    weights = np.random.default_rng(seed).integers(0, 4, len(rows[0]))
    weights[0] = 2
    weighted = Sweep(*rows, sample_weight=weights)
    repeated = Sweep(*(np.repeat(column, weights) for column in rows))
    assert weighted.thresholds.tolist() == repeated.thresholds.tolist()
    assert weighted.best(fn_cost=3) == repeated.best(fn_cost=3)


def test_row_order_changes_no_bit_of_weighted_counts():
    rng = np.random.default_rng(1)
    truth, scores = rng.integers(0, 2, 5000), rng.normal(size=5000).round(1)
    weights, order = rng.lognormal(0, 6, 5000), rng.permutation(5000)
    first = Sweep(truth, scores, sample_weight=weights)
    second = Sweep(truth[order], scores[order], sample_weight=weights[order])
    assert (first.tp.tolist(), first.fp.tolist()) == (second.tp.tolist(), second.fp.tolist())
    assert first.positives == pytest.approx(math.fsum(weights[truth == 1]), rel=1e-14)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("shape", ["signed", "float32", "ties", "last bits"])
def test_inputs_large_enough_for_threads(shape, lower):
    rng = np.random.default_rng(2)
    truth, scores = rng.integers(0, 2, 450_000), rng.normal(size=450_000)
    scores = {
        "signed": scores,
        "float32": scores.astype(np.float32),
        "ties": scores.round(2),
        "last bits": np.sign(scores) + scores * 1e-11,
    }[shape]
    toward_positive = -scores if lower else scores
    _, fp, _, tp, _ = metrics.confusion_matrix_at_thresholds(truth, toward_positive)
    for weights in (None, np.ones(len(truth))):
        sweep = Sweep(truth, scores, sample_weight=weights, lower=lower)
        assert np.array_equal(sweep.tp, tp)
        assert np.array_equal(sweep.fp, fp)
    assert np.array_equal(ranking(scores, lower), np.argsort(-toward_positive, kind="stable"))


def test_float32_scores_compare_in_float32():
    scores = np.array([0.7, 0.1], np.float32)
    assert float(scores[0]) < 0.7
    sweep = Sweep([1, 0], scores)
    assert sweep.at(0.7).tp == 1
    assert sweep.best().threshold == 0.7


def test_a_number_of_rows_never_splits_a_tie():
    sweep = Sweep([1, 1, 0, 0], [0.9, 0.7, 0.7, 0.1])
    assert [sweep.top(rows).flagged for rows in range(6)] == [0, 1, 1, 3, 4, 4]


@given(scored_rows(), st.data())
def test_the_rows_that_flip_are_a_slice(rows, data):
    sweep, thresholds = Sweep(*rows), every_threshold(rows[1])
    first, last = sorted(data.draw(st.integers(1, sweep.last_step)) for _ in range(2))
    flipped = (rows[1] >= thresholds[last]) & (rows[1] < thresholds[first])
    assert sorted(sweep.rows_between(first, last)) == np.flatnonzero(flipped).tolist()


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        ([1, 0, 1], None),
        ([1.0, -1.0, 1.0], None),
        ([True, False, True], None),
        ([True, False, True], 1),
        (["Yes", "no", "Yes"], None),
        (["mug", "glass", "mug"], "mug"),
        ([0, 1, 0], 0),
    ],
)
def test_columns_of_any_library(column, labels, pos_label):
    scores = column([0.2, 0.9, 0.6])
    assert cells(Sweep(column(labels), scores, pos_label).at(0.5)) == (1, 1, 1, 0)
    assert np.asarray(scores).tolist() == [0.2, 0.9, 0.6]


def test_changing_the_input_later_changes_nothing():
    scores = np.array([0.9, 0.1])
    sweep = Sweep([1, 0], scores)
    scores[:] = [0.1, 0.9]
    assert sweep.best(fn_cost=[5, 5]).tp == 1


def test_one_class_leaves_the_areas_undefined():
    sweep = Sweep([0, 0], [0.1, 0.2])
    assert math.isnan(sweep.roc_auc)
    assert math.isnan(sweep.average_precision)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([], []), "empty"),
        (([1, 0], [0.5]), "2 values for 1 rows"),
        (([1, 0], [0.5, np.nan]), "missing at position 1"),
        (([1, 0], [0.5, None]), "missing at position 1"),
        (([1, None], [0.5, 0.1]), "missing at position 1"),
        (([1, np.nan], [0.5, 0.1]), "missing at position 1"),
        ((pd.Series(["yes", pd.NA], dtype="string"), [0.5, 0.1]), "missing"),
        (([1, 0], ["high", "low"]), "must hold numbers"),
        (([1, 0], [[0.5, 0.5], [0.1, 0.9]]), "one column"),
        (([1, 0], [2**60, 2**60 + 1]), "would round"),
        (([0, 1, 2], [0.1, 0.2, 0.3]), "more than two classes"),
        (([1, 2], [0.1, 0.2]), "pos_label"),
        ((["a", "b"], [0.1, 0.2], "c"), '"c" is not in y_true'),
        (([1, 0], [0.1, 0.2], None, [1, -1]), "negative at position 1"),
        (([1, 0], [0.1, 0.2], None, [1, np.inf]), "infinite"),
        (([1, 0], [0.1, 0.2], None, [0, 0]), "Every weight is 0"),
    ],
)
def test_bad_input_names_its_cause(arguments, words):
    with pytest.raises(InputError, match=words):
        Sweep(*arguments)


def test_a_sweep_can_be_sent_to_another_process():
    sweep = Sweep([1, 0, 1], [0.9, 0.6, 0.1], sample_weight=[1, 2, 3])
    best = sweep.advise(fn_cost=[4, 0, 1]).cost
    assert pickle.loads(pickle.dumps(sweep)).advise(fn_cost=[4, 0, 1]).cost == best


@pytest.mark.parametrize(
    "column",
    [
        pl.Series,
        lambda labels: pl.Series(labels, dtype=pl.Categorical),
        lambda labels: pl.Series(labels, dtype=pl.Enum(["odd", "ok", "fraud"])),
        lambda labels: pd.Series(labels, dtype="string"),
        lambda labels: pd.Series(labels, dtype="category"),
        lambda labels: pa.chunked_array([labels[:1], labels[1:]]),
    ],
)
def test_a_data_frames_text_labels_act_as_a_list_does(column):
    scores = [0.9, 0.6, 0.4, 0.1]
    for odd, complaint in (("odd", "more than two classes"), (None, "missing")):
        truth = column(["fraud", "ok", "fraud", odd])
        sweep = Sweep(truth, scores, "fraud", [1, 1, 1, 0])
        assert (cells(sweep.at(0.5)), sweep.negative_label) == ((1, 1, 1, 0), "ok")
        with pytest.raises(InputError, match=complaint):
            Sweep(truth, scores, "fraud")
    with pytest.raises(InputError, match="missing at position 1"):
        Sweep(column(["fraud", None]), [0.9, 0.1], "fraud")


def test_more_repeats_than_can_be_counted_are_refused():
    with pytest.raises(InputError, match="limit"):
        Sweep([1, 0], [0.9, 0.1], sample_weight=[1e19, 1], weight_kind="repeats")
