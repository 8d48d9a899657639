"""Measures the scanner on RIFMA: python -m composer.evaluation.scansion rifma.jsonl

The scanner is tuned on the even rows, counted from 0, and reported on the odd ones.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from composer.files import shipped_accents
from composer.prosody.page import Typed, printed_lines
from composer.prosody.scansion import scan
from composer.russian.accents import MANIFEST
from composer.russian.text import ACUTE

HALVES = {"tuning": 0, "reported": 1}
GRAVE = "\u0300"


def read_rifma(path: Path, half: str) -> list[dict[str, str]]:
    """The stanzas of one half."""
    with path.open(encoding="utf-8") as rows:
        return list(map(json.loads, rows))[HALVES[half] :: 2]


def bare(markup: str) -> str:
    """The marked text without its marks, so that its words match the scanner's one for one."""
    return markup.replace(ACUTE, "").replace(GRAVE, "")


def marked_polysyllables(markup: str, stressed: str) -> Iterator[tuple[Typed, Typed]]:
    """Each word of two or more syllables that RIFMA marks, with the scanner's version of it."""
    theirs, ours = (
        [span.word for line in printed_lines(text) for span in line.spans]
        for text in (markup, stressed)
    )
    for right, given in zip(theirs, ours, strict=True):
        if len(right.vowels) > 1 and right.stress is not None:
            yield right, given


def measure(stanzas: list[dict[str, str]]) -> dict[str, Any]:
    """The shares of right stresses, and of exact schemes among stanzas of four lines."""
    stresses, schemes = [], []
    for stanza in stanzas:
        markup, scheme = stanza["accentuation_markup"], stanza["rhyme_scheme"]
        scanned = scan(bare(markup))
        pairs = marked_polysyllables(markup, scanned.stressed)
        stresses += [right.stress == given.stress for right, given in pairs]
        if len(markup.strip().splitlines()) == 4:
            schemes.append(scanned.scheme == scheme)
    return {
        "polysyllables": len(stresses),
        "stress_accuracy": round(sum(stresses) / max(1, len(stresses)), 4),
        "quatrains": len(schemes),
        "scheme_accuracy": round(sum(schemes) / max(1, len(schemes)), 4),
    }


@click.command()
@click.argument("rifma", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(list(HALVES)), default="reported", show_default=True)
def command(rifma: Path, half: str) -> None:
    """Measure the scanner on RIFMA, and show what the guesser scored when it was built."""
    manifest = json.loads((shipped_accents() / MANIFEST).read_text("utf-8"))
    report = measure(read_rifma(rifma, half)) | {"guesser_held_out": manifest["held_out"]}
    click.echo(json.dumps(report, indent=2))


if __name__ == "__main__":
    command()
