"""A poet is a folder: a KenLM model of his lines, and poet.json with his habits."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from composer.errors import ModelError, UnknownPoetError
from composer.files import loading, shipped_models

if TYPE_CHECKING:
    from composer.composing.ngrams import Ngrams

FORMAT_VERSION = 1
DESCRIPTION, NGRAMS = "poet.json", "ngrams.arpa"


class Habit(NamedTuple):
    """A form, and how many of the poet's quatrains have it."""

    meter: str
    feet: int
    scheme: str  # capitals are feminine endings
    quatrains: int


@dataclass(frozen=True)
class Poet:
    id: str
    folder: Path
    name: str
    voice: str  # an author that the network knows
    style_weight: float  # of his KenLM model against that of all verse
    steps: bool  # he sets his lines in steps
    near_rhymes: bool
    habits: tuple[Habit, ...]

    @classmethod
    def load(cls, folder: Path) -> "Poet":
        with loading(folder / DESCRIPTION) as path:
            fields = json.loads(path.read_text(encoding="utf-8"))
            if (version := fields.pop("format")) != FORMAT_VERSION:
                raise ModelError(
                    f"{path} has format {version}; this version reads {FORMAT_VERSION}"
                )
            fields["habits"] = tuple(Habit(*habit) for habit in fields["habits"])
            return cls(folder.name, folder, **fields)

    def save(self) -> None:
        fields: dict[str, Any] = {"format": FORMAT_VERSION}
        for name in ("name", "voice", "style_weight", "steps", "near_rhymes", "habits"):
            fields[name] = getattr(self, name)
        text = json.dumps(fields, ensure_ascii=False)
        (self.folder / DESCRIPTION).write_text(text + "\n", encoding="utf-8")

    @cached_property
    def ngrams(self) -> "Ngrams":
        from composer.composing.ngrams import Ngrams  # NumPy is slow to import

        return Ngrams(self.folder / NGRAMS)


class Poets:
    """The poets of a model folder."""

    def __init__(self, models: Path | None = None) -> None:
        self._folder = (models or shipped_models()) / "poets"
        self._loaded: dict[str, Poet] = {}

    def folders(self) -> dict[str, Path]:
        with loading(self._folder) as folder:
            return {path.name: path for path in sorted(folder.iterdir()) if path.is_dir()}

    def all(self) -> list[Poet]:
        return [self[poet_id] for poet_id in self.folders()]

    def __getitem__(self, poet_id: str) -> Poet:
        if poet_id not in self._loaded:
            folders = self.folders()
            if poet_id not in folders:
                known = ", ".join(folders)
                raise UnknownPoetError(f"unknown poet {poet_id[:50]!r}; the poets are: {known}")
            self._loaded[poet_id] = Poet.load(folders[poet_id])
        return self._loaded[poet_id]
