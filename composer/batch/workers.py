"""Answers rows in order, on this machine's cores or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from composer.batch.output import Answer
from composer.batch.rows import Row
from composer.composing.composer import Composer
from composer.composing.request import Request
from composer.errors import RequestError, VerseError

ROWS_AHEAD = 16  # for each worker, so that one slow poem does not leave the others idle
CONNECT_SECONDS = 10

_loading = threading.Lock()  # a Dask worker has several threads


class Pool(NamedTuple):
    executor: Executor
    size: int


@cache
def _composer(models: Path | None) -> Composer:
    return Composer(models, threads=1)


def answer(row: Row, models: Path | None) -> Answer:
    """The poem's fields, or "error". Only a failure to load the models is raised."""
    if row.error:
        return {"error": row.error}
    with _loading:
        composer = _composer(models)
        _ = composer.models.network
    try:
        fields = composer.answer(Request(row.topic, **row.options))[0].to_json()
    except VerseError as error:
        return {"error": str(error)}
    except Exception as error:  # or one row could stop a long job at the same place for ever
        return {"error": f"the composer failed: {error!r}"}
    return {"poem": fields.pop("text")} | fields


def answers(rows: Iterable[Row], pool: Pool, models: Path | None) -> Iterator[Answer]:
    waiting: deque[Future[Answer]] = deque()
    try:
        for row in rows:
            waiting.append(pool.executor.submit(answer, row, models))
            while waiting and (waiting[0].done() or len(waiting) >= ROWS_AHEAD * pool.size):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor as error:
        raise VerseError("a worker was killed; run the same command again to go on") from error


@contextmanager
def local_pool(size: int, models: Path | None) -> Iterator[Pool]:
    _composer(models)  # before the fork, so that the workers share it
    executor = ProcessPoolExecutor(size, initializer=_follow_parent)
    try:
        yield Pool(executor, size)
    finally:
        executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_pool(scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise VerseError("--scheduler needs Dask: install the `dask` extra") from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RequestError(f"cannot reach the Dask scheduler {scheduler}: {error}") from error
    with client:
        client.wait_for_workers(1)
        try:
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (KilledWorker, CancelledError) as error:
            raise VerseError(
                f"the cluster lost a task ({error!r}); run the same command again to go on"
            ) from error
