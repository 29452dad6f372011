from types import SimpleNamespace

from pages.session.store import IDLE_SECONDS, Store

MB = 2**20


def test_the_store_is_bounded_in_size_and_in_time():
    clock = SimpleNamespace(now=0)
    store = Store(100 * MB, lambda: clock.now)
    held = SimpleNamespace(size_in_memory=40 * MB)
    for tab in "abc":
        store.keep(("browser", tab), held)
    assert [store.get(("browser", tab)) for tab in "abc"] == [None, held, held]
    assert store.get(("another browser", "c")) is None
    assert not store.keep(("browser", "d"), SimpleNamespace(size_in_memory=101 * MB))
    clock.now = IDLE_SECONDS + 1
    assert store.get(("browser", "c")) is None
