"""The small part of the board's data that changes: the cut, the prices and the marks."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.analyses.study import Study
from cutline.counts.cells import CELLS
from cutline.errors import UnmetRequirement
from cutline.policy.advice import Advice
from cutline.policy.evaluation import Evaluation
from cutline.policy.feasible import allowed_steps, outermost
from cutline.policy.policy import Scenario
from cutline.policy.search import CHEAPEST
from cutline.views import notes, reasons, tables
from cutline.views.board_table import Board
from cutline.views.plain_json import plain_json


@dataclass(frozen=True)
class Display:
    """How the slider runs, and what the grid shows."""

    scale: Literal["score", "rows"] | None = None
    shares: Literal["counts", "rows", "columns"] = "counts"


def board_state(
    board: Board, study: Study, resampled: bool, display: Display | None = None
) -> dict[str, Any]:
    """With `resampled` it has the bands too. They take longer, so the board first goes without."""
    settings, review, display = study.settings, study.settings.review, display or Display()
    prices = study.costs.prices
    cautions = notes.cautions(study)
    advice: Advice | None
    try:
        advice = study.advice
    except UnmetRequirement as unmet:
        advice = None
        cautions.append(str(unmet))
    state = {
        **board.tiers(study.evaluation),
        "in_use": study.in_use and _in_use(board, study, study.in_use),
        "cheapest": board.stop(study.cheapest.cut),
        "prices": {cell: prices[cell].factor for cell in CELLS},
        "price_columns": {c: prices[c].column.name for c in CELLS if prices[c].column},
        "assumed": settings.prices_are_assumed,
        "currency": settings.currency,
        "review": review and {"price": review.price, "capacity": settings.review_capacity},
        "scale": display.scale or board.usual_scale,
        "shares": display.shares,
        "notes": cautions,
        "scenarios": [_scenario(board, study, *each) for each in study.scenarios.items()],
    }
    if advice and (review or settings.goal != CHEAPEST):
        state["recommended"], state["recommended_review"] = board.tiers(advice.outcome).values()
    if settings.require:
        allowed = advice.allowed if advice else allowed_steps(study.costs.sweep, settings.goal)
        steps = np.union1d(board.steps, outermost(allowed))
        state["ruled_out"] = board.spans(~allowed[steps], steps)
    if resampled:
        state["bands"] = board.bands(study.bands)
        state |= as_good_spans(board, advice)
    return plain_json(state)


def as_good_spans(board: Board, advice: Advice | None) -> dict[str, Any]:
    if not (advice and advice.as_good):
        return {}
    ends = board.positions_of(np.array([cut.step for cut in advice.as_good]))
    return {"as_good": {scale: [sorted(at.tolist())] for scale, at in ends.items()}}


def _in_use(board: Board, study: Study, outcome: Evaluation) -> dict[str, Any]:
    act, review = board.tiers(outcome, not outcome.ranks_like(study.evaluation)).values()
    return {**act, "review": review, "name": reasons.in_use_name(study)}


def _scenario(
    board: Board, study: Study, scenario: Scenario, outcome: Evaluation
) -> dict[str, Any]:
    elsewhere = not study.can_show(outcome)
    about = {
        "name": scenario.name,
        **board.tiers(outcome, elsewhere),
        "prices": {cell: outcome.costs.prices[cell].factor for cell in ("fp", "fn")},
    }
    if elsewhere:
        rule = tables.scenario_rule(study, scenario)
        prices = tables.scenario_prices(scenario.settings)
        about["elsewhere"] = {"rule": rule, "prices": prices, "cost": outcome.cost}
    return about
