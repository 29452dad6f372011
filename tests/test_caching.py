from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event

import pytest

from cutline.caching import cached_property

HUNG = 60  # seconds; only a failing test waits for it


@dataclass(frozen=True)
class Job:
    may_end: Event = field(default_factory=Event)
    started: Event = field(default_factory=Event)
    runs: list = field(default_factory=list)

    @cached_property
    def result(self):
        self.runs.append(object())
        self.started.set()
        assert self.may_end.wait(HUNG)
        return self.runs[-1]


def test_one_object_does_not_wait_for_another():
    slow, quick = Job(), Job()
    quick.may_end.set()
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(lambda: slow.result)
        assert slow.started.wait(HUNG)
        assert quick.result is quick.runs[0]
        assert not pending.done()
        slow.may_end.set()
    assert pending.result() is slow.runs[0]


def test_threads_share_one_computation():
    job = Job()
    with ThreadPoolExecutor(4) as pool:
        pending = [pool.submit(lambda: job.result) for _ in range(4)]
        assert job.started.wait(HUNG)
        job.may_end.set()
    assert [each.result() for each in pending] == job.runs * 4


def test_a_failure_is_not_kept():
    class Ratio:
        below = 0

        @cached_property
        def value(self):
            return 1 / self.below

    ratio = Ratio()
    with pytest.raises(ZeroDivisionError):
        _ = ratio.value
    ratio.below = 4
    assert ratio.value == 0.25
    assert vars(ratio) == {"below": 4, "value": 0.25}
