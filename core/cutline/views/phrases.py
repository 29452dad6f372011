"""What a cut does, in words. The board fills the same templates in the browser."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cutline.counts.cells import Counts
from cutline.counts.cut import Cut
from cutline.counts.decimals import threshold_text
from cutline.counts.labels import conventional_pair
from cutline.data.dataset import Dataset
from cutline.kernels.arrays import ROUNDING
from cutline.policy.evaluation import Evaluation
from cutline.policy.policy import Policy, Score
from cutline.views import numerals

CELL_NAMES = {"tp": "caught", "fn": "missed", "fp": "false alarms", "tn": "passed"}
TEXTBOOK_NAMES = {
    "tp": "true positives",
    "fn": "false negatives",
    "fp": "false positives",
    "tn": "true negatives",
}
PRICE_NAMES = {"fp": "False alarm", "fn": "Miss", "tp": "Catch", "tn": "Right pass"}

# {name} is a value, and {name|one|many} a word that agrees with it.
TEMPLATES = {
    "does": (
        "Catches {tp} of {positives} {positive} and misses {fn}. "
        "Raises {fp} false {fp|alarm|alarms} among {negatives} {negative}."
    ),
    "does_with_review": (
        "Of {positives} {positive}, acts on {tp}, finds {found} in review and misses {fn}. "
        "Takes {reviews} {reviews|review|reviews} and raises {fp} false {fp|alarm|alarms}."
    ),
    "change": "{fp} {fp_way} false {fp|alarm|alarms}, {fn} {fn_way} {fn|miss|misses}",
    "abstains": (
        "Answers {flagged} of {total} ({coverage}) and is unsure of {unsure}. "
        "Of its answers, {accuracy} are right."
    ),
    "dots": "Per 1,000: {tp} caught, {fn} missed, {fp} false {fp|alarm|alarms}.",
    "assumed": "No prices yet: both mistakes are assumed to cost the same.",
}
VERDICTS = (
    "",
    "At this cut the model never says {positive_name}.",
    "At this cut the model never says {negative_name}.",
    "No more accurate than always saying {larger_name}.",
)


def fill(template: str, values: Mapping[str, Any]) -> str:
    def one(found: re.Match[str]) -> str:
        name, *forms = found[1].split("|")
        value = values[name]
        if forms:
            return forms[0 if value == 1 else 1]
        return value if isinstance(value, str) else numerals.count(value)

    return re.sub(r"\{([^}]+)\}", one, template)


def noun(label: str) -> str:
    """A class as it reads after a number: 240 cracked, but 240 “1” rows."""
    is_word = any(map(str.isalpha, label)) and len(label) > 2 and not conventional_pair([label])
    return label if is_word and not label[0].isdigit() else f"“{label}” rows"


def class_values(positive: str, negative: str, counts: Counts) -> dict[str, Any]:
    positives, negatives = counts.tp + counts.fn, counts.fp + counts.tn
    return {
        "positive": noun(positive),
        "negative": noun(negative),
        "positive_name": f"“{positive}”",
        "negative_name": f"“{negative}”",
        "larger_name": f"“{positive if positives > negatives else negative}”",
        "positives": positives,
        "negatives": negatives,
    }


def baseline_accuracy(counts: Counts) -> Any:
    """The accuracy of always saying the larger class."""
    return np.maximum(counts.tp + counts.fn, counts.fp + counts.tn) / counts.sum()


def verdict_codes(counts: Counts) -> Any:
    """The place in VERDICTS of what must be said of each cut."""
    no_better = (counts.tp + counts.tn) / counts.sum() <= baseline_accuracy(counts) + ROUNDING
    return np.select([counts.tp + counts.fp == 0, counts.fn + counts.tn == 0, no_better], [1, 2, 3])


def verdict(positive: str, negative: str, counts: Counts) -> str:
    return fill(VERDICTS[verdict_codes(counts)], class_values(positive, negative, counts))


def counts_sentence(positive: str, negative: str, counts: Counts) -> str:
    return fill(TEMPLATES["does"], class_values(positive, negative, counts) | counts.by_cell())


def what_it_does(data: Dataset, outcome: Evaluation) -> str:
    classes, cut = (data.class_labels.positive, data.class_labels.negative), outcome.cut
    if not outcome.has_review:
        return counts_sentence(*classes, cut)
    values = class_values(*classes, cut) | cut.by_cell()
    found, reviews = outcome.reviewed[0], sum(outcome.reviewed)
    values |= {"fn": outcome.widest.fn, "found": found, "reviews": reviews}
    return fill(TEMPLATES["does_with_review"], values)


def change(old: Evaluation, new: Evaluation) -> str:
    steps = {cell: new.after_review[cell] - old.after_review[cell] for cell in ("fp", "fn")}
    values: dict[str, Any] = {cell: abs(step) for cell, step in steps.items()}
    values |= {f"{cell}_way": "fewer" if step < 0 else "more" for cell, step in steps.items()}
    return fill(TEMPLATES["change"], values)


def sign(data: Dataset) -> str:
    return "≤" if data.roles.lower else "≥"


def condition(data: Dataset, cut: Cut) -> str:
    return f"{data.score_name} {sign(data)} {threshold_text(cut.threshold)}"


def threshold_name(cut: Cut) -> str:
    return threshold_text(cut.threshold) or "flag nothing"


def score_name(score: Score) -> str:
    return f"{score.column} × {score.times}" if score.times else score.column


def policy_name(policy: Policy, shown: Score) -> str:
    """Its thresholds, with its score if that is not the one on show."""
    texts = (threshold_text(each) or "flag nothing" for each in policy.thresholds)
    thresholds, score = ", review ".join(dict.fromkeys(texts)), policy.score
    if score is None or score == shown or policy.thresholds[-1] is None:
        return thresholds
    return f"{score_name(score)} {'≤' if score.lower else '≥'} {thresholds}"


def rule(data: Dataset, outcome: Evaluation) -> str:
    cut, review = outcome.cut, outcome.widest
    if review.step == cut.step:
        if cut.threshold is None:
            return "Flag nothing"
        return f"Call it {data.class_labels.positive} when {condition(data, cut)}"
    acting = "Never act unseen" if cut.threshold is None else f"Act when {condition(data, cut)}"
    return f"{acting}; review the rest when {condition(data, review)}"


def caption(data: Dataset, outcome: Evaluation) -> str:
    """What every matrix and every saved chart must carry: its data and its threshold."""
    return f"{data.name}: {rule(data, outcome)}"
