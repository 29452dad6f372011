"""What the board is sent is exact, and is strict JSON, whatever the scores are like."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline import Sweep
from cutline.analyses.study import Study
from cutline.counts.decimals import parse_threshold
from cutline.data.in_memory import scored_from_sweep
from cutline.views.board_state import board_state
from cutline.views.board_table import Board
from cutline.views.record import decision_record
from tests.slow_answers import count, scored_rows


def board_of(sweep):
    study = Study(scored_from_sweep(sweep, "test", "score", {}))
    return study, Board(study)


@settings(max_examples=60)
@given(scored_rows(most=8), st.booleans())
def test_every_stop_is_what_its_threshold_counts(rows, lower):
    study, board = board_of(Sweep(*rows, lower=lower))
    stops = json.loads(board.json)["stops"]
    for at, text in enumerate(stops["threshold"]):
        cells = tuple(stops[cell][at] for cell in ("tp", "fp", "fn", "tn"))
        assert cells == count(*rows, parse_threshold(text), lower=lower)
        assert sum(stops[f"{cell}_dots"][at] for cell in ("tp", "fp", "fn", "tn")) == 1000
    for scale in ("at_score", "at_rows"):
        assert stops[scale] == sorted(stops[scale], reverse=not lower)
    json.dumps(board_state(board, study, resampled=True), allow_nan=False)
    assert "nan" not in decision_record(study)


def test_the_stops_of_large_data_hold_the_cheapest_cut_for_any_prices():
    rng = np.random.default_rng(0)
    truth = rng.random(300_000) < 0.05
    sweep = Sweep(truth, rng.normal(2.0 * truth))
    steps = board_of(sweep)[1].steps
    assert len(steps) < 4000
    assert all(sweep.best(fn_cost=price).step in steps for price in np.geomspace(0.01, 1e4, 60))


@pytest.mark.parametrize(("power", "scale"), [(1, "score"), (500, "rows")])
def test_scores_piled_near_zero_open_by_rows(power, scale):
    rng = np.random.default_rng(0)
    assert (
        board_of(Sweep(rng.integers(0, 2, 5000), rng.random(5000) ** power))[1].usual_scale == scale
    )
