"""verse embeddings: compare Russian sentence encoders."""

from importlib.util import find_spec
from pathlib import Path

import click

from composer.errors import RequestError, VerseError

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--task-path", type=FOLDER, default="data", help="SentEvalRu's data folder.")
@click.option("--teaching", type=FOLDER, default="teaching", help="The examples for TopicPoem.")
@click.option("--task", "tasks", multiple=True, help="Only this task; may be repeated.")
@click.option("--encoder", "encoders", multiple=True, help="Only this encoder; may be repeated.")
@click.option("--max-rows", type=click.IntRange(0), default=1000, help="Of each split; 0 is all.")
@click.option("--nhid", type=click.IntRange(0), default=0, help="Hidden units; 0 is linear.")
@click.option("--kfold", type=click.IntRange(2), default=5, help="For a task with no train split.")
@click.option("--random-seed", type=click.IntRange(0, 2**32 - 1), default=1111)
def command(
    task_path: Path,
    teaching: Path,
    tasks: tuple[str, ...],
    encoders: tuple[str, ...],
    max_rows: int,
    nhid: int,
    kfold: int,
    random_seed: int,
) -> None:
    """Compare sentence encoders on SentEvalRu's tasks and on finding a topic's poem."""
    if not find_spec("sklearn"):
        raise VerseError("this command needs the package's `embeddings` extra (scikit-learn)")
    from composer.evaluation.senteval import SE
    from composer.evaluation.senteval.encoders import ENCODERS
    from composer.evaluation.senteval.table import markdown

    if unknown := [name for name in encoders if name not in ENCODERS]:
        raise RequestError(f"no encoder {unknown[0]!r}; the encoders are {', '.join(ENCODERS)}")
    params = {
        "task_path": task_path,
        "teaching_path": teaching,
        "max_rows": max_rows,
        "classifier": {"nhid": nhid},
        "kfold": kfold,
        "seed": random_seed,
    }
    results = {}
    for name in encoders or ENCODERS:
        click.echo(f"{name}...", err=True)
        try:
            encoder = ENCODERS[name]()
        except VerseError as error:
            click.echo(f"{name} is left out: {error}", err=True)
            continue
        results[name] = SE(params, *encoder).eval(tasks or SE.list_tasks)
    if results:
        click.echo(markdown(results))
    if all("missing" in result for row in results.values() for result in row.values()):
        raise RequestError("nothing could be scored")
