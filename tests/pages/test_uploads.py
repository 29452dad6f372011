"""What one visitor uploads holds up nobody, and is let go when it is replaced."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

from cutline.reading.source import Source
from pages.session import draft, samples
from pages.session.draft import Draft, File
from pages.session.workspace import Workspace

ROWS = b"y_true,y_score\n1,0.9\n0,0.2\n1,0.4\n0,0.6\n"
HUNG = 60  # seconds; only a failing test waits for it


def loaded(name):
    space = Workspace(samples.open_sample(samples.FIRST))
    assert space.load(Draft(File(Source(name, ROWS))))
    return space


def test_a_small_upload_is_read_while_a_large_one_is(monkeypatch):
    started, may_end, read_table = Event(), Event(), draft.read_table

    def slowly(source):
        if source.name == "large.csv":
            started.set()
            assert may_end.wait(HUNG)
        return read_table(source)

    monkeypatch.setattr(draft, "read_table", slowly)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(loaded, "large.csv")
        assert started.wait(HUNG)
        assert loaded("small.csv").data.table.name == "small.csv"
        assert not large.done()
        may_end.set()
    assert large.result().data.table.name == "large.csv"


@pytest.mark.parametrize("part", ["scores", "test"])
def test_of_four_refused_uploads_only_the_last_is_held(part):
    space, sources = loaded("first.csv"), []
    for rows in range(4):
        file = File(Source(f"{rows}.csv", ROWS + b"1,hgih\n" * (rows + 1)))
        sources.append(weakref.ref(file.source))
        assert not space.load(Draft(file) if part == "scores" else replace(space.draft, test=file))
    del file
    gc.collect()
    assert [source() is not None for source in sources] == [False, False, False, True]


@pytest.mark.parametrize("part", ["scores", "test"])
def test_of_four_uploads_only_the_last_two_are_held(part):
    space, sources = loaded("first.csv"), []
    for rows in range(4):
        file = File(Source(f"{rows}.csv", ROWS + b"1,0.5\n" * (rows + 1)))
        sources.append(weakref.ref(file.source))
        assert space.load(Draft(file) if part == "scores" else replace(space.draft, test=file))
        space.change(fn_cost=f"{rows + 2}")
    del file
    gc.collect()
    assert [source() is not None for source in sources] == [False, False, True, True]


@pytest.mark.parametrize(
    "content", [ROWS + b"1,hgih\n", b"\x00\x01"], ids=["refused", "unreadable"]
)
def test_an_upload_that_never_came_into_use_is_let_go_at_the_next(content):
    space, file = loaded("first.csv"), File(Source("second.csv", content))
    space.load(Draft(file))
    second = weakref.ref(file.source)
    del file
    space.load(Draft(File(Source("third.csv", ROWS + b"1,0.5\n"))))
    gc.collect()
    assert second() is None
