"""Tell a batch of scores on another scale from an ordinary new one."""

from dataclasses import dataclass

import numpy as np

from cutline.errors import InputError, quoted
from cutline.kernels.arrays import Array
from cutline.reading.table import Column

_UNLIKELY = 1e-4
_STRAY_SHARE = 0.05
_ROOM_AROUND_CHANCES = 0.1


@dataclass(frozen=True)
class Scale:
    """The finite scores that a cut was chosen on."""

    low: float
    high: float
    rows: int
    share_from_0_to_1: float | None = None

    def refuse_another(self, column: Column, scores: Array) -> None:
        scores = scores[np.isfinite(scores)]
        if len(scores) and (self._lie_far_outside(scores) or self._became_chances(scores)):
            raise InputError(
                f"{column.origin.file}, column {quoted(column.name)}: the scores run from "
                f"{scores.min():.4g} to {scores.max():.4g}, and the decision was made on scores "
                f"from {self.low:.4g} to {self.high:.4g}. They are on another scale, so its "
                "threshold does not apply. Convert them, or make a decision on scores like these."
            )

    def _lie_far_outside(self, scores: Array) -> bool:
        """Chances have known ends. Other scores may go past those seen, the more so if few were."""
        low, high, rows = self.low, self.high, self.rows
        if low >= 0 and high <= 1:
            far = (scores < -_ROOM_AROUND_CHANCES) | (scores > 1 + _ROOM_AROUND_CHANCES)
            return bool(far.mean() > _STRAY_SHARE)
        width = np.float64(high - low)
        far = (scores < low - width) | (scores > high + width)
        if far.mean() <= _STRAY_SHARE:
            return False
        from scipy.special import bdtrc  # slow to import, and seldom reached

        # A new row like the old ones is the lowest or the highest of all with this chance.
        outside = min(2 / (rows + 1), 1)
        return bool(bdtrc(int(far.sum()) - 1, len(scores), outside) < _UNLIKELY)

    def _became_chances(self, scores: Array) -> bool:
        """All from 0 to 1, which many of the old scores were not, and too many to be luck."""
        share = self.share_from_0_to_1
        if share is None or share > 1 - _STRAY_SHARE or scores.min() < 0 or scores.max() > 1:
            return False
        draws = len(np.unique(scores[(scores > 0) & (scores < 1)]))
        return draws > 1 and ((share * self.rows + 1) / (self.rows + 2)) ** draws < _UNLIKELY
