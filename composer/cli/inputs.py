"""Reads the text files that users give to commands."""

from pathlib import Path

import click

from composer.errors import RequestError

LARGEST_FILE = 100_000_000  # bytes

text_file = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
encoding = click.option(
    "--encoding", default="utf-8", show_default=True, help="Of the input: cp1251, utf-16, koi8-r..."
)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """A file, or standard input for "-", without its BOM. Line ends are left as they are."""
    name = "standard input" if str(path) == "-" else path
    with click.open_file(str(path), "rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise RequestError(f"{name} is larger than the limit of {LARGEST_FILE:,} bytes")
    advice = f"{name} is not {encoding} text; name its encoding, as in --encoding cp1251 or utf-16"
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise RequestError(f"--encoding {encoding!r} is not a known text encoding") from error
    except UnicodeError as error:
        raise RequestError(advice) from error
    if "\0" in text:  # UTF-16 without a BOM is valid UTF-8
        raise RequestError(advice)
    return text.removeprefix("\ufeff")
