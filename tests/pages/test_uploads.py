"""What one visitor uploads holds up nobody, and is let go when it is replaced."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from cutline.reading.source import Source
from pages import draft, samples
from pages.draft import Draft, File
from pages.workspace import Workspace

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


@pytest.mark.parametrize(
    "content", [ROWS, ROWS + b"1,hgih\n", b"\x00\x01"], ids=["used", "refused", "unreadable"]
)
def test_a_replaced_upload_is_let_go(content):
    space, file = loaded("first.csv"), File(Source("second.csv", content))
    space.load(Draft(file))
    second = weakref.ref(file.source)
    del file
    space.load(Draft(File(Source("third.csv", ROWS))))
    gc.collect()
    assert second() is None
