"""verse write"""

import json
from pathlib import Path
from typing import Any

import click

from composer.cli import options
from composer.composing.request import NAMED_FORMS, Request
from composer.errors import RequestError


def _words(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [word for value in values for word in value.replace(",", " ").split()]


@click.command()
@click.argument("topic")
@options.poet
@options.form
@click.option("--endings", help="m, f or d for each line: masculine, feminine, dactylic.")
@click.option("--form", type=click.Choice(list(NAMED_FORMS)), help="A named stanza.")
@click.option("--stanzas", type=int, default=1, help="Up to 8.")
@click.option("--include", multiple=True, callback=_words, help="Words that must appear.")
@click.option("--avoid", multiple=True, callback=_words, help="Words that must not, in any form.")
@click.option("--first-line", help="A line to continue.")
@click.option("--keep", type=(int, str), multiple=True, metavar="NUMBER LINE", help="Fix a line.")
@click.option("--acrostic", help="A word for the lines' first letters to spell.")
@options.effort
@click.option("--deadline", type=float, help="Seconds for each poem; 3 a stanza by default.")
@click.option("--variants", type=int, help="Write this many different poems.")
@options.random_seed
@options.models
@click.option("--stressed", is_flag=True, help="Mark the stresses.")
@click.option("--json", "as_json", is_flag=True, help="A JSON object; with --variants, a list.")
def command(
    models: Path | None,
    stressed: bool,
    as_json: bool,
    keep: tuple[tuple[int, str], ...],
    **fields: Any,
) -> None:
    """Write a poem on TOPIC."""
    if len(dict(keep)) < len(keep):
        raise RequestError("--keep names one line twice")
    request = Request(keep=dict(keep), **fields)

    from composer import Composer

    poems = Composer(models).answer(request)
    if as_json:
        objects = [poem.to_json() for poem in poems]
        click.echo(json.dumps(objects if request.variants else objects[0], ensure_ascii=False))
        return
    click.echo("\n\n* * *\n\n".join(poem.stressed if stressed else poem.text for poem in poems))
    omitted = dict.fromkeys(word for poem in poems for word in poem.omitted)
    for note in poems[0].notes + ([f"left out: {', '.join(omitted)}"] if omitted else []):
        click.echo(f"({note})", err=True)
