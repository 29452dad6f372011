"""Rows that are uploaded to be labelled count towards the cap on all visitors' data."""

from types import SimpleNamespace

from streamlit.testing.v1 import AppTest

from pages.session import store

CAP = 16 * 2**20


def script():
    import streamlit as st

    from cutline.decisions.decision import Decision
    from cutline.reading.source import Source
    from pages import share_labels
    from pages.parts import widgets
    from pages.session import samples
    from pages.session.workspace import Workspace

    space = st.session_state.workspace = Workspace(samples.open_sample(samples.FIRST))
    if rows := st.session_state.pop("rows", 0):
        widgets.attempt(share_labels._take, Source("new.csv", b"score\n" + b"0.9\n" * rows))
    widgets.show_refusal()
    share_labels.show(space, Decision.of(space.study))


def with_rows(rows, monkeypatch):
    monkeypatch.setattr(store, "KEPT", store.Store(CAP))
    app = AppTest.from_function(script, default_timeout=120)
    app.session_state.rows, app.session_state.store_key = rows, ("browser", "tab")
    assert not app.run().exception
    return app


def test_they_make_room_for_other_visitors_and_the_page_says_so(monkeypatch):
    app = with_rows(3, monkeypatch)
    assert len(app.button) == 3
    store.KEPT.keep(("another", "tab"), SimpleNamespace(size_in_memory=CAP))
    assert len(app.run().button) == 0
    assert any("new.csv was dropped" in each.proto.body for each in app.get("html"))


def test_more_than_the_cap_is_refused(monkeypatch):
    app = with_rows(1_000_000, monkeypatch)
    assert (len(app.button), "too large" in app.error[0].value) == (0, True)
