"""The cuts that are cheapest at some pair of prices."""

from typing import Any

import numpy as np

from cutline.kernels.arrays import Array


def hull_corners(alarms: Array, catches: Array) -> Array:
    """The places of the two ends, and of the corners of the upper hull, of two rising totals.

    Those corners are where an isotonic fit of the share of catches steps down. scipy could fit
    it, but takes longer to import than this takes on ten million rows.
    """
    # A corner is reached by a catch and not left by a free one: that rules out most places.
    gained, last = catches[1:] > catches[:-1], len(catches) - 1
    free = gained & (alarms[1:] <= alarms[:-1])
    places = np.concatenate([[0], np.flatnonzero(gained & ~np.append(free[1:], False)) + 1])
    if alarms[last] > alarms[places[-1]]:
        places = np.append(places, last)
    points = np.array([alarms[places], catches[places], places], float)

    # Whole rounds while each drops a good share of the points, and then one point at a time.
    before = np.inf
    while 2 < points.shape[1] < 0.9 * before:
        before = points.shape[1]
        bulges = _bulges(points[:, :-2], points[:, 1:-1], points[:, 2:])
        points = points.compress(np.pad(bulges, 1, constant_values=True), axis=1)
    hull: list[list[float]] = []
    for point in points.T.tolist():
        while len(hull) > 1 and not _bulges(hull[-2], hull[-1], point):
            hull.pop()
        hull.append(point)
    return np.unique([*(int(place) for *_, place in hull), last])


def _bulges(left: Any, middle: Any, right: Any) -> Any:
    """Whether the middle point lies above the line between the other two."""
    rise, run = middle[1] - left[1], middle[0] - left[0]
    return rise * (right[0] - middle[0]) > (right[1] - middle[1]) * run
