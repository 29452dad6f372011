"""A scenario in the form that a decision file and a link hold, and back."""

from dataclasses import replace

import msgspec
from msgspec.structs import asdict

from cutline.decisions import format_2
from cutline.policy.policy import Policy, Scenario, Score
from cutline.policy.settings import Settings


def saved_score(score: Score | None) -> format_2.Score | None:
    return format_2.Score(*score) if score else None


def loaded_score(score: format_2.Score | None) -> Score | None:
    return Score(**asdict(score)) if score else None


def saved_scenario(scenario: Scenario) -> format_2.Scenario:
    act, review = scenario.policy.texts
    fp, fn = (scenario.settings.price(cell)[0] for cell in ("fp", "fn"))
    prices = msgspec.convert(scenario.settings, format_2.Prices, from_attributes=True)
    score = saved_score(scenario.policy.score)
    return format_2.Scenario(scenario.name, act, fp, fn, review, score, prices, scenario.positive)


def loaded_scenario(saved: format_2.Scenario, settings: Settings) -> Scenario:
    own = settings.with_factors(fp=saved.fp, fn=saved.fn)
    own = replace(own, **asdict(saved.prices)) if saved.prices else own
    review = None if own.review_cost is None else saved.review_threshold or saved.threshold
    policy = Policy.typed(saved.threshold, review, score=loaded_score(saved.score))
    assert policy
    return Scenario(saved.name, policy, own, saved.positive)
