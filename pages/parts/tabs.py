"""Gives each browser tab a workspace of its own, which its address finds again after a reload."""

from copy import copy
from dataclasses import dataclass

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.analyses.initial_data import INITIAL_DATA
from cutline.caching import Cache
from cutline.errors import CutlineError
from pages.parts import text
from pages.session import address, samples, store
from pages.session.workspace import Workspace

_GONE = (
    "The data that this address showed is gone: it expired, the server was restarted, or it was "
    "loaded in another browser. Upload it again to go on. Until then, this is {}."
)


@dataclass(frozen=True)
class _Kept:
    space: Workspace
    session: str

    @property
    def size_in_memory(self) -> int:
        return self.space.size_in_memory


def first_workspace() -> Workspace:
    """What this address had before, or else what its link or the command line asks for."""
    asked = {name: value for name, value in st.query_params.items() if name != store.TAB}
    kept: _Kept | None = store.KEPT.get(store.key_of_this_tab())
    if kept and asked in ({}, _address(kept.space)):
        space = copy(kept.space)
        if runtime.get_instance().is_active_session(kept.session):
            space.made = Cache()
        else:  # a reload
            store.KEPT.keep(store.key_of_this_tab(), _Kept(space, _session()))
        return space
    store.rename_this_tab()
    if address.SAMPLE in asked:
        try:
            return Workspace(*address.initial(asked))
        except CutlineError as error:
            st.toast(text.plain(f"The link's settings could not be used. {error}"))
    space = Workspace(INITIAL_DATA[0] if INITIAL_DATA else samples.open_sample(samples.FIRST))
    if store.TAB in st.query_params and address.SAMPLE not in asked:
        space.tell(_GONE.format(space.settled.scores.name))
    return space


def remember(space: Workspace) -> None:
    kept: _Kept | None = store.KEPT.get(store.key_of_this_tab())
    if kept and kept.space is not space:  # another tab has this address
        store.rename_this_tab()
    key = store.key_of_this_tab()
    is_kept = store.KEPT.keep(key, _Kept(space, _session()))
    if not is_kept and st.session_state.get("too large") is not space.draft.upload:
        st.session_state["too large"] = space.draft.upload
        st.toast("This data is too large to be kept if the page is reloaded.")
    wanted = _address(space) | {store.TAB: key[1]}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def _address(space: Workspace) -> dict[str, str]:
    """Only a sample's settings go into the address: a link can reopen nothing else."""
    draft, state = space.draft, space.state
    if not draft.sample or space.pending:
        return {}
    shown = address.Shown.of(state.study, state.display)
    return address.parameters(draft.sample, draft.roles, state.settings, shown)


def _session() -> str:
    run = get_script_run_ctx()
    assert run
    return run.session_id
