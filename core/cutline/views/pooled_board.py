"""The board of a report whose prices or weights come from a column: fewer stops, no row's value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.analyses.disclosure import FEWEST_ROWS, PooledCounts, priced_columns
from cutline.analyses.study import Study
from cutline.counts.costs import Costs
from cutline.errors import listed
from cutline.inference.results import Band, CurveBands
from cutline.kernels.arrays import Array
from cutline.policy.evaluation import Evaluation
from cutline.views import notes
from cutline.views.board_state import Display, as_good_spans, board_state
from cutline.views.board_table import Board
from cutline.views.phrases import threshold_name
from cutline.views.plain_json import plain_json
from cutline.views.scales import ByScore, ByStops

_BAND_POINTS = 320
POOLED = (
    "So that no row's price or weight can be worked out, the board's stops differ by none or at "
    f"least {FEWEST_ROWS} of the rows that are summed."
)
UNMET = "No cut meets the requirements."
_TWO_DIGITS = [float(f"{lead}e{power}") for power in range(-12, 18) for lead in range(10, 100)]


def needs_pooling(costs: Costs) -> bool:
    sweep = costs.sweep
    return bool(priced_columns(costs)) or sweep.has_private_weights


def fit_to_send(study: Study) -> tuple[Study, list[str]]:
    """Without the policies whose sums this board cannot pool, and a note that names them."""
    in_use, kept = study.in_use, study.scenarios
    unfit = [s for s, e in kept.items() if needs_pooling(e.costs) and not study.can_show(e)]
    names = [f"“{each.name}”" for each in unfit]
    study = study.with_policies(scenarios=tuple(each for each in kept if each not in unfit))
    if in_use and needs_pooling(in_use.costs) and not in_use.ranks_like(study.evaluation):
        study, names = study.with_policies(in_use=None), ["the cut in use", *names]
    note = f"Left out, as their sums could give a row's value away: {listed(names)}."
    return study, [note] * bool(names)


def pooled_tally(
    study: Study, costs: Costs, steps: Array, wanted: Sequence[Evaluation]
) -> PooledCounts:
    settings, first = study.settings, [step for each in wanted for step in each.pair]
    sweep = PooledCounts(costs.sweep, priced_columns(costs), steps, first, settings.rank_by_loss)
    return sweep.restated(settings.prevalence, settings.volume)


def counted_on(sweep: PooledCounts, outcome: Evaluation) -> Evaluation:
    return outcome.on(Costs(sweep, outcome.costs.prices))


class PooledBoard(Board):
    """The user's own cuts keep their thresholds, and become stops in this order where they can."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._study, self.advice = study, study.advice_if_any
        self._named = [("the chosen cut", study.evaluation)]
        self._named += [("the cut in use", study.in_use)] if study.in_use else []
        self._named += [(f"“{s.name}”", e) for s, e in study.scenarios.items() if study.can_show(e)]
        wanted, steps = [outcome for _, outcome in self._named], self.steps
        if by_loss := study.settings.rank_by_loss:
            # Any other threshold would be nearly one row's score × amount.
            steps = study.costs.sweep.steps_at(_TWO_DIGITS)
        else:
            wanted += [self.advice.outcome] if self.advice else []
            wanted.append(study.cheapest)
        sweep = self.sweep = pooled_tally(study, study.costs, steps, wanted)
        by_score = ByStops(sweep, sweep.safe) if by_loss else ByScore(sweep)
        self._lay_out(Costs(sweep, study.costs.prices), sweep.safe, by_score)

    def shown(self, outcome: Evaluation) -> Evaluation:
        return counted_on(self.sweep, outcome) if needs_pooling(outcome.costs) else outcome

    def holds(self, outcome: Evaluation) -> bool:
        named = [step for _, each in self._named for step in each.pair]
        return bool(np.isin(outcome.pair, [*self.steps, *named]).all())

    def positions_of(self, steps: Array) -> dict[str, Array]:
        """The ends of spans move to the nearest stop."""
        return super().positions_of(self.steps[np.abs(self.steps - steps[:, None]).argmin(axis=1)])

    @property
    def notes(self) -> list[str]:
        """What was merged or withheld, beyond there being fewer stops."""
        said = []
        if withheld := listed(f"“{name}”" for name in self.sweep.withheld):
            said.append(
                f"A class has fewer than {FEWEST_ROWS} rows with {withheld}, so their values are "
                "withheld: each counts as 1."
            )
        cuts = [(n, each.cut) for n, each in self._named]
        cuts += [("the review cut", each.widest) for _, each in self._named if each.has_review]
        near = (f"{n} ({threshold_name(cut)})" for n, cut in cuts if cut.step not in self.steps)
        if where := listed(dict.fromkeys(near)):
            said.append(
                f"Sums at {where} are approximate: fewer than {FEWEST_ROWS} rows part it from an "
                "end or another cut, and they count at the average of the rows around them."
            )
        if not self.holds(self._study.cheapest):
            said.append("“Cheapest” is the cheapest stop in this file, not of all cuts.")
        if self.advice and self.advice.outcome.pair != self._study.cheapest.pair:
            said += ["The recommended cut has no mark."] * (not self.holds(self.advice.outcome))
        return said

    def state(self, display: Display | None) -> dict[str, Any]:
        study, advice = self._study, self.advice
        state = board_state(self, study, resampled=False, display=display)
        # The usual text about unmet requirements gives the rates of a cut that may be no stop.
        state["notes"] = [*notes.cautions(study), *[UNMET] * (advice is None), *self.notes]
        if not self.holds(study.cheapest):
            cheapest = self.steps[self._costs.total(self.steps).argmin()]
            state["cheapest"] = self.stop(self.sweep.cut(cheapest))
        if advice and not self.holds(advice.outcome):
            state.pop("recommended", None)
            state.pop("recommended_review", None)
        if not self.sweep.withheld:
            state |= {"bands": self.bands(self._resampled()), **as_good_spans(self, advice)}
        return plain_json(state)

    def _resampled(self) -> CurveBands:
        steps = np.union1d(self.steps[:: len(self.steps) // _BAND_POINTS + 1], self.steps[-1:])
        bands = self._study.sampling.curve_bands(self._study.costs, steps)
        # In full, the ends of the band would be further equations in the amounts of a pool.
        ends = (np.char.mod("%.3g", end).astype(float) for end in (bands.cost.low, bands.cost.high))
        return replace(bands, cost=Band(steps, *ends))
