"""A sample's settings as the parameters of the page's address, and back."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

import msgspec

from cutline.analyses.initial_data import InitialData
from cutline.analyses.study import Study
from cutline.data.ranking import score_of
from cutline.decisions import format_2
from cutline.decisions.scenarios import loaded_scenario, loaded_score, saved_scenario, saved_score
from cutline.errors import InputError, quoted
from cutline.policy.policy import Policies, Policy
from cutline.policy.settings import Settings
from cutline.reading.roles.column_roles import ColumnRoles
from cutline.views.board_state import Display
from pages.session import samples

SAMPLE = "sample"
_UNSET = "null"


@dataclass(frozen=True)
class Shown(Display):
    """The policies as a link spells them."""

    threshold: str | None = None
    review_threshold: str | None = None
    in_use: str | None = None
    in_use_review: str | None = None
    in_use_score: format_2.Score | None = None
    scenarios: tuple[format_2.Scenario, ...] = ()

    @classmethod
    def of(cls, study: Study | None, display: Display) -> "Shown":
        if study is None:
            return cls()
        current, in_use = study.policies.current, study.policies.in_use
        act, review = current.texts if current and current.score == study.score else (None, None)
        score = in_use.score if in_use and in_use.score != score_of(study.scored) else None
        scenarios = tuple(map(saved_scenario, study.policies.scenarios))
        in_use_texts: tuple[str | None, str | None] = in_use.texts if in_use else (None, None)
        return cls(
            display.scale, display.shares, act, review, *in_use_texts, saved_score(score), scenarios
        )

    def policies(self, settings: Settings) -> Policies:
        return Policies(
            Policy.typed(self.threshold, self.review_threshold),
            Policy.typed(self.in_use, self.in_use_review, score=loaded_score(self.in_use_score)),
            tuple(loaded_scenario(each, settings) for each in self.scenarios),
        )


def _usual(name: str) -> tuple[ColumnRoles, Settings, Shown]:
    sample = samples.SAMPLES[name]
    return sample.roles, sample.settings, Shown(threshold=sample.threshold, in_use=sample.in_use)


def parameters(name: str, roles: ColumnRoles, settings: Settings, shown: Shown) -> dict[str, str]:
    """Whatever differs from how the sample opens. Text is as it is, and the rest is JSON."""
    found = {SAMPLE: name}
    for now, usual in zip((roles, settings, shown), _usual(name), strict=True):
        for field in get_type_hints(type(now)):
            if (value := getattr(now, field)) != getattr(usual, field):
                found[field] = (
                    value if isinstance(value, str) else msgspec.json.encode(value).decode()
                )
    return found


def initial(asked: dict[str, str]) -> tuple[InitialData, Display]:
    if asked[SAMPLE] not in samples.SAMPLES:
        raise InputError(f"There is no sample {quoted(asked[SAMPLE])}.")
    roles, settings, shown = (_with(part, asked) for part in _usual(asked[SAMPLE]))
    found, policies = samples.open_sample(asked[SAMPLE]), shown.policies(settings)
    if (roles, settings, policies) != (found.roles, found.settings, found.policies):
        found = replace(found, roles=roles, settings=settings, policies=policies)
        _ = found.study
    return found, Display(shown.scale, shown.shares)


def _with(usual: Any, asked: dict[str, str]) -> Any:
    changes = {}
    for field, kind in get_type_hints(type(usual)).items():
        if (text := asked.get(field)) is not None:
            try:
                changes[field] = _value(text, kind)
            except msgspec.MsgspecError as error:
                raise InputError(f"{quoted(text)} is no value for {field}.") from error
    return replace(usual, **changes)


def _value(text: str, kind: Any) -> Any:
    if text != _UNSET:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(text, kind)
    return msgspec.json.decode(text, type=kind)
