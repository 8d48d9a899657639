"""verse scan"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from composer.cli import inputs

if TYPE_CHECKING:
    from composer.prosody.scansion import ScannedLine, Scansion

SCHEMES_SHOWN = 8  # stanzas; the margin has the rest
FAULTS = {
    "stress": "the stress of «{}» falls off the beat",
    "extra syllable": "a syllable too many at «{}»",
    "missing syllable": "a syllable is missing at «{}»",
}


@click.command()
@click.argument("file", type=inputs.text_file)
@inputs.encoding
@click.option("--stressed", is_flag=True, help="Print only the text, with its stresses marked.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as a JSON object.")
def command(file: Path, encoding: str, stressed: bool, as_json: bool) -> None:
    """Show the stresses, meter and rhymes of the verse in FILE (- for standard input)."""
    from composer.prosody.scansion import scan

    scansion = scan(inputs.read_text(file, encoding))
    if as_json:
        click.echo(json.dumps(scansion.to_json(), ensure_ascii=False))
    elif stressed:
        click.echo(scansion.stressed.encode(), nl=False)  # as bytes, to keep its line ends
    else:
        click.echo("\n".join(_report(scansion)))


def _report(scansion: "Scansion") -> Iterator[str]:
    stanza, width = 0, len(str(scansion.lines[-1].number))
    for line in scansion.lines:
        if line.stanza != stanza:
            stanza = line.stanza
            yield ""
        rhyme = line.rhyme + (" " if line.exact_rhyme or line.rhyme == "-" else "~")
        margin = f"{line.number:>{width}} {rhyme} "
        steps = ("\n" + " " * len(margin)).join(filter(str.strip, _coloured(line).splitlines()))
        other_meter = f"  [{line.meter}]" if line.meter != scansion.meter else ""
        yield click.style(margin, dim=True) + steps + other_meter
    schemes = scansion.scheme.split()
    unit = "stresses" if scansion.meter == "accentual" else "feet"
    yield f"\nmeter: {scansion.meter}, {unit}: {scansion.feet}"
    yield "scheme: " + " ".join(schemes[:SCHEMES_SHOWN] + ["…"] * (len(schemes) > SCHEMES_SHOWN))
    for line in scansion.lines:
        for word in line.breaks:
            fault = FAULTS[word.fault or ""].format(line.stressed[word.start : word.end])
            yield f"line {line.number}: {fault}"


def _coloured(line: "ScannedLine") -> str:
    """The breaks in red. Control characters in the text are not passed on to the terminal."""
    text = "".join(one if one.isprintable() or one.isspace() else " " for one in line.stressed)
    pieces, done = [], 0
    for word in line.breaks:
        broken = click.style(line.stressed[word.start : word.end], fg="red", underline=True)
        pieces += [text[done : word.start], broken]
        done = word.end
    return "".join(pieces) + text[done:]
