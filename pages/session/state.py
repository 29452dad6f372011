"""All that a tab shows at one moment, as a value, and how many such moments it may hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from cutline.analyses.comparison import Match
from cutline.analyses.initial_data import ClassChoices, InitialData
from cutline.analyses.study import Study
from cutline.data.groupings import Cutting
from cutline.errors import CutlineError
from cutline.policy.policy import Policies
from cutline.policy.settings import Settings
from cutline.views.board_state import Display
from pages.session.draft import Draft

MOST_STEPS = 50
MOST_BYTES_OF_HISTORY = 2**30
_BYTES_A_ROW = 100  # the sorted scores, their order and the running totals


@dataclass(frozen=True)
class SlideEdits:
    """Counts and prices that were changed in the typed `matrix`."""

    matrix: object = None
    counts: dict[tuple[int, int], float] = field(default_factory=dict)
    prices: dict[tuple[str, str], float] = field(default_factory=dict)


@dataclass(frozen=True)
class Choices(ClassChoices):
    """What is picked on the pages beside the board. New data starts afresh."""

    rows: tuple[Any, ...] = ("cell", "fn")
    rivals: tuple[str, ...] | None = None
    match: Match = "flagged"
    by: str | None = None
    cutting: Cutting = field(default_factory=Cutting)
    sought_classes: tuple[str, ...] = ()
    by_confusion: bool = False
    typed_matrix: str = ""
    slide_edits: SlideEdits = field(default_factory=SlideEdits)


@dataclass(frozen=True)
class Pending:
    """Data that is not yet understood. `start` is what the command line said about it."""

    draft: Draft
    problem: CutlineError
    start: InitialData | None = None


@dataclass(frozen=True)
class State:
    """`other_goal` is the settings as they were before the review band was turned on, or off.

    A sample and the command line's file are shared by all visitors, until they are read again.
    """

    draft: Draft
    initial: InitialData
    settings: Settings
    policies: Policies
    study: Study | None = field(compare=False)
    choices: Choices = field(default_factory=Choices)
    display: Display = field(default_factory=Display)
    other_goal: Settings = field(default_factory=Settings)
    pending: Pending | None = None
    is_shared: bool = False
    notice: str = field(default="", compare=False)

    @property
    def drafts(self) -> list[Draft]:
        return [self.draft, self.pending.draft] if self.pending else [self.draft]

    def with_study(self, study: Study) -> "State":
        study = study.checked()
        return replace(self, study=study, settings=study.settings, policies=study.policies)

    def without_results(self) -> "State":
        """A copy of a study has none of the original's arrays of costs."""
        return replace(self, study=self.study and replace(self.study))


def size_in_memory(states: Sequence[State]) -> int:
    """What several states share counts once."""
    files = {file for each in states for draft in each.drafts for file in draft.files}
    size = sum(file.size_in_memory for file in files)
    for initial in {
        each.initial for each in states if not each.is_shared and each.draft.lake is None
    }:
        size += initial.rows.height * _BYTES_A_ROW
        size += initial.rows.size_in_memory if initial.roles.where else 0
    return size


def bounded(past: Sequence[State], now: State) -> list[State]:
    """The latest steps, back to the upload before this one at most. The last always stays."""
    held, has_earlier = _uploads(now.drafts), False
    # An upload that never came into use goes at the next step, or when another arrives.
    waits = held if held - _uploads(past[-1].drafts) else held | _uploads(past[-1].drafts)
    past = [s if _uploads(s.drafts[1:]) <= waits else replace(s, pending=None) for s in past]
    most_bytes = size_in_memory([now]) + MOST_BYTES_OF_HISTORY
    kept: list[State] = []
    for state, _ in groupby(reversed(past[-MOST_STEPS:])):
        earlier = _uploads([state.draft]) - held
        is_other_data = bool(kept) and state.initial is not kept[-1].initial
        if is_other_data and (
            (earlier and has_earlier) or size_in_memory([now, *kept, state]) > most_bytes
        ):
            break
        kept.append(state)
        held, has_earlier = held | earlier, has_earlier or bool(earlier)
    return kept[::-1]


def _uploads(drafts: Sequence[Draft]) -> set[int]:
    """A file that is read again in another way keeps its bytes."""
    return {id(file.source.data) for draft in drafts for file in draft.files if file.source}
