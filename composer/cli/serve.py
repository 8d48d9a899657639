"""verse serve"""

from pathlib import Path

import click

from composer.cli import options
from composer.contest.rules import PORT


@click.command()
@click.option("--bind", default=f"0.0.0.0:{PORT}", show_default=True, help="HOST:PORT.")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="Processes that share the CPUs. By default the fewest that can use them all.",
)
@options.effort
@options.models
def command(bind: str, workers: int | None, effort: str, models: Path | None) -> None:
    """Serve the page, the JSON API, and the contest's endpoint, which writes with --effort."""
    from composer.web.service import serve

    serve(bind, workers, effort, models)
