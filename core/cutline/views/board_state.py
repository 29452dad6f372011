"""The small part of the board's data that changes: the cut, the prices and the marks."""

from typing import Any

import numpy as np

from cutline.analyses.study import Study
from cutline.counts.cells import CELLS
from cutline.errors import UnmetRequirement
from cutline.policy.advice import Advice
from cutline.policy.feasible import allowed_steps, outermost
from cutline.policy.search import CHEAPEST
from cutline.views import notes
from cutline.views.board_table import Board
from cutline.views.plain_json import plain_json
from cutline.views.view import Scenario, View


def board_state(board: Board, study: Study, view: View, resampled: bool) -> dict[str, Any]:
    """With `resampled` it has the bands too. They take longer, so the board first goes without."""
    settings, outcome, review = study.settings, view.outcome(study), study.settings.review
    prices = study.costs.prices
    cautions = notes.cautions(study)
    advice: Advice | None
    try:
        advice = study.advice
    except UnmetRequirement as unmet:
        advice = None
        cautions.append(str(unmet))
    state = {
        "cut": board.stop(outcome.cut),
        "review_cut": board.stop(outcome.review_cut),
        "in_use": board.stop(view.cut_in_use(study)),
        "cheapest": board.stop(study.cheapest.cut),
        "prices": {cell: prices[cell].factor for cell in CELLS},
        "price_columns": {c: prices[c].column.name for c in CELLS if prices[c].column},
        "assumed": settings.prices_are_assumed,
        "currency": settings.currency,
        "review": review and {"price": review.price, "capacity": settings.review_capacity},
        "scale": view.scale or board.usual_scale,
        "shares": view.shares,
        "notes": cautions,
        "scenarios": [_scenario(board, study, each) for each in view.scenarios],
    }
    if advice and (review or settings.goal != CHEAPEST):
        state["recommended"] = board.stop(advice.cut)
        state["recommended_review"] = board.stop(advice.outcome.review_cut)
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


def _scenario(board: Board, study: Study, scenario: Scenario) -> dict[str, Any]:
    outcome = scenario.outcome(study)
    return {
        "name": scenario.name,
        "cut": board.stop(outcome.cut),
        "review_cut": board.stop(outcome.review_cut),
        "prices": {"fp": scenario.fp, "fn": scenario.fn},
    }
