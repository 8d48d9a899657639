import asyncio
import threading

import falcon
import pytest

from composer.composing.request import Request
from composer.web import limits
from composer.web.queueing import Queue
from composer.web.writing import deadline


async def while_busy(queue, work, second_job):
    """The outcome of a job that comes while another runs, and of one that comes afterwards."""
    release = threading.Event()
    first = asyncio.create_task(queue.run(lambda waited: release.wait(), work))
    second = asyncio.create_task(queue.run(second_job, 1))
    await asyncio.wait([second], timeout=0.2)
    was_waiting = not second.done()
    release.set()
    outcome = (await asyncio.gather(first, second, return_exceptions=True))[1]
    return was_waiting, outcome, await queue.run(lambda waited: "served", 1000)


def test_a_short_wait_is_allowed_and_told_to_the_job():
    was_waiting, waited, _ = asyncio.run(while_busy(Queue(0.1), 1, lambda waited: waited))
    assert was_waiting and waited >= 0.15


def test_a_long_wait_is_refused_at_once_but_an_idle_queue_takes_any_job():
    was_waiting, refusal, later = asyncio.run(while_busy(Queue(1.0), 30, pytest.fail))
    assert not was_waiting
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "30")
    assert later == "served"


def test_a_wait_that_outlasts_its_estimate_is_cut_short(monkeypatch):
    monkeypatch.setattr(limits, "WAIT_SECONDS", 0.01)
    _, refusal, later = asyncio.run(while_busy(Queue(0.001), 1, pytest.fail))
    assert isinstance(refusal, falcon.HTTPServiceUnavailable)
    assert later == "served"


@pytest.mark.parametrize(
    ("options", "waited", "seconds"),
    [
        ({}, 0, 3),
        ({}, 1, 3),
        ({}, 3, 1.25),
        ({"stanzas": 2}, 0, 6),
        ({"deadline": 2}, 0.5, 1.5),
        ({"deadline": 2, "variants": 2}, 1, 1.5),
        ({"deadline": 1}, 2, 0.01),
        ({"deadline": 60, "variants": 10}, 0, 3),
    ],
)
def test_waiting_shortens_the_deadline(options, waited, seconds):
    assert deadline(Request("море", **options), waited) == pytest.approx(seconds)
