"""verse poets"""

from pathlib import Path

import click

from composer.cli import options
from composer.composing.poets import Poets


@click.command()
@options.models
def command(models: Path | None) -> None:
    """List the poets, each with his or her commonest forms."""
    for poet in Poets(models).all():
        forms = dict.fromkeys(f"{habit.meter} {habit.feet}" for habit in poet.habits)
        click.echo(f"{poet.id:<12} {poet.name:<22} {', '.join(list(forms)[:3])}")
