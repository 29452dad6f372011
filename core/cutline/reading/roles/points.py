"""The points that a name gives a column for each role, and what it takes to win."""

from cutline.reading import names
from cutline.reading.roles.kinds import Kind

MARGIN = 2
SURE, USUAL, HINTED, AGAINST = 7, 5, 3, -5
"""Points for a name: one that means nothing else, a usual one, a telling word, a contrary word."""


def truth_name(kind: Kind) -> float:
    if kind.column.key in names.SURE_TRUTH:
        return SURE
    if kind.column.key in names.LIKELY_TRUTH:
        return USUAL
    is_output = kind.words & (names.PREDICTED_WORDS | names.SCORE_WORDS - {"risk"})
    if is_output or kind.column.key in names.PREDICTED | names.SCORE:
        return AGAINST
    if kind.words & names.NEVER_TRUTH_WORDS:
        return AGAINST
    if kind.words & names.TRUTH_WORDS:
        return USUAL
    return HINTED if kind.words & names.CLASS_WORDS else 0


def score_name(kind: Kind) -> float:
    if kind.column.key in names.SCORE:
        return USUAL
    starts_with_p = names.words(kind.column.header)[:1] == ("p",)
    if kind.is_named_as_score or (starts_with_p and kind.is_probability):
        return HINTED
    return AGAINST if kind.words & names.NEVER_SCORE_WORDS or truth_name(kind) == SURE else 0


def predicted_name(kind: Kind) -> float:
    if kind.column.key in names.PREDICTED:
        return USUAL
    if kind.words & names.PREDICTED_WORDS:
        return HINTED
    return AGAINST if truth_name(kind) == SURE or kind.words & names.TRUTH_WORDS else 0


def front_runners(points: dict[Kind, float], least: float) -> list[Kind]:
    """Those that the best does not clearly beat, best first."""
    best = max(points.values(), default=0)
    close = [kind for kind, own in points.items() if own > best - MARGIN and best >= least]
    return sorted(close, key=points.__getitem__, reverse=True)
