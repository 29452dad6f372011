"""Fewer strata for large data, so that resampling it takes no longer than resampling small data."""

import numpy as np

from cutline.counts.costs import Costs
from cutline.inference.strata import Strata, strata_between, varying_columns
from cutline.kernels.arrays import Array

_ENOUGH_ROWS = 50
_FIGURES = 3


def pooled_between(costs: Costs, steps: Array) -> Strata:
    strata = strata_between(costs, steps)
    return pooled(strata) if varying_columns(costs) else strata


def pooled(strata: Strata) -> Strata:
    """Where a score bin has many rows of a class, their sums are close to normal.

    Their kinds then become one average kind and its spread, with the same means and covariances.
    """
    pools, pool = np.unique(2 * strata.score_bin + strata.positive, return_inverse=True)
    figures = np.column_stack([strata.weight, strata.regret, strata.unavoidable])
    unit = np.abs(figures).max(axis=0)
    figures /= np.where(unit, unit, 1)

    def summed(per_row: Array) -> Array:
        lines = per_row.reshape(len(pool), -1).T * strata.rows
        sums = np.column_stack([np.bincount(pool, line) for line in lines])
        return sums.reshape(len(pools), *per_row.shape[1:])

    # A few heavy rows count as few, however many light ones stand beside them.
    is_large = (summed(np.abs(figures)) ** 2 >= _ENOUGH_ROWS * summed(figures**2)).all(axis=1)
    is_large &= np.bincount(pool) > _FIGURES
    rows = np.bincount(pool, strata.rows)
    means = summed(figures) / rows[:, None]
    apart = figures - means[pool]
    variances, directions = np.linalg.eigh(summed(apart[:, :, None] * apart[:, None, :])[is_large])
    at, direction = np.nonzero(variances > 1e-12 * variances[:, -1:])
    spreads = directions[at, :, direction] * np.sqrt(variances[at, direction, None])

    score_bin, positive = pools[is_large] // 2, pools[is_large] % 2 == 1
    return strata.with_entries(
        ~is_large[pool],
        (score_bin, positive, rows[is_large], *(means[is_large] * unit).T),
        (score_bin[at], positive[at], 0, *(spreads * unit).T),
    )
