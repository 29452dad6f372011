"""One threshold and what it does."""

from dataclasses import dataclass, field
from typing import Any

from cutline.counts.cells import Counts
from cutline.counts.metrics import METRICS, find_metric


@dataclass(frozen=True)
class Cut(Counts):
    """The matrix at a threshold. Every metric is an attribute, and is NaN where undefined.

    A `threshold` of None flags nothing. `step` is the number of distinct scores flagged.
    """

    threshold: float | None
    step: int = field(repr=False)

    def metric(self, name: str) -> Any:
        value = find_metric(name).of(self)
        return value if isinstance(value, int) else float(value)

    def fbeta(self, beta: float) -> float:
        return float(self.metric(f"f{beta:f}"))

    @property
    def metrics(self) -> dict[str, Any]:
        return {name: self.metric(name) for name in METRICS}

    def __getattr__(self, name: str) -> Any:
        if name in METRICS:
            return self.metric(name)
        raise AttributeError(f"A cut has no {name!r}. Its metrics are: {', '.join(METRICS)}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, METRICS)]
