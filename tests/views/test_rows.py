import numpy as np
import pytest

import cutline
from cutline.analyses import rows
from cutline.policy.evaluation import Evaluation


@pytest.mark.parametrize("lower", [False, True])
def test_each_cell_has_its_own_rows_with_the_most_confident_first(lower, file):
    rng = np.random.default_rng(0)
    truth, scores = rng.integers(0, 2, 200), rng.random(200).round(2)
    text = "y,score\n1,\n" + "".join(f"{y},{s}\n" for y, s in zip(truth, scores, strict=True))
    data = cutline.read(file(text), lower=lower)
    outcome = Evaluation.of(data.sweep.costs(), data.sweep.at(0.5))
    flagged = scores <= 0.5 if lower else scores >= 0.5
    for cell, (label, flag) in {"tp": (1, 1), "fp": (0, 1), "fn": (1, 0), "tn": (0, 0)}.items():
        found = rows.board_cell(data, outcome, cell).table_rows() - 1
        assert sorted(found) == np.flatnonzero((truth == label) & (flagged == flag)).tolist()
        assert (np.diff(np.abs(scores[found] - 0.5)) <= 0).all()


def test_search_is_for_text_and_not_for_a_pattern(file):
    data = cutline.read(file("y,score,note\n1,0.9,A.b\n1,0.8,axb\n"))
    found = rows.board_cell(data, Evaluation.of(data.sweep.costs(), data.sweep.at(0)), "tp")
    assert found.containing("a.B").table_rows().tolist() == [0]


@pytest.mark.parametrize("cell", ["tp", "fp", "fn", "tn"])
def test_the_costliest_rows_of_a_cell_come_first(cell, file):
    rng = np.random.default_rng(1)
    columns = np.array([rng.integers(0, 2, 200), *rng.random((3, 200))])
    lines = "".join(",".join(map(str, row)) + "\n" for row in columns.T)
    data = cutline.read(file("y,score,sample_weight,amount\n" + lines))
    for threshold in (0.3, 0.7):
        outcome = Evaluation.of(data.sweep.costs(), data.sweep.at(threshold))
        found = rows.costliest(data, outcome, cell, data.amounts("amount")).table_rows()
        in_cell = rows.board_cell(data, outcome, cell).table_rows()
        assert found.tolist() == sorted(in_cell, key=lambda row: -columns[2, row] * columns[3, row])
