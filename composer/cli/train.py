"""verse train"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from composer.cli import inputs
from composer.errors import VerseError

_folder = click.Path(exists=True, file_okay=False, path_type=Path)
_output = click.Path(file_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Rebuild the models and the stress dictionary from a corpus folder."""


@contextmanager
def _needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise VerseError(f"{error.name} is missing: install the `{extra}` extra") from error


@command.command()
@click.argument("corpus", type=_folder)
@click.argument("output", type=_output)
@click.option("--teaching", type=_folder, default="teaching", show_default=True)
@click.option("--start-from", type=_folder, help="A model folder whose network is taught further.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Fit in this much time.")
@click.option("--layers", type=click.IntRange(1), default=10, show_default=True)
@click.option("--heads", type=click.IntRange(1), default=8, show_default=True, help="Each 64 wide.")
def models(
    corpus: Path,
    output: Path,
    teaching: Path,
    start_from: Path | None,
    minutes: float | None,
    layers: int,
    heads: int,
) -> None:
    """Train the network, the lexicon and the KenLM models into OUTPUT. Run it again to resume."""
    with _needs("train"):
        from composer.training.model import HEAD_WIDTH, Size
        from composer.training.pipeline import train

        size = Size(layers, heads * HEAD_WIDTH, heads * HEAD_WIDTH // 2)
        train(corpus, teaching, output, size, start_from, minutes, click.echo)


@command.command()
@click.argument("corpus", type=_folder)
@click.argument("output", type=_output)
@click.option("--cache", type=_output, help="Keep the slow steps' results here, to resume from.")
def accents(corpus: Path, output: Path, cache: Path | None) -> None:
    """Build the stress dictionary and the rhyme index into OUTPUT."""
    with _needs("accents"):
        from composer.training.accents import build_accents

        build_accents(corpus, output, cache)


@command.command()
@click.argument("examples", type=inputs.text_file)
@click.option("--apart-from", type=inputs.text_file, multiple=True, help="Test topics, one a line.")
def screen(examples: Path, apart_from: tuple[Path, ...]) -> None:
    """Print the teaching EXAMPLES that pass our checks and are unlike any test topic."""
    from composer.training.screening import HeldOutTopics, fault
    from composer.training.teaching import read_file

    held_out = HeldOutTopics(
        line for path in apart_from for line in inputs.read_text(path).splitlines()
    )
    outcomes: Counter[str] = Counter()
    for example in read_file(examples):
        outcome = fault(example) or (
            "test topic" if held_out.has_one_like(example.topic) else "kept"
        )
        outcomes[outcome] += 1
        if outcome == "kept":
            click.echo(str(example))
    click.echo(", ".join(f"{outcome}: {count}" for outcome, count in outcomes.items()), err=True)
