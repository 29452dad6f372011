import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

import cutline


def fitted(classes):
    rng = np.random.default_rng(0)
    codes = np.arange(240) % len(classes)
    features = np.eye(len(classes))[codes] + rng.normal(0, 0.4, (240, len(classes)))
    truth = np.array(classes)[codes]
    model = LogisticRegression().fit(features, truth)
    return truth, model.predict_proba(features), model.predict(features)


@pytest.mark.parametrize("frame", [np.asarray, np.ndarray.tolist, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "classes",
    [[1, 2, 3], [10, 2, -1], [True, False], ["b", "C", "a10", "a9"], ["10", "9", "1"], [2.0, 1.0]],
)
def test_unnamed_columns_are_the_sorted_classes(classes, frame):
    truth, scores, said = fitted(classes)
    expected = confusion_matrix(truth, said).tolist()
    assert cutline.matrix(truth, frame(scores)).counts.tolist() == expected
    assert (
        cutline.predictions(pd.Series(truth), frame(scores)).confusion.counts.tolist() == expected
    )


def test_a_class_that_does_not_occur_is_asked_about_unless_codes_fit():
    scores = np.eye(3)
    assert cutline.matrix([1, 2], scores[1:]).accuracy == 1
    for truth in ([1, 2], [1, 3], ["a", "b"]):
        with pytest.raises(cutline.Doubt, match="labels"):
            cutline.matrix(truth, scores[:2])
    assert cutline.matrix([1, 2], scores[:2], labels=[1, 2, 3]).accuracy == 1
    assert cutline.matrix([1, 2, 3], scores, sample_weight=[1, 1, 0]).accuracy == 1


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("prefix", ["", "p_"])
def test_labels_order_named_columns_and_do_not_rename_them(frame, prefix):
    truth, scores, said = fitted(["cat", "dog", "fox"])
    named = frame({prefix + name: scores[:, at] for at, name in enumerate(["cat", "dog", "fox"])})
    labels = ["fox", "cat", "dog"]
    expected = confusion_matrix(truth, said, labels=labels).tolist()
    assert cutline.matrix(truth, named, labels).counts.tolist() == expected
    rows = cutline.predictions(truth, named, labels)
    assert rows.cheapest_decisions(1 - np.eye(3)).counts.tolist() == expected


def test_labels_that_contradict_the_columns_are_refused():
    with pytest.raises(cutline.InputError, match="after their classes"):
        cutline.matrix(["a", "b"], {"a": [1, 0], "x": [0, 1]}, labels=["b", "a"])


@pytest.mark.parametrize("values", [[True, False, True], [1.0, 2.5, 1.0], [3, 1, 3]])
def test_a_categorical_has_the_classes_of_its_values(values):
    plain = cutline.matrix(values, values)
    for column in (pd.Categorical(values), pd.Series(values, dtype="category")):
        found = cutline.matrix(column, values)
        assert (found.classes, found.accuracy) == (plain.classes, 1)


def test_ones_and_zeros_name_true_and_false():
    truth = [True, False]
    assert cutline.matrix(truth, truth, labels=[1, 0]).classes == ("True", "False")
    assert cutline.matrix(truth, {1: [0.9, 0.2], 0: [0.1, 0.8]}).accuracy == 1
