"""Takes a solution through the contest's two stages, and keeps the hidden topics hidden."""

import json
import socket
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from composer.contest.client import LOCALHOST, Client
from composer.contest.process import supervised
from composer.contest.rules import MAX_TOPIC_LENGTH, PORT, PUBLIC_TOPICS, Limits
from composer.contest.sandbox import Runner
from composer.contest.solution import fetch, is_running_server, scratch_folder
from composer.contest.stages import Row, ask_server, run_batch
from composer.contest.verdicts import Rejection
from composer.errors import RequestError, VerseError
from composer.evaluation.sheets import write_sheet

PASSED = "passed"
REPORT = "report.json"

Ask = Callable[[Sequence[str]], list[Row]]


@dataclass
class Judgement:
    """All that the solution's author may see and, after a pass, the last stage's poems."""

    verdict: str = PASSED
    details: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # "start", "check" and "test"
    poems: list[Row] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.verdict == PASSED


def read_topics(path: Path) -> list[str]:
    """The topics of a UTF-8 file, one on a line."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise RequestError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_TOPIC_LENGTH:
            raise RequestError(f"{path}, line {number}: over {MAX_TOPIC_LENGTH} characters")
    if not any(lines):
        raise RequestError(f"{path} has no topics")
    return list(filter(None, lines))


def judge(
    source: str,
    runner: Runner,
    hidden_topics: Sequence[str] = (),
    batch: bool = False,
    announce: Callable[[str], None] = lambda stage: None,
) -> Judgement:
    """Judge a ZIP, a folder or a URL. `announce` hears each stage's name as it begins."""
    judgement = Judgement()
    stages = {"check": PUBLIC_TOPICS} | ({"test": tuple(hidden_topics)} if hidden_topics else {})
    stage, started = "start", time.monotonic()
    try:
        announce(stage)
        with _started(source, runner, batch) as ask:
            for following, topics in stages.items():
                judgement.seconds[stage] = time.monotonic() - started
                stage, started = following, time.monotonic()
                announce(stage)
                poems = ask(topics)
        judgement.poems = poems
    except Rejection as rejection:
        if stage == "test":
            judgement.verdict = f"{rejection.verdict} [test]"
        else:
            judgement.verdict, judgement.details = rejection.verdict, rejection.details
    judgement.seconds[stage] = time.monotonic() - started
    return judgement


@contextmanager
def _started(source: str, runner: Runner, batch: bool) -> Iterator[Ask]:
    """A way to ask the solution for poems. Nothing of it is left afterwards."""
    if is_running_server(source):
        if batch:
            raise RequestError("--batch needs a ZIP or a folder, not a running server")
        yield _once_ready(Client(source, runner.limits))
        return
    runner.check()
    with scratch_folder() as scratch:
        solution = fetch(source, scratch, runner.limits.archive_gb)
        if batch:
            yield partial(run_batch, runner, solution, scratch)
            return
        if not runner.sandboxed:
            _check_port_is_free()
        with supervised(runner.start(solution, scratch)) as process:
            yield _once_ready(Client.of(process, runner.limits))


def _once_ready(client: Client) -> Ask:
    client.wait_until_ready()
    return partial(ask_server, client)


def _check_port_is_free() -> None:
    """Without a network of its own, another server could answer in the solution's place."""
    try:
        socket.create_server((LOCALHOST, PORT)).close()
    except OSError as error:
        raise VerseError(f"port {PORT} is taken; free it, or use the sandbox") from error


def write_report(judgement: Judgement, name: str, limits: Limits, folder: Path) -> None:
    """The report of a pass, which has no topics in it, and the blind sheet for the raters."""
    times = [row["seconds"] for row in judgement.poems if "seconds" in row]
    report = {
        "solution": name,
        "verdict": judgement.verdict,
        "limits": limits._asdict(),
        "seconds": judgement.seconds,
        "poems": len(judgement.poems),
    }
    if times:
        report["seconds_per_poem"] = {"median": statistics.median(times), "max": max(times)}
    folder.mkdir(parents=True, exist_ok=True)
    write_sheet({name: judgement.poems}, folder)
    (folder / REPORT).write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
