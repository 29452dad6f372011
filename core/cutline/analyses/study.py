"""Data and settings together: what every page and every command reports on."""

from dataclasses import dataclass, field, replace

from cutline.analyses.calibration import Calibration
from cutline.caching import cached_property
from cutline.counts.cells import CELLS, POSITIVE_CELLS, Counts
from cutline.counts.costs import Costs, Price
from cutline.counts.cut import Cut
from cutline.data.dataset import Dataset
from cutline.data.parts import DEVELOPMENT, split
from cutline.errors import CutlineError, InputError, quoted
from cutline.inference.strata import switched
from cutline.inference.uncertainty import CurveBands, curve_bands, switch_intervals
from cutline.policy.advice import Advice, Estimate, Evaluation
from cutline.policy.settings import Settings


@dataclass(frozen=True)
class LossRanking:
    """The same goal, reached by cutting score × amount."""

    score_name: str
    outcome: Evaluation
    saving: Estimate


@dataclass(frozen=True, eq=False)
class Study:
    """`scored` is every usable row. `second` is a file of final test rows, if there is one."""

    scored: Dataset
    settings: Settings = field(default_factory=Settings)
    second: Dataset | None = None

    @cached_property
    def _parts(self) -> tuple[Dataset, Dataset | None]:
        scored, name, label = self.scored, self.settings.split, self.settings.test_label
        if name and self.second:
            raise InputError("Give either a split column or a file of test rows, not both.")
        if name:
            return scored.derived("split", lambda: split(scored, name, label), (name, label))
        if self.second:
            part = scored.derived(DEVELOPMENT, lambda: replace(scored, part=DEVELOPMENT))
            return part, self.second
        return scored, None

    @cached_property
    def data(self) -> Dataset:
        """The rows on which cuts are tried and chosen."""
        return self._ranked(self._parts[0])

    @cached_property
    def test(self) -> Dataset | None:
        return self._parts[1] and self._ranked(self._parts[1])

    @cached_property
    def costs(self) -> Costs:
        return self.costs_of(self.data)

    def costs_of(self, data: Dataset) -> Costs:
        def price(cell: str) -> Price:
            factor, column = self.settings.price(cell)
            return Price(factor, data.amounts(column, cell in POSITIVE_CELLS) if column else None)

        sweep = data.sweep.restated(self.settings.prevalence, self.settings.volume)
        return Costs(sweep, Counts(*map(price, CELLS)))

    @cached_property
    def advice(self) -> Advice:
        return Advice(self.costs, self.settings.goal, self.settings.review)

    @cached_property
    def cheapest(self) -> Evaluation:
        """The cheapest single cut, even where no cut meets the requirements."""
        return Evaluation.best(self.costs)

    @property
    def calibration(self) -> Calibration:
        self.data.need_rows("Calibration")
        sweep = self.costs.sweep
        return self.data.derived("calibration", lambda: Calibration(sweep), sweep.class_scale)

    @cached_property
    def bands(self) -> CurveBands:
        return curve_bands(self.costs)

    @property
    def has_bands(self) -> bool:
        """Whether the resampling is done, so that asking for `bands` takes no time."""
        return "bands" in vars(self)

    @cached_property
    def final(self) -> Evaluation | None:
        """The recommended cut on the final test rows."""
        return self.advice.outcome.on(self.costs_of(self.test)) if self.test else None

    def usual_cut(self) -> Cut:
        """Where to start: 0.5 for probabilities, 0 for margins, else as many flags as positives."""
        sweep = self.costs.sweep
        lowest, highest = sorted(sweep.thresholds[[0, -1]])
        if lowest >= 0 and highest <= 1:
            return sweep.at(0.5)
        return sweep.at(0) if lowest < 0 < highest else sweep.top(sweep.positives)

    def _ranked(self, data: Dataset) -> Dataset:
        if not self.settings.rank_by_loss:
            return data
        column = self.settings.price("fn")[1]
        if column is None or not data.has_probabilities:
            raise InputError(
                "Ranking by expected loss needs scores between 0 and 1, and the price of a miss "
                "from a column."
            )
        amounts = data.amounts(column)
        if amounts.values.min() < 0:
            raise InputError(f"Ranking by expected loss needs {quoted(column)} to be 0 or more.")
        return data.derived(
            ("times", amounts),
            lambda: replace(data, scores=data.scores * amounts.values, times=amounts.name),
        )

    @cached_property
    def loss_ranking(self) -> LossRanking | None:
        """What ranking by expected loss would save, where it can be done."""
        if self.settings.rank_by_loss or self.settings.review:
            return None
        other = replace(self, settings=replace(self.settings, rank_by_loss=True))
        now = self.advice.outcome
        try:
            then = other.advice.outcome
        except CutlineError:
            return None
        interval, _ = switch_intervals(self.costs, switched(self.costs, now.flags, then.flags))
        saving = Estimate.around(now.cost - then.cost, interval)
        return LossRanking(other.data.score_name, then, saving)
