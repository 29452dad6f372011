"""What to do with a row, by its score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cutline.counts.decimals import parse_threshold, threshold_text
from cutline.policy.settings import PRICE_FIELDS, Settings


class Score(NamedTuple):
    """What a policy cuts: a column, in one direction, perhaps `times` an amount."""

    column: str
    lower: bool = False
    times: str | None = None


@dataclass(frozen=True)
class Policy:
    """A threshold for each tier, strictest first: one to act on, and one more to review down to.

    A threshold of None flags nothing. With no `score`, it is on the data's own, as it stands.
    """

    thresholds: tuple[float | None, ...]
    score: Score | None = None

    @classmethod
    def typed(cls, *texts: str | None, score: Score | None = None) -> "Policy | None":
        """None if nothing was typed.

        >>> Policy.typed("0,5", None).thresholds, Policy.typed("none").thresholds
        ((0.5,), (None,))
        """
        thresholds = tuple(parse_threshold(text) for text in texts if text is not None)
        return cls(thresholds, score) if thresholds else None

    @property
    def texts(self) -> tuple[str, str | None]:
        """The threshold to act on, and the one to review down to if there is one."""
        act, *review = map(threshold_text, self.thresholds)
        return act, review[0] if review else None


@dataclass(frozen=True)
class Scenario:
    """A named policy with its own positive class. Of `settings`, prices and the review count."""

    name: str
    policy: Policy
    settings: Settings
    positive: str | None = None

    def priced(self, settings: Settings) -> Settings:
        kept = (*PRICE_FIELDS, "review_cost", "review_capacity")
        own: dict[str, Any] = {name: getattr(self.settings, name) for name in kept}
        score = self.policy.score
        own["rank_by_loss"] = bool(score and score.times)
        return replace(settings, **own)


@dataclass(frozen=True)
class Policies:
    """The one that every page and export is about, the one in use today, and those kept."""

    current: Policy | None = None
    in_use: Policy | None = None
    scenarios: tuple[Scenario, ...] = ()

    def __iter__(self) -> Iterator[Policy]:
        return filter(None, [self.current, self.in_use, *(each.policy for each in self.scenarios)])

    def on(self, current: Score) -> "Policies":
        """Each with its score named, so that it keeps its meaning when the study's changes."""

        def named(policy: Policy, score: Score) -> Policy:
            return replace(policy, score=policy.score or score)

        return Policies(
            self.current and named(self.current, current),
            self.in_use and named(self.in_use, current._replace(times=None)),
            tuple(replace(each, policy=named(each.policy, current)) for each in self.scenarios),
        )
