"""Where the shipped data lives, and one way to report a file that will not load."""

import mmap
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from composer.errors import ModelError, VerseError


def shipped_models() -> Path:
    """The lm/ folder."""
    return Path(str(files("verse_lm")))


def shipped_accents() -> Path:
    """The accent_dict/ folder."""
    return Path(str(files("verse_accent_dict")))


def file_checksum(path: Path) -> int:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return zlib.crc32(content)


@contextmanager
def loading(path: Path) -> Iterator[Path]:
    """Turn any failure to load `path` into a ModelError that names it."""
    if not path.exists():
        raise ModelError(f"model file is missing: {path}")
    try:
        yield path
    except VerseError:
        raise
    except Exception as error:  # each library has its own exceptions for a bad file
        reason = str(error).strip().partition("\n")[0][:200]
        raise ModelError(f"model file is damaged: {path} ({reason})") from error
