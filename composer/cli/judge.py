"""verse judge: check any contest solution as the contest's system did."""

import signal
import sys
from pathlib import Path
from typing import Any

import click

from composer.contest import rules
from composer.errors import RequestError

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, 10**6, min_open=True)
COUNT = click.IntRange(1, 10**6)
MEMORY_DEFAULTS = f"{rules.MEMORY_GB}, or {rules.BATCH_MEMORY_GB} with --batch"


@click.command(context_settings={"show_default": True})
@click.argument("solution")
@click.option("--topics", type=FILE, help="Hidden topics for the test stage, one on a line.")
@click.option("--batch", is_flag=True, help="The solution reads INPUT and writes OUTPUT.")
@click.option("--data", type=FOLDER, help="A folder that the solution may read as /data.")
@click.option("--python", type=FILE, help="The Python that stands in for the image's.")
@click.option(
    "--report",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder for the report and the rating sheet.  [default: assessment-TIME]",
)
@click.option("--no-sandbox", is_flag=True, help="Run the solution with all your rights.")
@click.option("--print-docker", is_flag=True, help="Print the same run's docker command instead.")
@click.option("--ready-seconds", type=POSITIVE, default=rules.READY_SECONDS, help="For /ready.")
@click.option("--generate-seconds", type=POSITIVE, default=rules.GENERATE_SECONDS, help="A poem.")
@click.option("--batch-seconds", type=POSITIVE, default=rules.BATCH_SECONDS, help="A batch run.")
@click.option("--memory-gb", type=POSITIVE, help=f"In all.  [default: {MEMORY_DEFAULTS}]")
@click.option("--archive-gb", type=POSITIVE, default=rules.ARCHIVE_GB, help="Packed or unpacked.")
@click.option("--processes", type=COUNT, default=rules.PROCESSES, help="Threads count too.")
@click.option("--cpus", type=COUNT, default=rules.CPUS, help="Cores.")
def command(
    solution: str,
    topics: Path | None,
    batch: bool,
    data: Path | None,
    python: Path | None,
    report: Path | None,
    no_sandbox: bool,
    print_docker: bool,
    memory_gb: float | None,
    **other_limits: Any,
) -> None:
    """Judge a contest solution.

    SOLUTION is a ZIP, a folder, the URL of a ZIP or the URL of a running server.
    The exit status is 0 only for a pass.
    """
    from time import strftime

    from composer.contest.docker import docker_command
    from composer.contest.judge import judge, read_topics, write_report
    from composer.contest.sandbox import Runner

    memory_gb = memory_gb or (rules.BATCH_MEMORY_GB if batch else rules.MEMORY_GB)
    limits = rules.Limits(memory_gb=memory_gb, **other_limits)
    if print_docker:
        click.echo(docker_command(solution, limits, data, batch))
        return
    report = report or Path(strftime("assessment-%Y%m%d-%H%M%S"))
    if report.exists() and any(report.iterdir()):
        raise RequestError(f"{report} is not empty and may hold ratings; choose another --report")
    hidden = read_topics(topics) if topics else []
    interpreter = python.absolute() if python else Path(sys.executable).resolve()
    runner = Runner(limits, interpreter, data, sandboxed=not no_sandbox)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it, too, cleans up
    judgement = judge(solution, runner, hidden, batch, lambda s: click.echo(f"{s}...", err=True))

    click.echo(judgement.verdict)
    for detail in judgement.details:
        click.echo(_printable(detail))
    click.echo("time: " + ", ".join(f"{name} {s:.1f} s" for name, s in judgement.seconds.items()))
    if not judgement.passed:
        raise click.exceptions.Exit(1)
    if not hidden:
        click.echo("The test stage was not run: it needs --topics.")
    write_report(judgement, Path(solution).name or solution, limits, report)
    click.echo(f"report and rating sheet: {report}")


def _printable(text: str) -> str:
    """A stranger's text must not steer the terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
