import asyncio
from types import SimpleNamespace

import pytest

from pages.parts import uploads
from pages.server import lifetime


def test_memory_is_given_back_once_after_an_upload_and_after_a_visit(monkeypatch):
    visits, done = ["a visitor"], []
    steps = iter([list, uploads.ARRIVED.set, list, visits.clear, list])

    async def next_step(_):
        if not (step := next(steps, None)):
            raise asyncio.CancelledError
        step()
        done.append(False)

    storage = SimpleNamespace(_session_storage=SimpleNamespace(_cache=visits))
    monkeypatch.setattr(
        lifetime.runtime, "get_instance", lambda: SimpleNamespace(_session_mgr=storage)
    )
    monkeypatch.setattr(lifetime.asyncio, "sleep", next_step)
    monkeypatch.setattr(lifetime.memory, "give_back", lambda: done.__setitem__(-1, True))
    uploads.ARRIVED.clear()
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(lifetime._give_memory_back())
    assert done == [False, True, False, True, False]
