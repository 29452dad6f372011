"""The cuts that are cheapest at some pair of prices."""

import numpy as np

from cutline.analysis.arrays import Array


def hull_corners(alarms: Array, catches: Array) -> Array:
    """The places of the corners of the upper convex hull of two running totals.

    Those corners are where an isotonic fit of the share of catches steps down.
    """
    from scipy.optimize import isotonic_regression  # slow to import, and few commands need it

    # A corner is reached by a catch and not left by a free one: that rules out most places.
    gained = catches[1:] > catches[:-1]
    free = gained & (alarms[1:] <= alarms[:-1])
    places = np.concatenate([[0], np.flatnonzero(gained[:-1] & ~free[1:]) + 1, [len(gained)]])
    gains = np.maximum(np.diff(catches[places]), 0)
    sizes = gains + np.maximum(np.diff(alarms[places]), 0)
    moves = np.flatnonzero(sizes)
    if not len(moves):
        return places[[0, -1]]
    fit = isotonic_regression(gains[moves] / sizes[moves], weights=sizes[moves], increasing=False)
    return np.unique([0, *places[moves[fit.blocks[1:] - 1] + 1], len(alarms) - 1])
