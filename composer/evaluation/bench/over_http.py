"""Benchmarks of a server, through the contest's endpoint."""

import socket
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from composer.contest.client import LOCALHOST, POLL_SECONDS, Client
from composer.contest.rules import POETS, READY_SECONDS, Limits
from composer.contest.verdicts import Rejection, Verdict
from composer.errors import VerseError
from composer.evaluation.bench.processes import family, megabytes, running, verse_command
from composer.evaluation.bench.samples import Figures, Job, Series, percentiles, timed

LIMITS = Limits(ready_seconds=10, generate_seconds=30)  # a slow answer is a figure, not a failure
REFUSED = Rejection(Verdict.STATUS, "", 503).verdict
RETRY_SECONDS = 1.0
MEMORY_READINGS = 5
WARMING_POEMS = 10  # for each worker


class Server(NamedTuple):
    client: Client
    process: psutil.Process
    ready_seconds: float


@contextmanager
def reaching(url: str) -> Iterator[Client]:
    """A server that is ready. What the judge would reject it for becomes a plain error."""
    client = Client(url, LIMITS)
    try:
        client.wait_until_ready()
        yield client
    except Rejection as rejection:
        verdict = rejection.verdict.removeprefix("error: ")
        raise VerseError(f"{url}: {verdict} ({rejection})") from rejection


@contextmanager
def own_server(effort: str, workers: int | None, models: Path | None) -> Iterator[Server]:
    """`verse serve` on a free port of localhost."""
    with socket.create_server((LOCALHOST, 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--bind", f"{LOCALHOST}:{port}", "--effort", effort]
    options += ["--workers", str(workers)] if workers else []
    started = time.perf_counter()
    with running("verse serve", verse_command("serve", models, *options)) as process:
        url = f"http://{LOCALHOST}:{port}"
        while not _is_ready(url):
            if process.poll() is not None or time.perf_counter() - started > READY_SECONDS:
                raise VerseError("it never became ready")
        seconds = time.perf_counter() - started
        with reaching(url) as client:
            yield Server(client, process, seconds)


def _is_ready(url: str) -> bool:
    try:
        Client(url, Limits(ready_seconds=POLL_SECONDS)).wait_until_ready()
    except Rejection:
        return False
    return True


def warm_up(client: Client) -> None:
    for poet in POETS:
        client.generate(poet, "море")


def latency(client: Client, jobs: Sequence[Job], effort: str | None) -> Series:
    return Series("http", effort, [timed(client.generate, job.poet, job.topic) for job in jobs])


def throughput(client: Client, jobs: Sequence[Job], clients: int, seconds: float) -> Figures:
    """Each client asks again as soon as it has its poem, or a second after a 503."""
    times: list[float] = []
    failures: list[str] = []
    turns, started = count(), time.perf_counter()
    answered = [started + seconds]

    def keep_asking(_: int) -> None:
        while time.perf_counter() < started + seconds:
            job = jobs[next(turns) % len(jobs)]
            try:
                times.append(timed(client.generate, job.poet, job.topic))
                answered.append(time.perf_counter())
            except Rejection as rejection:
                failures.append(rejection.verdict)
                time.sleep(RETRY_SECONDS)

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(keep_asking, range(clients)))
    return {
        "clients": clients,
        "poems": len(times),
        "poems_per_second": len(times) / (max(answered) - started),
        "refused": failures.count(REFUSED),
        "failed": len(failures) - failures.count(REFUSED),
    } | percentiles(times)


def memory(server: Server, workers: int, jobs: Sequence[Job]) -> list[Figures]:
    """Readings at even steps through the jobs, with a client for each worker."""
    rows, done = [], 0
    marks = {len(jobs) * step // MEMORY_READINGS for step in range(1, MEMORY_READINGS + 1)}
    with ThreadPoolExecutor(workers) as pool:
        for mark in sorted({min(len(jobs), WARMING_POEMS * workers), *marks} - {0}):
            list(pool.map(lambda job: server.client.generate(job.poet, job.topic), jobs[done:mark]))
            done = mark
            master, *children = map(megabytes, family(server.process))
            rows.append(
                {
                    "workers": workers,
                    "requests": done,
                    "total_mb": master + sum(children),
                    "master_mb": master,
                    "each_worker_mb": sum(children) / workers,
                }
            )
    return rows
