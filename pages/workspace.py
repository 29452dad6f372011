"""One tab's data and settings. A change that does not work leaves it as it was."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

import streamlit as st

from cutline.analyses.comparison import Match
from cutline.analyses.opening import OPENING, Opening
from cutline.analyses.study import Study
from cutline.caching import Cache
from cutline.data.dataset import Dataset
from cutline.data.groupings import Cutting
from cutline.data.multiclass import Labelled, read_labelled
from cutline.data.used_rows import UsedRows
from cutline.errors import CutlineError
from cutline.policy.policy import Policies, Scenario
from cutline.policy.settings import Settings
from cutline.views.board_state import Display
from pages import address, samples, store, text
from pages.draft import Draft, File

_BYTES_A_ROW = 100  # the sorted scores, their order and the running totals


class NoScores(Exception):
    """The data is hard labels, and the page needs a score to cut."""


@dataclass
class Choices:
    """What is picked on the pages beside the board. New data starts afresh."""

    rows: tuple[Any, ...] = ("cell", "fn")
    rivals: tuple[str, ...] | None = None
    match: Match = "flagged"
    by: str | None = None
    cutting: Cutting = field(default_factory=Cutting)
    merges: tuple[tuple[str, ...], ...] = ()
    class_prices: dict[tuple[str, str], float] = field(default_factory=dict)
    confidence: str | None = None
    sought_classes: tuple[str, ...] = ()
    by_confusion: bool = False
    typed_matrix: str = ""


class Workspace:
    """`draft` is the data in use. `pending` is other data that is not yet understood."""

    def __init__(self, opening: Opening) -> None:
        self.pending: Draft | None = None
        self.problem: CutlineError | None = None
        self._waiting: Opening | None = None
        self.choices, self.display = Choices(), Display()
        self.made = Cache()
        try:
            self.open(opening)
        except CutlineError as error:
            self.open(samples.open_sample(samples.FIRST))
            self.pending, self.problem, self._waiting = _draft_of(opening), error, opening

    def open(self, opening: Opening, draft: Draft | None = None) -> None:
        study = opening.study
        if draft is None or not self._is_same_reading(draft):
            self.choices = Choices(typed_matrix=self.choices.typed_matrix)
            self.made = Cache()
        self._study = study
        self.opening, self.draft = opening, draft or _draft_of(opening)
        self.discard_pending()

    def _is_same_reading(self, draft: Draft) -> bool:
        """Whether only the score or the positive class differs, as when a class is opened."""
        old, new = self.data.layout, draft.layout
        same_parts = (new.truth or old.truth) == old.truth and new.weight in (None, old.weight)
        return draft.table is self.opening.table and same_parts

    def discard_pending(self) -> None:
        self.pending = self.problem = None
        self._waiting = None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise NoScores
        return self._study

    @property
    def has_scores(self) -> bool:
        return self._study is not None

    @property
    def settings(self) -> Settings:
        return (self._study or self.opening).settings

    @property
    def policies(self) -> Policies:
        return (self._study or self.opening).policies

    @property
    def data(self) -> UsedRows:
        return self.opening.classes_first or self.study.scored

    def load(self, draft: Draft, start: tuple[Settings, Policies] | None = None) -> bool:
        """Use this data, or else keep it pending with its problem."""
        corrects = draft.upload is self.draft.upload
        if start is None and self._waiting and self.pending and draft.upload is self.pending.upload:
            start = self._waiting.settings, self._waiting.policies
        kept = (self.settings, self.policies) if corrects else (Settings(), Policies())
        settings, policies = start or kept
        settings = replace(settings, date_order=draft.date_order or settings.date_order)
        try:
            test = draft.test.table if draft.test else None
            self.open(
                Opening(
                    draft.table,
                    draft.layout,
                    settings,
                    policies,
                    test,
                    draft.sample,
                    lake=draft.lake,
                ),
                draft,
            )
        except CutlineError as error:
            self.pending, self.problem = draft, error
            return False
        return True

    @property
    def settled(self) -> Draft:
        """The draft on show, with the parts that were found written in: a correction keeps them."""
        data = self.data
        if self.pending:
            return self.pending
        if not isinstance(data, Dataset):
            return self.draft.with_layout(truth=data.layout.truth)
        kept = {part: getattr(data.layout, part) for part in ("truth", "score", "positive")}
        offers_swap = self.draft.offers_swap or data.sides.is_proposal
        return replace(self.draft, offers_swap=offers_swap).with_layout(**kept)

    def correct(self, **layout: Any) -> None:
        self.discard_pending()
        self.reread(self.settled.with_layout(**layout))

    def reread(self, draft: Draft, start: tuple[Settings, Policies] | None = None) -> None:
        """Use the same data in another way, or else raise and leave nothing pending."""
        if not self.load(draft, start):
            problem = self.problem
            self.discard_pending()
            raise cast(CutlineError, problem)

    def change(self, **settings: Any) -> None:
        self.use(replace(self.settings, **settings))

    def use(self, new: Settings) -> None:
        if new != self.settings:
            self._study = replace(self.study, settings=new).checked()

    def look(self, **policies: Any) -> None:
        self._study = self.study.with_policies(**policies).checked()

    def recall(self, scenario: Scenario) -> None:
        """Its policy, at its own prices and on its own score."""
        settings, score = scenario.priced(self.settings), scenario.policy.score
        assert score
        if settings.review:
            settings = replace(settings, maximize=None, minimize=None, require=(), confidence=None)
        draft = self.settled.with_layout(score=score.column, lower=score.lower)
        self.reread(draft, (settings, replace(self.policies, current=scenario.policy)))

    @property
    def labelled(self) -> Labelled | None:
        """The rows as K classes, if the file has predicted labels or a score for each class."""

        def read() -> Labelled | None:
            with suppress(CutlineError):
                self.data.need_rows("Many classes")
                return self.opening.classes_first or read_labelled(
                    self.opening.rows, self.draft.layout
                )
            return None

        return self.made("labelled", read, (self.data.layout.predicted, self.data.layout.where))

    @property
    def size_in_memory(self) -> int:
        files = {*self.draft.files, *(self.pending.files if self.pending else ())}
        own_rows = len(self.data.table_rows) if self.draft.scores.source else 0
        return sum(file.size_in_memory for file in files) + own_rows * _BYTES_A_ROW

    def address(self) -> dict[str, str]:
        """Only a sample's settings go into the address: a link can reopen nothing else."""
        if not self.draft.sample:
            return {}
        shown = address.Shown.of(self._study, self.display)
        return address.parameters(self.draft.sample, self.draft.layout, self.settings, shown)


def _draft_of(opening: Opening) -> Draft:
    test = File(given=opening.test_table) if opening.test_table else None
    return Draft(
        File(given=opening.table),
        opening.layout,
        test=test,
        date_order=opening.settings.date_order,
        sample=opening.sample,
        lake=opening.lake,
    )


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = _first()
    workspace: Workspace = st.session_state.workspace
    return workspace


def _first() -> Workspace:
    """What this tab had before a reload, or else what its link or the command line asks for."""
    asked = {name: value for name, value in st.query_params.items() if name != store.TAB}
    kept: Workspace | None = store.KEPT.get(store.key_of_this_tab())
    if kept and asked in ({}, kept.address()):
        return kept
    if kept:  # a link to another view must not replace what that tab holds
        st.session_state.store_key = (store.key_of_this_tab()[0], secrets.token_urlsafe(6))
    if address.SAMPLE in asked:
        try:
            opening, display = address.opening(asked)
            space = Workspace(opening)
            space.display = display
            return space
        except CutlineError as error:
            st.toast(text.plain(f"The link's settings could not be used. {error}"))
    return Workspace(OPENING[0] if OPENING else samples.open_sample(samples.FIRST))
