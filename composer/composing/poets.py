"""A poet is a folder: a KenLM model of his lines, and poet.json with his habits."""

import json
import logging
import os
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from composer.composing.request import MAX_FEET, MIN_FEET
from composer.errors import ModelError, UnknownPoetError
from composer.files import loading, shipped_models
from composer.prosody.meter import METERS

if TYPE_CHECKING:
    import numpy as np

    from composer.composing.ngrams import Ngrams

FORMAT_VERSION = 1
DESCRIPTION, NGRAMS = "poet.json", "ngrams.arpa"
FINGERPRINT, CHECKSUMS = "fingerprint.npy", "checksums.json"  # only a learned poet has these
DATA_VARIABLE = "VERSE_DATA"
POET_ID = re.compile("[A-Za-zА-Яа-яЁё0-9][A-Za-zА-Яа-яЁё0-9_-]{0,39}")
SET_ASIDE = ".replaced"  # ends the name of a poet's folder until the new one is in its place

_FIELDS = {"name": str, "voice": str, "style_weight": float, "steps": bool, "near_rhymes": bool}

log = logging.getLogger(__name__)


class Habit(NamedTuple):
    """A form, and how many of the poet's quatrains have it."""

    meter: str
    feet: int
    scheme: str  # capitals are feminine endings
    quatrains: int

    @property
    def is_writable(self) -> bool:
        return (
            self.meter in METERS
            and type(self.feet) is type(self.quatrains) is int
            and MIN_FEET <= self.feet <= MAX_FEET
            and 0 < self.quatrains < 10**9
            and re.fullmatch("[A-Za-z]{4}", self.scheme) is not None
        )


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
    _filters: "dict[int, np.ndarray]" = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @classmethod
    def load(cls, folder: Path) -> "Poet":
        with loading(folder / DESCRIPTION) as path:
            fields = json.loads(path.read_text(encoding="utf-8-sig"))
            if (version := fields.pop("format")) != FORMAT_VERSION:
                raise ModelError(
                    f"{path} has format {version}; this version reads {FORMAT_VERSION}"
                )
            fields["habits"] = tuple(Habit(*habit) for habit in fields["habits"])
            fields["style_weight"] = float(fields["style_weight"])
            poet = cls(folder.name.removesuffix(SET_ASIDE), folder, **fields)
            poet._check()
            return poet

    def save(self) -> None:
        fields: dict[str, Any] = {"format": FORMAT_VERSION}
        fields |= {name: getattr(self, name) for name in (*_FIELDS, "habits")}
        text = json.dumps(fields, ensure_ascii=False)
        (self.folder / DESCRIPTION).write_text(text + "\n", encoding="utf-8")

    @cached_property
    def ngrams(self) -> "Ngrams":
        from composer.composing.ngrams import Ngrams  # NumPy is slow to import

        return Ngrams(self.folder / NGRAMS)

    def known_verse(self, corpus: "np.ndarray") -> "np.ndarray":
        """The filter against copying the corpus, with a learned poet's own lines added to it."""
        if id(corpus) not in self._filters:
            is_learned = (self.folder / FINGERPRINT).exists()
            self._filters[id(corpus)] = self._with_own_lines(corpus) if is_learned else corpus
        return self._filters[id(corpus)]

    def _with_own_lines(self, corpus: "np.ndarray") -> "np.ndarray":
        import numpy as np
        from verse_ext import copying

        extended = corpus.copy()
        with loading(self.folder / FINGERPRINT) as path:
            copying.remember(extended, np.load(path))
        return extended

    def _check(self) -> None:
        """People edit poet.json, and a slip should show now, not in the middle of a search."""
        for name, kind in _FIELDS.items():
            if not isinstance(getattr(self, name), kind):
                raise ValueError(f"{name} must be a {kind.__name__}")
        if not 0 <= self.style_weight <= 10:
            raise ValueError("style_weight must be from 0 to 10")
        if not self.habits or not all(habit.is_writable for habit in self.habits):
            raise ValueError('habits must be a list of forms such as ["iamb", 4, "AbAb", 10]')


def learned_folder() -> Path:
    """Where `verse learn` keeps its poets."""
    from platformdirs import user_data_path

    data = os.environ.get(DATA_VARIABLE) or user_data_path("verse-composer", appauthor=False)
    return Path(data) / "poets"


class Poets:
    """The poets of a model folder, then the user's own, who may come and go at any time."""

    def __init__(self, models: Path | None = None) -> None:
        self._folder = (models or shipped_models()) / "poets"
        self._learned: dict[str, tuple[object, Poet]] = {}

    @cached_property
    def shipped(self) -> dict[str, Poet]:
        with loading(self._folder) as folder:
            return {one.name: Poet.load(one) for one in sorted(folder.iterdir()) if one.is_dir()}

    def folders(self) -> dict[str, Path]:
        shipped = {poet.id: poet.folder for poet in self.shipped.values()}
        return shipped | _learned_folders() | shipped  # the shipped come first, and win a clash

    def all(self) -> list[Poet]:
        """Without the learned poets that will not load, who are logged."""
        poets = []
        for poet_id, folder in self.folders().items():
            try:
                poets.append(self.shipped.get(poet_id) or self._latest(poet_id, folder))
            except ModelError as error:
                log.warning("the poet %s is left out: %s", poet_id, error)
        return poets

    def __getitem__(self, poet_id: str) -> Poet:
        if poet_id in self.shipped:
            return self.shipped[poet_id]
        folders = self.folders()
        if poet_id not in folders:
            known = ", ".join(folders)
            raise UnknownPoetError(f"unknown poet {poet_id[:50]!r}; the poets are: {known}")
        return self._latest(poet_id, folders[poet_id])

    def _latest(self, poet_id: str, folder: Path) -> Poet:
        """Loaded anew if he has been learned again or edited."""
        with loading(folder / DESCRIPTION) as path:
            status = path.stat()
        version = folder, status.st_ino, status.st_mtime_ns, status.st_size
        if poet_id not in self._learned or self._learned[poet_id][0] != version:
            poet = Poet.load(folder)
            _verify(folder)
            self._learned[poet_id] = version, poet
        return self._learned[poet_id][1]


def seal(folder: Path) -> None:
    """Record the checksums by which a learned poet is known to be whole without loading him."""
    checksums = {name: zlib.crc32((folder / name).read_bytes()) for name in (NGRAMS, FINGERPRINT)}
    (folder / CHECKSUMS).write_text(json.dumps(checksums) + "\n", encoding="utf-8")


def _verify(folder: Path) -> None:
    with loading(folder / CHECKSUMS) as path:
        recorded = json.loads(path.read_bytes())
        checksums = {name: recorded[name] for name in (NGRAMS, FINGERPRINT)}
    for name, checksum in checksums.items():
        with loading(folder / name) as path:
            if zlib.crc32(path.read_bytes()) != checksum:
                raise ValueError("wrong checksum")


def _learned_folders() -> dict[str, Path]:
    """A folder that was set aside stands in for a replacement that has not arrived."""
    try:
        paths = sorted(filter(Path.is_dir, learned_folder().iterdir()))
    except FileNotFoundError:
        return {}
    except OSError as error:
        log.warning("the learned poets are left out: %s", error)
        return {}
    folders: dict[str, Path] = {}
    for path in paths:
        if POET_ID.fullmatch(poet_id := path.name.removesuffix(SET_ASIDE)):
            folders.setdefault(poet_id, path)
    return folders
