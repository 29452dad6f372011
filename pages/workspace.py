"""One tab's data and settings. A change that does not work leaves it as it was."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.errors import CutlineError
from cutline.opening import OPENING, Opening
from cutline.settings import Settings
from cutline.study import Study
from cutline.views.board_table import Board, board_key
from cutline.views.view import View
from pages import samples, store
from pages.draft import Draft, File

_BYTES_A_ROW = 100  # the sorted scores, their order and the running totals


class Workspace:
    """`draft` is the data in use. `pending` is other data that is not yet understood."""

    def __init__(self) -> None:
        self.pending: Draft | None = None
        self.problem: CutlineError | None = None
        self._board: Board | None = None
        if not OPENING:
            self.open(samples.open_sample(samples.FIRST))
            return
        try:
            self.open(OPENING[0])
        except CutlineError as error:
            self.open(samples.open_sample(samples.FIRST))
            self.pending, self.problem = _draft_of(OPENING[0]), error
            self._settings_for_pending = OPENING[0].settings

    def open(self, opening: Opening, draft: Draft | None = None) -> None:
        self.study: Study = opening.study
        self.draft = draft or _draft_of(opening)
        self.view: View = opening.view
        self.discard_pending()

    def discard_pending(self) -> None:
        self.pending = self.problem = None
        self._settings_for_pending = Settings()

    def load(self, draft: Draft) -> bool:
        """Use this data, or else keep it pending with its problem."""
        corrects = draft.upload is self.draft.upload
        settings = self.study.settings if corrects else self._settings_for_pending
        old, view = self.study.scored.layout, self.view
        try:
            test = draft.test.table if draft.test else None
            self.open(Opening(draft.table, draft.layout, settings, test_table=test), draft)
        except CutlineError as error:
            self.pending, self.problem = draft, error
            return False
        new = self.study.scored.layout
        if corrects and (old.score, old.lower) == (new.score, new.lower):
            self.view = view
        return True

    def correct(self, **layout: Any) -> None:
        self.load(replace(self.draft, layout=replace(self.draft.layout, **layout)))

    def swap_classes(self) -> None:
        self.draft = replace(self.draft, swapped=True)
        self.correct(positive=self.study.scored.sides.negative)

    def change(self, **settings: Any) -> None:
        old = self.study.settings
        new, view = replace(old, **settings), self.view
        if new == old:
            return
        if new.rank_by_loss != old.rank_by_loss:  # the thresholds are on another scale now
            view = replace(view, threshold=None, in_use=None)
        if (new.review_cost is None) != (old.review_cost is None):
            view = replace(view, review_threshold=None)
        self.study, self.view = view.checked(replace(self.study, settings=new)), view

    def look(self, **view: Any) -> None:
        changed = replace(self.view, **view)
        changed.checked(self.study)
        self.view = changed

    @property
    def board(self) -> Board:
        if self._board is None or self._board.key != board_key(self.study):
            self._board = Board(self.study)
        return self._board

    @property
    def size_in_memory(self) -> int:
        files = {*self.draft.files, *(self.pending.files if self.pending else ())}
        own_rows = len(self.study.scored.scores) if self.draft.scores.source else 0
        return sum(file.size_in_memory for file in files) + own_rows * _BYTES_A_ROW


def _draft_of(opening: Opening) -> Draft:
    test = File(given=opening.test_table) if opening.test_table else None
    return Draft(File(given=opening.table), opening.layout, test=test, about=opening.about)


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = store.KEPT.get(store.key_of_this_tab()) or Workspace()
    workspace: Workspace = st.session_state.workspace
    return workspace
