"""The columns that may be a model's output, whichever column is the truth."""

from collections.abc import Sequence

from cutline.caching import cached_property
from cutline.reading import names
from cutline.reading.roles import relations
from cutline.reading.roles.kinds import Kind
from cutline.reading.roles.points import HINTED, predicted_name, score_name, truth_name


class Outputs:
    """The `given` scores and `predicted` are settled. `second` are the columns of a second file."""

    def __init__(
        self,
        kinds: Sequence[Kind],
        given: Sequence[Kind],
        predicted: Kind | None,
        second: set[Kind],
    ) -> None:
        self.kinds, self.given, self.predicted, self.second = kinds, given, predicted, second
        self.labels = [k for k in kinds if k not in given and _could_be_classes(k)]
        self.scores = list(given) or _without_residuals([k for k in kinds if _could_be_score(k)])
        self.said = [k for k in [*self.labels, predicted] if k and predicted_name(k) > 0]
        self.sets = [s for s in relations.sets_of_chances(kinds) if not self._is_a_confidence(s)]

    def _is_a_confidence(self, chances: relations.Chances) -> bool:
        """With its remainder it adds up to 1 too, but it is the larger whatever the answer."""
        said = [kind for kind in self.said if len(kind.labels) == 2]
        sure = [kind for kind in chances if len(chances) == 2 and kind.lies_between(0.5, 1)]
        return bool(said and sure) and all(relations.cut_gap(k, sure[0]) is None for k in said)

    @cached_property
    def cut_by_a_prediction(self) -> set[Kind]:
        """Scores that give the labels of a column named as a prediction."""
        return {s for s in self.scores for k in self.said if relations.cut_gap(k, s) is not None}


def _could_be_classes(kind: Kind) -> bool:
    """Many labels, or labels that never repeat, need a name to say that they are classes."""
    if kind.has_fractions:
        return False
    if truth_name(kind) >= HINTED or predicted_name(kind) >= HINTED:
        return bool(kind.labels) or not (kind.is_numeric and kind.is_all_different)
    is_varied = len(kind.cells) > 2 and kind.is_all_different and len(kind.labels) > 2
    return kind.has_few_labels and not (kind.is_named_as_id or (is_varied and kind.is_numeric))


def _could_be_score(kind: Kind) -> bool:
    if kind.column.key in names.SCORE and "score" in kind.words:
        return True  # even if it is full of words: they are then refused by their line
    return kind.is_numeric and not kind.is_named_as_id


def _without_residuals(scores: list[Kind]) -> list[Kind]:
    """A residual's sign gives the truth away, which would then pass for a prediction."""
    chances = sorted((k for k in scores if k.is_probability), key=score_name)[-6:]
    margins = [k for k in scores if k.is_margin and score_name(k) <= 0]
    residuals = {k for chance in chances for k in relations.residuals_of(chance, margins)}
    return [kind for kind in scores if kind not in residuals]
