"""One tab's state and its history. A change that does not work leaves both as they were."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.analyses.initial_data import InitialData
from cutline.analyses.study import Study
from cutline.caching import Cache
from cutline.data.dataset import Dataset
from cutline.data.multiclass import MulticlassData, read_multiclass
from cutline.data.used_rows import UsedRows
from cutline.decisions.decision import Decision
from cutline.errors import CutlineError, Doubt
from cutline.policy.policy import Policies, Scenario
from cutline.policy.settings import Settings
from cutline.views.board_state import Display
from pages.session import samples
from pages.session.draft import Draft, File
from pages.session.state import Choices, Pending, State, bounded, size_in_memory

_GOAL = ("maximize", "minimize", "require", "confidence", "review_cost", "review_capacity")


class NoScores(Exception):
    """The data is hard labels, and the page needs a score to cut."""


class Workspace:
    """Each method that changes it is one step of the history, unless `step` joins several."""

    def __init__(self, initial: InitialData, display: Display | None = None) -> None:
        try:
            self.state = _opened(initial)
        except CutlineError as error:
            pending = Pending(_draft_of(initial), error, initial)
            self.state = replace(_opened(samples.open_sample(samples.FIRST)), pending=pending)
        self.state = replace(self.state, display=display or Display())
        self.past: list[State] = []
        self.future: list[State] = []
        self.made = Cache()
        """What the pages work out about this table."""
        self._is_in_step = False

    # The history. Its lists are replaced and never changed, so a shallow copy is independent.

    @contextmanager
    def step(self) -> Iterator[None]:
        before, was_in_step, self._is_in_step = self.state, self._is_in_step, True
        try:
            yield
        finally:
            self._is_in_step = was_in_step
            if not was_in_step and self.state != before:
                self.past = bounded([*self.past, before.without_results()], self.state)
                self.future = []

    def undo(self) -> None:
        if self.past:
            self.future = [*self.future, self.state.without_results()]
            *self.past, state = self.past
            self._enter(state)

    def redo(self) -> None:
        if self.future:
            self.past = [*self.past, self.state.without_results()]
            *self.future, state = self.future
            self._enter(state)

    def _enter(self, state: State) -> None:
        if state.initial.table is not self.initial.table:
            self.made = Cache()
        self.state = state

    def _set(self, state: State) -> None:
        if state != self.state:
            with self.step():
                self._enter(state)

    def tell(self, notice: str) -> None:
        """A line above every page, until the data changes. It is no step."""
        self.state = replace(self.state, notice=notice)

    @property
    def size_in_memory(self) -> int:
        return size_in_memory([*self.past, self.state, *self.future])

    # What is on show

    @property
    def draft(self) -> Draft:
        return self.state.draft

    @property
    def initial(self) -> InitialData:
        return self.state.initial

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def policies(self) -> Policies:
        return self.state.policies

    @property
    def choices(self) -> Choices:
        return self.state.choices

    @property
    def display(self) -> Display:
        return self.state.display

    @property
    def pending(self) -> Draft | None:
        return self.state.pending.draft if self.state.pending else None

    @property
    def problem(self) -> CutlineError | None:
        return self.state.pending.problem if self.state.pending else None

    @property
    def has_scores(self) -> bool:
        return self.state.study is not None

    @property
    def study(self) -> Study:
        if self.state.study is None:
            raise NoScores
        return self.state.study

    @property
    def data(self) -> UsedRows:
        return self.initial.classes_first or self.study.scored

    @property
    def multiclass(self) -> MulticlassData | None:
        """The rows as K classes, if the file has predicted labels or a score for each class."""

        def read() -> MulticlassData | None:
            with suppress(CutlineError):
                self.data.need_rows("Many classes")
                return self.initial.classes_first or read_multiclass(
                    self.initial.rows, self.draft.roles
                )
            return None

        parts = ("truth", "predicted", "weight", "weight_kind", "where")
        return self.made("multiclass", read, tuple(getattr(self.data.roles, p) for p in parts))

    @property
    def completed(self) -> Draft:
        """The draft in use, with the parts that were found written in: a correction keeps them."""
        data = self.data
        if not isinstance(data, Dataset):
            return self.draft.with_roles(truth=data.roles.truth)
        kept = {part: getattr(data.roles, part) for part in ("truth", "score", "positive")}
        offers_swap = self.draft.offers_swap or data.class_labels.is_proposal
        return replace(self.draft, offers_swap=offers_swap).with_roles(**kept)

    @property
    def settled(self) -> Draft:
        """The draft that the Data page is about."""
        return self.pending or self.completed

    # Changing the data

    def open(self, initial: InitialData) -> None:
        self._set(self._afresh(_opened(initial)))

    def load(self, draft: Draft) -> bool:
        """Use this data, or else keep it pending with its problem."""
        try:
            self._set(self._reading(draft))
        except CutlineError as error:
            error.__traceback__ = error.__context__ = None  # their frames hold earlier uploads
            pending = Pending(draft, error, self._start_of(draft))
            self._set(replace(self.state, pending=pending))
            return False
        return True

    def correct(self, **roles: Any) -> None:
        self._set(self._reading(self.completed.with_roles(**roles)))

    def take(self, saved: Decision) -> None:
        """On the upload that has an open question, or else on the data in use."""
        draft = self.settled if isinstance(self.problem, Doubt) else self.draft
        draft = replace(draft, date_order=saved.settings.date_order or draft.date_order)
        start = saved.settings, saved.policies
        try:
            state = self._reading(replace(draft, roles=saved.columns), start)
        except CutlineError:
            state = self._reading(replace(draft, roles=saved.columns.for_other_file()), start)
        self._set(replace(state, choices=replace(state.choices, **vars(saved.class_choices))))

    def discard_pending(self) -> None:
        self._set(replace(self.state, pending=None))

    def _start_of(self, draft: Draft) -> InitialData | None:
        pending = self.state.pending
        return pending.start if pending and pending.draft.upload is draft.upload else None

    def _afresh(self, state: State) -> State:
        slide = {name: getattr(self.choices, name) for name in ("typed_matrix", "slide_edits")}
        return replace(state, choices=replace(state.choices, **slide), display=self.display)

    def _reading(self, draft: Draft, start: tuple[Settings, Policies] | None = None) -> State:
        now, corrects = self.state, draft.upload is self.draft.upload
        given = now if corrects else self._start_of(draft)
        usual = (given.settings, given.policies) if given else (Settings(), Policies())
        settings, policies = start or usual
        settings = replace(settings, date_order=draft.date_order or settings.date_order)
        test = draft.test.table if draft.test else None
        initial = InitialData(
            draft.table, draft.roles, settings, policies, test, draft.sample, lake=draft.lake
        )
        if isinstance(given, InitialData):
            initial = replace(initial, classes=given.classes)
        new = replace(_opened(initial), draft=draft, is_shared=False)
        if not corrects:
            return self._afresh(new)
        if policies.in_use is now.policies.in_use:
            new = _without_cut_of_other_class(new, now)
        by = now.choices.by if draft.table is now.initial.table else None
        is_waiting = now.pending and now.pending.draft.upload is not draft.upload
        return replace(
            new,
            choices=replace(now.choices, by=by),
            display=now.display,
            other_goal=now.other_goal,
            pending=now.pending if is_waiting else None,
        )

    # Changing the rest

    def change(self, **settings: Any) -> None:
        self.use(replace(self.settings, **settings))

    def use(self, settings: Settings) -> None:
        if settings != self.settings:
            self._set(self.state.with_study(replace(self.study, settings=settings)))

    def look(self, **policies: Any) -> None:
        self._set(self.state.with_study(self.study.with_policies(**policies)))

    def choose(self, **choices: Any) -> None:
        self._set(replace(self.state, choices=replace(self.choices, **choices)))

    def show(self, display: Display) -> None:
        self._set(replace(self.state, display=display))

    def aim(self, review: bool, **goal: Any) -> None:
        settings, other_goal = self._goals(review)
        state = self.state.with_study(replace(self.study, settings=replace(settings, **goal)))
        self._set(replace(state, other_goal=other_goal))

    def recall(self, scenario: Scenario) -> None:
        """Its policy, at its own prices, on its own score and for its own class."""
        settings, other_goal = self._goals(scenario.settings.review is not None)
        score = scenario.policy.score
        assert score
        parts = {"score": score.column, "lower": score.lower, "positive": scenario.positive}
        draft = self.completed.with_roles(**parts)
        start = scenario.priced(settings), replace(self.policies, current=scenario.policy)
        self._set(replace(self._reading(draft, start), other_goal=other_goal))

    def _goals(self, review: bool) -> tuple[Settings, Settings]:
        """A review band leaves no room for another goal, so whichever is not in use waits."""
        now, other = self.settings, self.state.other_goal
        if review == (now.review is not None):
            return now, other
        if review != (other.review is not None):
            other = Settings(review_cost=now.price("fp")[0] / 4 if review else None)
        return replace(now, **{name: getattr(other, name) for name in _GOAL}), now


def _opened(initial: InitialData) -> State:
    return State(
        _draft_of(initial),
        initial,
        initial.settings,
        (initial.study or initial).policies,
        initial.study,
        Choices(**vars(initial.classes)),
        is_shared=True,
        notice=" ".join(initial.set_aside),
    )


def _without_cut_of_other_class(new: State, old: State) -> State:
    if not (new.study and old.study and new.policies.in_use):
        return new
    was, now = old.study.scored.roles, new.study.scored.roles
    if was.positive == now.positive or was.score == now.score:
        return new
    notice = f"{new.notice} The cut in use was set aside: it is for “{was.positive}”.".strip()
    return replace(new.with_study(new.study.with_policies(in_use=None)), notice=notice)


def _draft_of(initial: InitialData) -> Draft:
    test = File(given=initial.test_table) if initial.test_table else None
    return Draft(
        File(given=initial.table),
        initial.roles,
        test=test,
        date_order=initial.settings.date_order,
        sample=initial.sample,
        lake=initial.lake,
    )


def current() -> Workspace:
    workspace: Workspace = st.session_state.workspace
    return workspace
