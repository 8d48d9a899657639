"""Admission control: a worker does one job at a time, and refuses those that would wait long."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import falcon

from composer.web import limits

Result = TypeVar("Result")

LEARNING_RATE = 0.3


class Queue:
    """Runs jobs in order on one thread, so that the event loop stays free for connections."""

    def __init__(self, seconds_per_unit: float) -> None:
        self._pace = seconds_per_unit  # a first guess; each job corrects it
        self._thread = ThreadPoolExecutor(1)  # starts with the first job, so after the fork
        self._turn = asyncio.Lock()
        self._waiting_work = 0
        self._free_at = 0.0  # when the running job is expected to end

    def expected_wait(self) -> float:
        """Seconds before a new job would start."""
        return max(0.0, self._free_at - time.monotonic()) + self._waiting_work * self._pace

    async def run(self, job: Callable[[float], Result], work: int) -> Result:
        """Call `job` with the seconds that it has waited, or raise a 503."""
        arrived = time.monotonic()
        await self._wait_for_turn(work)
        started = time.monotonic()
        self._free_at = started + work * self._pace
        try:
            result = await asyncio.wrap_future(self._thread.submit(job, started - arrived))
            self._pace += LEARNING_RATE * ((time.monotonic() - started) / work - self._pace)
            return result
        finally:
            self._free_at = 0.0
            self._turn.release()

    async def _wait_for_turn(self, work: int) -> None:
        if self.expected_wait() > limits.EXPECTED_WAIT_SECONDS:
            raise self._refusal()
        self._waiting_work += work
        try:
            async with asyncio.timeout(limits.WAIT_SECONDS):
                await self._turn.acquire()
        except TimeoutError:
            raise self._refusal() from None
        finally:
            self._waiting_work -= work

    def _refusal(self) -> falcon.HTTPError:
        seconds = max(1, math.ceil(self.expected_wait()))
        return falcon.HTTPServiceUnavailable(
            description=f"the server is busy; try again in {seconds} s", retry_after=seconds
        )
