"""The decision file: a chosen cut, with all that is needed to use it and to hold it to account."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

import msgspec
import numpy as np

from cutline.analysis.decimals import parse_threshold, threshold_text
from cutline.errors import CutlineError, InputError, listed, quoted
from cutline.reading.formats.dispatch import read_text
from cutline.reading.roles.confidence import certainty
from cutline.reading.roles.layout import Layout
from cutline.reading.scored import Scored
from cutline.reading.source import Source
from cutline.rule import Rule
from cutline.settings import Settings
from cutline.study import Study
from cutline.views import answers
from cutline.views.plain_json import plain_json
from cutline.views.view import Scenario, View

FORMAT, VERSION = "cutline-decision", 1
Threshold = float | Literal["inf", "-inf"] | None


@dataclass(frozen=True)
class MadeOn:
    """`fingerprint` is of the scores and their counts, whatever the order of the rows."""

    name: str
    rows: int
    fingerprint: str
    score_type: Literal["float32", "float64"]
    scores_are_chances: bool
    certain: int


@dataclass(frozen=True)
class Decision:
    """Its fields, and those of its parts, are the format: changing one takes a new version.

    A `threshold` of null flags nothing. `review_threshold` counts only with a review cost.
    """

    format: str
    version: int
    threshold: Threshold
    review_threshold: Threshold
    negative: str
    columns: Layout
    settings: Settings
    in_use: str | None
    scenarios: tuple[Scenario, ...]
    data: MadeOn
    expected: dict[str, Any]

    @classmethod
    def of(cls, study: Study, view: View) -> "Decision":
        scored, outcome = study.scored, view.outcome(study)
        review = outcome.review_cut.threshold if outcome.review_cut else None
        thresholds = plain_json({"act": outcome.cut.threshold, "review": review})
        expected = plain_json(answers.about_cut(outcome))
        del expected["threshold"]
        for part in ("metrics", "intervals"):
            wanted = {"recall", "precision", "specificity", "flagged"}
            wanted |= {each.metric.name for each in study.settings.goal.requirements}
            expected[part] = {name: v for name, v in expected[part].items() if name in wanted}
        return cls(
            format=FORMAT,
            version=VERSION,
            threshold=thresholds["act"],
            review_threshold=thresholds["review"],
            negative=scored.sides.negative,
            columns=scored.layout,
            settings=study.settings,
            in_use=view.in_use,
            scenarios=view.scenarios,
            data=MadeOn(
                scored.name,
                scored.rows,
                fingerprint(scored),
                "float32" if scored.scores.dtype == np.float32 else "float64",
                scored.has_probabilities,
                certainty(scored.scores) if scored.layout.score_is == "confidence" else 1,
            ),
            expected={"on": study.data.name, "rows": study.data.rows} | expected,
        )

    @classmethod
    def load(cls, source: Source) -> "Decision":
        damaged = f"{source.name} is damaged, or is no decision file"
        try:
            content = msgspec.json.decode(read_text(source))
            if not isinstance(content, dict) or content.get("format") != FORMAT:
                raise InputError(f'it does not say "format": "{FORMAT}"')
            if content.get("version") == VERSION:
                decision = msgspec.convert(content, cls)
                # A misspelt "lower" must not pass for its default.
                for part in ("columns", "settings"):
                    if odd := set(content[part]) ^ set(asdict(getattr(decision, part))):
                        raise InputError(f"check {listed(map(quoted, sorted(odd)))} in {part}")
                _ = decision.rule, decision.settings.goal
                return decision
        except (msgspec.MsgspecError, CutlineError, RecursionError) as error:
            raise InputError(f"{damaged}: {str(error).rstrip('.')}.") from error
        raise InputError(
            f"{source.name} is a decision file of version {content.get('version')!r}, and this "
            f"Cutline reads version {VERSION}. Upgrade Cutline to open it."
        )

    def to_bytes(self) -> bytes:
        text = json.dumps(msgspec.to_builtins(self), indent=2, ensure_ascii=False, allow_nan=False)
        return f"{text}\n".encode()

    @property
    def view(self) -> View:
        act, *review = map(threshold_text, self.rule.thresholds)
        return View(act, review[0] if review else None, self.in_use, scenarios=self.scenarios)

    @property
    def rule(self) -> Rule:
        columns, settings = self.columns, self.settings
        if not columns.score:
            raise InputError("it names no score column")
        saved = (self.threshold, self.review_threshold)[: 2 if settings.review else 1]
        return Rule(
            score=columns.score,
            positive=columns.positive or "positive",
            negative=self.negative,
            lower=columns.lower,
            thresholds=tuple(parse_threshold(str(each)) for each in saved),
            is_float32=self.data.score_type == "float32",
            predicted=columns.predicted if columns.score_is == "confidence" else None,
            certain=self.data.certain,
            times=settings.price("fn")[1] if settings.rank_by_loss else None,
        )


def fingerprint(scored: Scored) -> str:
    return scored.derived("fingerprint", lambda: _digest(scored))


def _digest(scored: Scored) -> str:
    digest = hashlib.sha256()
    for column in (scored.sweep.thresholds, *scored.sweep.totals):
        digest.update(np.ascontiguousarray(column, "<f8").data)
    return f"sha256:{digest.hexdigest()}"
