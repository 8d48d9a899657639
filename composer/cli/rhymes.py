"""verse rhymes"""

import json
from typing import Any

import click

from composer.cli import options
from composer.composing.rhyme_finder import DEFAULT_LIMIT, PARTS_OF_SPEECH, rhymes


@click.command()
@click.argument("word")
@click.option("--syllables", type=int, help="Only words of this length.")
@click.option("--part-of-speech", "--pos", type=click.Choice(list(PARTS_OF_SPEECH)))
@click.option("--poet", help="Only words that this poet used.")
@click.option("--topic", help="Only words near this in meaning, nearest first.")
@click.option("--limit", default=DEFAULT_LIMIT, show_default=True, help="Words in each list.")
@options.models
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def command(word: str, as_json: bool, **filters: Any) -> None:
    """List exact and near rhymes for WORD. A stress mark or ё in it picks one reading."""
    found = rhymes(word, **filters)
    if as_json:
        click.echo(json.dumps(found.to_json(), ensure_ascii=False))
        return
    for reading in found.readings:
        note = " (the stress is a guess)" if found.guessed else ""
        click.echo(click.style(reading.stressed, bold=True) + note)
        for label, words in (("exact", reading.exact), ("near", reading.near)):
            click.echo(f"  {label}: {', '.join(one.stressed for one in words) or 'none'}")
