"""The verse command. Each subcommand is a module with a `command`, imported only when run."""

from importlib import import_module
from typing import Any

import click

from composer.errors import RequestError, VerseError

COMMANDS = (
    *("write", "poets", "scan", "rhymes", "learn", "batch", "serve"),
    *("train", "evaluate", "bench", "embeddings", "pack", "judge"),
)


class BadRequest(click.ClickException):
    exit_code = 2  # as for a wrong option


class Commands(click.Group):
    """Loads subcommands lazily, and shows failures that a user can mend as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"composer.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (VerseError, OSError) as error:
            failure = BadRequest if isinstance(error, RequestError) else click.ClickException
            raise failure(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="verse-composer")
def main() -> None:
    """Write Russian verse on any topic in a classic poet's voice."""
