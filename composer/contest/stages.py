"""One stage of judging, for a server and for a batch solution: topics in, poems out."""

import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from composer.contest.client import Client
from composer.contest.process import supervised
from composer.contest.rules import POETS
from composer.contest.sandbox import OUTPUT, BatchFiles, Runner
from composer.contest.solution import Solution
from composer.contest.verdicts import MAX_ANSWER_BYTES, Rejection, Verdict, read_answer

Row = dict[str, Any]  # "seed", "poet", "poem" and, from a server, "seconds"


def ask_server(client: Client, topics: Sequence[str]) -> list[Row]:
    """Each topic from each poet, one request at a time."""
    rows = []
    for topic, poet in product(topics, POETS):
        started = time.monotonic()
        with _noting(f"topic: {topic}", f"poet: {poet}"):
            poem = client.generate(poet, topic)
        seconds = time.monotonic() - started
        rows.append({"seed": topic, "poet": poet, "poem": poem, "seconds": seconds})
    return rows


def run_batch(
    runner: Runner, solution: Solution, scratch: Path, topics: Sequence[str]
) -> list[Row]:
    """One run, from a topic on each line of INPUT to an answer on each line of OUTPUT."""
    folder = Path(mkdtemp(dir=scratch))
    files = BatchFiles(folder / "input.txt", folder / "output" / Path(OUTPUT).name)
    files.input.write_text("".join(f"{topic}\n" for topic in topics), encoding="utf-8")
    files.output.parent.mkdir()
    seconds = runner.limits.batch_seconds
    with supervised(runner.start(solution, scratch, files)) as process:
        status = process.wait(seconds)
        if status is None:
            raise Rejection(Verdict.TOO_SLOW, f"the run did not end within {seconds:g} s")
        if status != 0:
            raise Rejection(Verdict.EXITED, f"the entry point ended with status {status}")
        process.stop()  # nothing may swap the output between our look at it and our reading
        return _read_output(files.output, topics)


def _read_output(path: Path, topics: Sequence[str]) -> list[Row]:
    try:
        # A link could lead to the user's own files, and a pipe would never end.
        if not stat.S_ISREG(path.lstat().st_mode):
            raise Rejection(Verdict.NO_OUTPUT, "OUTPUT is not a plain file")
        output = path.open("rb")
    except OSError as error:
        raise Rejection(Verdict.NO_OUTPUT, f"cannot read OUTPUT: {error.strerror}") from error
    rows: list[Row] = []
    with output:
        for topic in topics:
            with _noting(f"topic: {topic}"):
                line = output.readline(MAX_ANSWER_BYTES + 1)
                if not line:
                    raise Rejection(Verdict.POEM_COUNT, f"{len(rows)} for {len(topics)} topics")
                answer = read_answer(line)
            rows.append({"seed": topic, "poet": _poet(answer), "poem": answer["poem"]})
        if output.read(MAX_ANSWER_BYTES).strip():
            raise Rejection(Verdict.POEM_COUNT, f"more lines than the {len(topics)} topics")
    return rows


def _poet(answer: dict[str, Any]) -> str:
    """The input names no poet, so an answer may say whom it followed."""
    return answer["poet"] if answer.get("poet") in POETS else POETS[0]


@contextmanager
def _noting(*notes: str) -> Iterator[None]:
    try:
        yield
    except Rejection as rejection:
        for note in notes:
            rejection.add_note(note)
        raise
