"""verse batch"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from composer.batch.rows import FORMATS, OPTIONS, Row, format_of, read_rows
from composer.cli import inputs, options
from composer.composing.poets import Poets
from composer.composing.request import Request
from composer.errors import RequestError, VerseError

if TYPE_CHECKING:
    from composer.batch.output import Output

NAMED_COLUMNS = 10


@click.command()
@click.argument("source", metavar="[INPUT]", required=False, type=inputs.text_file)
@click.argument(
    "target",
    metavar="[OUTPUT]",
    default="-",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
)
@click.option("--format", "kind", type=click.Choice(FORMATS), help="By default, by the suffix.")
@click.option("--column", help="The topic's column or key, if not topic, seed or тема.")
@inputs.encoding
@options.poet
@options.form
@options.effort
@options.random_seed
@options.models
@click.option("--workers", type=click.IntRange(1, 1024), help="Processes; one a core by default.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@click.option("--overwrite", is_flag=True, help="Start OUTPUT afresh, and do not resume it.")
def command(
    source: Path | None,
    target: Path,
    kind: str | None,
    column: str | None,
    encoding: str,
    models: Path | None,
    workers: int | None,
    scheduler: str | None,
    overwrite: bool,
    **defaults: Any,
) -> None:
    """Write a poem for each topic of INPUT, as JSON Lines in OUTPUT or on standard output.

    Run it again to resume. With no files, it takes them from the variables INPUT and OUTPUT.
    """
    from composer.batch.output import open_output

    for_contest = source is None
    if source is None:
        source, target = _contest_files()
    Request("", **defaults)  # a wrong option is refused once, not on every row
    if scheduler is None:
        Poets(models)[defaults["poet"]]
    if str(source) != "-" and target.is_file() and target.samefile(source):
        raise RequestError(f"{target} is the input; name another file for the output")
    text = inputs.read_text(source, encoding)
    rows = read_rows(text, kind or format_of(source), column, keep_blanks=for_contest)
    if not rows and not for_contest:
        raise RequestError(f"{source} has no topics")
    _tell_of_other_columns(rows)
    given = {name: value for name, value in defaults.items() if value is not None}
    rows = [row._replace(options=given | row.options) for row in rows]
    with open_output(target, rows, resume=not overwrite, overwrite=for_contest) as output:
        if output.rows:
            click.echo(f"({output.rows} of {len(rows)} rows were already done)", err=True)
        if output.rows < len(rows):
            _run(rows, output, models, workers, scheduler)
    if output.failures:
        raise VerseError(f'{output.failures} of {len(rows)} rows have an "error" and no poem')


def _contest_files() -> tuple[Path, Path]:
    if not (os.environ.get("INPUT") and os.environ.get("OUTPUT")):
        raise click.UsageError("name a file of topics, or set the variables INPUT and OUTPUT")
    return Path(os.environ["INPUT"]), Path(os.environ["OUTPUT"])


def _tell_of_other_columns(rows: list[Row]) -> None:
    """A misspelled option would otherwise pass in silence."""
    if others := list(dict.fromkeys(name for row in rows for name in row.extra)):
        names = ", ".join(map(repr, others[:NAMED_COLUMNS]))
        click.echo(f'(copied to "extra": {names}; the options are {", ".join(OPTIONS)})', err=True)


def _run(
    rows: list[Row],
    output: "Output",
    models: Path | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core already has its process

    from tqdm import tqdm

    from composer.batch.workers import answers, dask_pool, local_pool
    from composer.composing.models import usable_cpus

    todo = rows[output.rows :]
    size = min(workers or usable_cpus(), len(todo))
    tqdm.monitor_interval = 0  # no threads before the fork
    with (
        dask_pool(scheduler) if scheduler else local_pool(size, models) as pool,
        tqdm(total=len(rows), initial=output.rows, unit="poem", disable=None) as progress,
    ):
        for row, answer in zip(todo, answers(todo, pool, models), strict=True):
            output.write(row, answer)
            if "error" in answer:
                progress.write(f"line {row.line}: {answer['error']}", file=sys.stderr)
            progress.update()
