"""verse bench"""

import json
import shlex
from pathlib import Path
from typing import Any

import click

from composer.cli import options
from composer.composing.tuning import EFFORTS
from composer.contest.rules import PUBLIC_TOPICS
from composer.errors import RequestError

PARTS = ("start", "command", "http", "memory", "process", "stages", "growth")
TIMED_PARTS = {"command", "http", "process"}


def _count(name: str, default: int | None, meaning: str) -> Any:
    kind = click.IntRange(1, 10**6)
    return click.option(name, type=kind, default=default, show_default=True, help=meaning)


@click.command()
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, help="All by default.")
@click.option(
    "--effort", "efforts", type=click.Choice(list(EFFORTS)), multiple=True, help="All by default."
)
@click.option(
    "--topics",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="One a line; by default the contest's seven.",
)
@click.option("--url", help="Measure this running server, and start none.")
@click.option("--baseline", metavar="COMMAND", help="Another composer to time on the same topics.")
@_count("--poems", 100, "For each latency figure.")
@_count("--slow-poems", 20, "For best effort, the baseline, stages and growth.")
@click.option(
    "--clients",
    type=click.IntRange(1, 512),
    multiple=True,
    default=(1, 4, 32),
    show_default=True,
    help="How many ask at once, for throughput.",
)
@click.option("--seconds", type=click.IntRange(1, 3600), default=5, help="For each --clients.")
@_count("--requests", 300, "Over which memory is watched.")
@_count("--workers", None, "Of the server that the http part starts.")
@_count("--threads", None, "For a poem in process.")
@options.models
@click.option("--json", "as_json", is_flag=True, help="Print the tables as a JSON object.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the latencies.")
def command(
    parts: tuple[str, ...],
    efforts: tuple[str, ...],
    topics: Path | None,
    baseline: str | None,
    as_json: bool,
    plot: Path | None,
    **settings: Any,
) -> None:
    """Measure latency, start, throughput and memory. --part, --effort and --clients may repeat."""
    from composer.contest.judge import read_topics
    from composer.evaluation.bench import report
    from composer.evaluation.bench.run import Benchmark, Settings

    parts = (*parts, "http") if settings["url"] else parts or PARTS
    if plot and not TIMED_PARTS & set(parts):
        raise RequestError("--plot draws latencies: add --part process, command or http")
    figure = report.new_plot(plot) if plot else None
    chosen = Settings(
        topics=read_topics(topics) if topics else PUBLIC_TOPICS,
        parts=parts,
        efforts=list(dict.fromkeys(efforts or EFFORTS)),
        baseline=_split(baseline or ""),
        **settings,
    )
    results = Benchmark(chosen, lambda part: click.echo(f"measuring: {part}", err=True)).run()
    tables = results.to_json()
    click.echo(json.dumps(tables, indent=2) if as_json else report.as_text(tables))
    if figure and plot:
        report.draw_latency(figure, results.series)
        figure.savefig(plot, dpi=150)


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise RequestError(f"--baseline is not a command: {error}") from error
