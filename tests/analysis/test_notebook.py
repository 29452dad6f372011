import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import notebook


@pytest.mark.parametrize("name", ["amount", "risk", "Risk", "score", "fp_cost", 5, "0.5", " a  b"])
@pytest.mark.parametrize("other", ["same", None])
def test_each_price_is_its_own_column_whatever_its_name(name, other, monkeypatch):
    truth, scores = [1, 1, 0, 0], pd.Series([0.9, 0.2, 0.7, 0.1], name="risk")
    amount = pd.Series([100.0, 200, 300, 400], name=name)
    alarms = amount * 0.02 if other else np.asarray(amount * 0.02)
    monkeypatch.setattr(notebook, "board_report", lambda study, *_: study)
    study = cutline.board(truth, scores, fn_cost=amount, fp_cost=alarms)
    assert study.data.scores.tolist() == scores.tolist()
    assert (study.cheapest.cut.threshold, study.cheapest.cost) == (0.2, 6)
    assert study.costs.total(study.costs.sweep.at(0.5).step) == 206
