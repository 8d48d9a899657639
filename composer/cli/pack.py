"""verse pack: build the contest's ZIP."""

from pathlib import Path

import click

from composer.errors import RequestError


@click.command()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="solution.zip",
    show_default=True,
    help="The ZIP to write.",
)
@click.option("--batch", is_flag=True, help="Read INPUT and write OUTPUT instead of serving.")
def command(output: Path, batch: bool) -> None:
    """Pack the composer as a contest solution that starts without a network."""
    import platform

    from composer.contest.pack import pack

    if not output.parent.is_dir():
        raise RequestError(f"there is no folder {output.parent}")
    click.echo("gathering and building wheels with pip...", err=True)
    image = pack(output, batch)
    click.echo(f"{output}: {output.stat().st_size / 2**20:.0f} MB, {image}, {platform.machine()}")
