import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from cutline.counts import cumulative
from cutline.counts.census import Census
from cutline.counts.predictions import predictions
from cutline.views.class_board import ClassBoard


@pytest.fixture(params=[False, True], ids=["plain", "weighted"])
def rows(request):
    rng = np.random.default_rng(5)
    scores = rng.dirichlet(np.full(5, 0.4), 3000)
    weights = rng.lognormal(size=3000) if request.param else None
    return predictions(rng.integers(0, 5, 3000), scores, sample_weight=weights)


def cells_at(rows, shown, threshold):
    cut = ClassBoard("rows", rows.confusion, shown, rows).state(str(threshold))["cut"]
    return np.reshape(cut["cells"], (-1, min(len(shown) + 1, 5) + 1))


def test_any_classes_in_any_order_are_counted_as_scikit_learn_does(rows):
    for shown in ([0, 1, 2, 3, 4], [3, 0, 4, 1, 2], [4, 1, 2], [1, 2, 4], [3, 0, 2]):
        place = np.array([shown.index(code) if code in shown else len(shown) for code in range(5)])
        unsure = place.max() + 1
        said = np.where(rows.confidence >= 0.55, place[rows.predicted], unsure)
        expected = confusion_matrix(place[rows.truth], said, sample_weight=rows.weights)
        assert cells_at(rows, shown, 0.55) == pytest.approx(expected[:unsure])


def test_another_order_does_not_count_the_rows_again(rows, monkeypatch):
    counted = []
    monkeypatch.setattr(cumulative, "Census", lambda *given: counted.append(1) or Census(*given))
    for shown in ([0, 1, 2, 3, 4], [3, 0, 4, 1, 2], [0, 1, 2, 3, 4]):
        cells_at(rows, shown, 0.55)
    assert len(counted) == 1
