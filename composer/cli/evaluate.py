"""verse evaluate"""

import json
from itertools import chain
from pathlib import Path
from typing import Any

import click

from composer.cli import inputs, options
from composer.errors import RequestError
from composer.evaluation import sheets
from composer.evaluation.poems import Row, parse_rows, write_rows

_folder = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Measure poems: by program, and on blind rating sheets."""


def _rows(path: Path) -> list[Row]:
    return parse_rows(inputs.read_text(path), path)


@command.command()
@click.argument("topics", type=inputs.text_file)
@click.option("--every-poet", is_flag=True, help="All five poets take each topic, not turns.")
@click.option("--url", help="Ask this contest server, not the library.")
@click.option("--no-kenlm", is_flag=True, help="Give the poets' KenLM models no say.")
@click.option("--random-seed", type=int, default=0, show_default=True)
@options.effort
@options.models
def write(
    topics: Path,
    every_poet: bool,
    url: str | None,
    no_kenlm: bool,
    models: Path | None,
    **asked: Any,
) -> None:
    """Print a poem for each line of TOPICS, as JSON Lines."""
    from composer import Composer
    from composer.composing.tuning import SearchTuning, Tuning
    from composer.contest.client import Client
    from composer.contest.rules import Limits

    lines = inputs.read_text(topics).splitlines()
    if url:
        client = Client(url, Limits())
        rows = write_rows(lines, lambda topic, poet: client.generate(poet, topic), every_poet)
    else:
        composer = Composer(models, tuning=Tuning(SearchTuning(style=0)) if no_kenlm else None)
        rows = write_rows(
            lines, lambda *request: composer.write(*request, **asked).text, every_poet
        )
    for row in rows:
        click.echo(json.dumps(row, ensure_ascii=False))


@command.command()
@click.argument("poems", type=inputs.text_file)
@click.option("--own-stresses", is_flag=True, help="Use our dictionary, which needs no torch.")
@click.option("--corpus", type=_folder, help="Look for copying from this corpus folder.")
@click.option("--teaching", type=_folder, help="And from these teaching examples.")
def check(poems: Path, own_stresses: bool, corpus: Path | None, teaching: Path | None) -> None:
    """Report meter, rhyme, keywords, agreement, likeness, variety and copying."""
    from composer.composing.poets import Poets
    from composer.evaluation import checks, form
    from composer.russian.text import tokenize
    from composer.training.corpus import read_poems, read_prose
    from composer.training.teaching import read_examples

    rows = _rows(poems)
    stresses = form.dictionary_stresses if own_stresses else form.silero_stresses
    click.echo(f"{len(rows):>7}  poems")
    for name, share in checks.check(rows, stresses, Poets()).items():
        click.echo(f"{share:>7.1%}  {name}")
    if corpus or teaching:
        documents = chain(read_poems(corpus), read_prose(corpus)) if corpus else ()
        examples = read_examples(teaching) if teaching else []
        taught = (list(map(tokenize, example.lines)) for example in examples)
        copied = checks.copies(rows, chain((document.lines for document in documents), taught))
        click.echo("\n         ".join([f"{len(copied):>7}  copied lines and runs", *copied]))


@command.command()
@click.argument("cases", type=inputs.text_file)
@click.option("--random-seed", type=int, default=0, show_default=True)
@options.effort
@options.models
def hard(cases: Path, models: Path | None, **asked: Any) -> None:
    """Test each case's `has` and `lacks` with all five poets. Fails if any does not hold."""
    from composer import Composer
    from composer.contest.rules import POETS
    from composer.evaluation.checks import unmet

    composer = Composer(models)
    trials = [
        (case, poet)
        for case in parse_rows(inputs.read_text(cases), cases, ["seed"])
        for poet in POETS
    ]
    failed = 0
    for case, poet in trials:
        poem = composer.write(case["seed"], poet, **asked).text
        if faults := unmet(case, poem):
            failed += 1
            click.echo(f"{case['seed'][:60]!r}, {poet}: {'; '.join(faults)}\n{poem}\n")
    click.echo(f"{len(trials) - failed} of {len(trials)} hold")
    raise SystemExit(bool(failed))


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("systems", nargs=-1, required=True, type=inputs.text_file)
@click.option("--random-seed", type=int, default=0, show_default=True)
def sheet(folder: Path, systems: tuple[Path, ...], random_seed: int) -> None:
    """Shuffle files of poems, each named for its system, into blind sheets in FOLDER."""
    if len({path.stem for path in systems}) < len(systems):
        raise RequestError("two files have one name, so their systems could not be told apart")
    if (folder / "key.json").exists():
        raise RequestError(f"{folder} has a sheet already; its answers would lose their key")
    sheets.write_sheet({path.stem: _rows(path) for path in systems}, folder, random_seed)
    click.echo(f"Give each rater one .txt sheet from {folder}, and keep key.json from them.")


@command.command()
@click.argument("folder", type=_folder)
@click.argument("answers", nargs=-1, required=True, type=inputs.text_file)
def score(folder: Path, answers: tuple[Path, ...]) -> None:
    """Each system's mean and standard error, from the raters' ANSWERS to FOLDER's sheets."""
    scores = sheets.score_sheet(folder, {str(path): inputs.read_text(path) for path in answers})
    click.echo(f"{'system':<20}" + "".join(f"{scale:>14}" for scale in sheets.SCALES))
    for system, scales in scores.items():
        cells = ("{:.2f} ± {:.2f}".format(*scales[s]) if s in scales else "" for s in sheets.SCALES)
        click.echo(f"{system:<20}" + "".join(f"{cell:>14}" for cell in cells))
