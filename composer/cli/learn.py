"""verse learn"""

from pathlib import Path

import click

from composer.cli import inputs, options
from composer.errors import RequestError

LISTED_IDS = 20


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=inputs.text_file)
@click.option("--full-name", help="Shown in lists of poets; NAME by default.")
@click.option("--poet-id", help="From the contest's JSON, take only this poet's poems.")
@click.option("--replace", is_flag=True, help="Overwrite a learned poet of this name.")
@inputs.encoding
@options.models
def command(
    name: str,
    files: tuple[Path, ...],
    full_name: str | None,
    poet_id: str | None,
    replace: bool,
    encoding: str,
    models: Path | None,
) -> None:
    """Make the poet NAME from FILES of verse: plain text, or the contest's JSON."""
    from composer.training.learn import learn
    from composer.training.own_verse import sources_in

    sources = [one for file in files for one in sources_in(inputs.read_text(file, encoding), file)]
    ids = sorted({one.poet_id for one in sources if one.poet_id})
    listed = ", ".join(map(repr, ids[:LISTED_IDS])) or "none"
    if poet_id is not None and poet_id not in ids:
        raise RequestError(f"no poem has the poet_id {poet_id!r}; the files have: {listed}")
    if poet_id is None and len(ids) > 1:
        click.echo(f"(blending the poets {listed}; --poet-id takes just one)", err=True)
    texts = [one.text for one in sources if poet_id is None or one.poet_id in (None, poet_id)]
    poet = learn(name, texts, full_name=full_name, replace=replace, models=models)
    forms = ", ".join(f"{one.meter} {one.feet} {one.scheme}" for one in poet.habits[:3])
    click.echo(f"learned {poet.id}\nnearest voice: {poet.voice}\nforms: {forms}")
    click.echo(f"folder: {poet.folder}")
