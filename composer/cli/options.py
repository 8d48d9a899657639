"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from composer.composing.tuning import EFFORTS
from composer.prosody.meter import METERS

Command = TypeVar("Command", bound=Callable[..., None])

poet = click.option(
    "--poet", default="pushkin", show_default=True, help="An id from `verse poets`."
)
effort = click.option(
    "--effort",
    type=click.Choice(list(EFFORTS)),
    default="normal",
    show_default=True,
    help="More time gives a better poem.",
)
models = click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder made by `verse train`, in place of the shipped models.",
)
random_seed = click.option("--random-seed", type=int, help="The same seed gives the same poem.")


def form(command: Command) -> Command:
    """--meter, --feet and --scheme, which default to the poet's habits."""
    for option in (
        click.option("--scheme", help="3 to 8 letters, such as ABAB; - is an unrhymed line."),
        click.option("--feet", type=int, help="Beats in a line, 2 to 6."),
        click.option("--meter", type=click.Choice(list(METERS))),
    ):
        command = option(command)
    return command
