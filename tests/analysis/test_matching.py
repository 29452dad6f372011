import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline import Sweep
from cutline.analyses.matching import matched_steps, volume

ROWS = 1000
TRUTH = np.arange(ROWS) % 2
SMOOTH = Sweep(TRUTH, -np.arange(ROWS))


def graded(*ends):
    """A model that can flag only these numbers of rows, or all."""
    return Sweep(TRUTH, -np.searchsorted(ends, np.arange(ROWS), side="right"))


def volumes(sweeps, step, by_recall=False):
    steps = matched_steps(sweeps, np.array([step]), by_recall)[:, 0]
    return [volume(sweep.cut(own), by_recall) for sweep, own in zip(sweeps, steps, strict=True)]


@pytest.mark.parametrize(
    ("wanted", "rivals", "expected"),
    [
        (0, [(200,)], [0, 0]),
        (60, [(200,)], [200, 200]),
        (290, [(200, 400)], [200, 200]),
        (300, [(200, 400)], [200, 200]),
        (310, [(200, 400)], [400, 400]),
        (200, [(196, 201)], [200, 196]),
        (200, [(195, 204)], [200, 204]),
        (200, [(194, 205)], [205, 205]),
        (60, [(200,), range(1, ROWS)], [200, 200, 200]),
        (60, [(100, 300, 600), (200, 598)], [598, 600, 598]),
        (60, [(100,), (200,)], [ROWS] * 3),
    ],
)
def test_the_nearest_volume_above_zero_that_all_can_reach(wanted, rivals, expected):
    assert volumes([SMOOTH, *(graded(*ends) for ends in rivals)], wanted) == expected


def test_a_first_model_in_grades_moves_too():
    assert volumes([graded(100, 300, 500), graded(200, 500)], 1) == [500, 500]
    assert volumes([graded(100, 300, 500), SMOOTH], 1) == [100, 100]


@pytest.mark.parametrize(
    ("flagged", "expected"),
    [(60, [100, 100]), (280, [100, 100]), (340, [200, 200]), (198, [99, 100])],
)
def test_the_nearest_recall_that_both_can_reach(flagged, expected):
    assert volumes([SMOOTH, graded(200, 400)], flagged, by_recall=True) == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(0, 2**16),
    st.lists(st.sampled_from([2, 7, 40, 10**6]), min_size=2, max_size=4),
    st.booleans(),
    st.booleans(),
)
def test_every_stop_is_matched_within_two_percent(seed, grades, by_recall, weighted):
    rng = np.random.default_rng(seed)
    truth, weights = rng.random(300) < 0.3, rng.lognormal(size=300) if weighted else None
    sweeps = [Sweep(truth, rng.integers(0, size, 300), None, weights) for size in grades]
    every = [volume(sweep.counts(), by_recall) for sweep in sweeps]
    steps = np.arange(len(every[0]))
    matched = matched_steps(sweeps, steps, by_recall)
    first, *others = (own[at] for own, at in zip(every, matched, strict=True))
    assert all((np.abs(each - first) <= 0.0200001 * first).all() for each in others)
    assert np.array_equal(first > 0, every[0] > 0)
    gaps = [np.abs(own[:, None] - every[0]).min(axis=0) for own in every[1:]]
    can_follow = np.max(gaps, axis=0) <= 0.02 * every[0]
    assert np.array_equal(matched[0] == steps, can_follow)
