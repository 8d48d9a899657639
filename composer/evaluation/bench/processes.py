"""Benchmarks of other processes: our own cold starts, and the baseline's run."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from composer.errors import VerseError
from composer.evaluation.bench.samples import Job, Series

MEGABYTE = 10**6
STOP_SECONDS = 10
QUOTED_CHARACTERS = 1000

_VERSE = "from composer.cli.main import main; main(prog_name='verse')"
_LOAD = "import sys, composer; composer.Composer(*sys.argv[1:]).models.network; print(flush=True)"


class Baseline(NamedTuple):
    series: Series
    loading_seconds: float
    megabytes: float


def verse_command(subcommand: str, models: Path | None, *arguments: str) -> list[str]:
    folder = ["--models", str(models)] if models else []
    return [sys.executable, "-c", _VERSE, subcommand, *folder, *arguments]


def megabytes(process: psutil.Process) -> float:
    """PSS, which divides a shared page among its sharers; RSS where the system has no PSS."""
    with suppress(psutil.NoSuchProcess):
        memory = process.memory_full_info()
        return float(getattr(memory, "pss", memory.rss)) / MEGABYTE
    return 0.0


def family(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


@contextmanager
def running(name: str, command: Sequence[str], given: str = "") -> Iterator[psutil.Popen]:
    """A process that reads `given`. It is stopped on the way out, and quoted in any failure."""
    with TemporaryFile() as stdin, TemporaryFile() as stderr:
        stdin.write(given.encode())
        stdin.seek(0)
        process = psutil.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
        try:
            yield process
        except VerseError as error:
            stderr.seek(0)
            said = stderr.read().decode(errors="replace").strip()[-QUOTED_CHARACTERS:]
            raise VerseError(f"{name}: {error}\n{said}".strip()) from error
        finally:
            _stop(process)


def _stop(process: psutil.Popen) -> None:
    members = family(process)
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.terminate()
    for member in psutil.wait_procs(members, STOP_SECONDS)[1]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.communicate()


def _seconds_to_first_line(name: str, command: Sequence[str]) -> float:
    started = time.perf_counter()
    with running(name, command) as process:
        if not process.stdout.readline():
            raise VerseError("it printed nothing")
        return time.perf_counter() - started


def loading_seconds(models: Path | None) -> float:
    """From the start of a new interpreter until the library has loaded everything."""
    command = [sys.executable, "-c", _LOAD, *([str(models)] if models else [])]
    return _seconds_to_first_line("the library", command)


def command_latency(jobs: Sequence[Job], effort: str, models: Path | None) -> Series:
    """From the start of `verse write` until the poem is printed."""
    seconds = []
    for topic, poet, seed in jobs:
        options = ["--poet", poet, "--effort", effort, "--random-seed", str(seed), "--", topic]
        command = verse_command("write", models, *options)
        seconds.append(_seconds_to_first_line("verse write", command))
    return Series("command", effort, seconds)


def baseline(command: Sequence[str], jobs: Sequence[Job]) -> Baseline:
    """`command` reads a topic from each line, and prints a line of JSON with its "seconds"."""
    seconds: list[float] = []
    started, loading, most = time.perf_counter(), 0.0, 0.0
    with running("the baseline", command, "".join(f"{job.topic}\n" for job in jobs)) as process:
        for job in jobs:
            seconds.append(_reported_seconds(process.stdout.readline(), job))
            if len(seconds) == 1:
                loading = time.perf_counter() - started - seconds[0]
            most = max(most, sum(map(megabytes, family(process))))
    return Baseline(Series("baseline", None, seconds), loading, most)


def _reported_seconds(line: bytes, job: Job) -> float:
    try:
        answer = json.loads(line)
        seconds, poet = float(answer["seconds"]), answer.get("poet", job.poet)
    except (ValueError, TypeError, KeyError) as error:
        got = repr(line.decode(errors="replace")[:200]) if line else "nothing"
        raise VerseError(f'expected JSON with "seconds" for each topic, and got {got}') from error
    if poet != job.poet:
        raise VerseError(f"it wrote as {poet!r} where it was the turn of {job.poet}")
    return seconds
