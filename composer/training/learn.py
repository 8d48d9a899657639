"""Makes a new poet from a user's verse, and keeps him in the user's data folder."""

import os
import shutil
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from composer.composing.lexicon import fingerprint
from composer.composing.ngrams import Ngrams, sentence
from composer.composing.poets import (
    FINGERPRINT,
    NGRAMS,
    POET_ID,
    SET_ASIDE,
    Poet,
    Poets,
    learned_folder,
    seal,
)
from composer.errors import RequestError
from composer.files import shipped_models
from composer.russian.text import is_word
from composer.training.habits import count_habits
from composer.training.own_verse import read_verse
from composer.training.poet_folder import DEFAULT_STYLE_WEIGHT, write_poet

MIN_WORDS = 500
MAX_CHARACTERS = 10_000_000
MAX_FULL_NAME = 100
STEPPED_SHARE = 0.15  # of the lines; Mayakovsky has twice as many
COMPARED_LINES = 4000
POET_SHARE = 0.1  # of a word's chance, when voices are compared; all verse gives the rest


def learn(
    name: str,
    texts: str | Iterable[str],
    *,
    full_name: str | None = None,
    replace: bool = False,
    models: Path | str | None = None,
) -> Poet:
    """Learn the poet `name` from texts of verse, each with one poem or many."""
    folder = Path(models) if models else shipped_models()
    poets = Poets(folder)
    name = unicodedata.normalize("NFC", name)
    _check_names(name, full_name or name, poets, replace)
    poems, in_steps = _read([texts] if isinstance(texts, str) else list(texts))
    lines = [line for poem in poems for line in poem]
    nearest = nearest_poet(lines, list(poets.shipped.values()), Ngrams(folder / NGRAMS))
    habits = count_habits(poems) or nearest.habits  # blank and free verse have none to count

    target = learned_folder() / name
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".learning-", dir=target.parent) as scratch:
        draft = Poet(
            id=name,
            folder=Path(scratch) / name,
            name=full_name or name,
            voice=nearest.voice,
            style_weight=DEFAULT_STYLE_WEIGHT,
            steps=in_steps,
            near_rhymes=nearest.near_rhymes,
            habits=habits,
        )
        write_poet(draft, poems)
        np.save(draft.folder / FINGERPRINT, fingerprint(lines))
        seal(draft.folder)
        _put_in_place(draft.folder, target, replace)
    return Poet.load(target)


def nearest_poet(lines: Sequence[list[str]], poets: Sequence[Poet], all_verse: Ngrams) -> Poet:
    """The one whose model, mixed into that of all verse, makes the lines likeliest.

    A small model's <unk> is far too likely, so a word that a poet never used gets nothing from him.
    """
    sample = [" ".join(sentence(line)) for line in lines[:: 1 + len(lines) // COMPARED_LINES]]

    def chances(ngrams: Ngrams) -> tuple[np.ndarray, np.ndarray]:
        scores = [score for line in sample for score in ngrams.model.full_scores(line)]
        log_chance, _, is_unknown = np.array(scores).T
        return 10**log_chance, is_unknown

    common, _ = chances(all_verse)

    def likelihood(poet: Poet) -> float:
        own, is_unknown = chances(poet.ngrams)
        return float(np.log(POET_SHARE * own * (1 - is_unknown) + (1 - POET_SHARE) * common).sum())

    return max(poets, key=likelihood)


def _check_names(name: str, full_name: str, poets: Poets, replace: bool) -> None:
    if not POET_ID.fullmatch(name):
        raise RequestError(
            "a poet's name is up to 40 Latin or Russian letters, digits, - and _, and begins with "
            f"a letter or a digit; got {name[:50]!r}"
        )
    if len(full_name) > MAX_FULL_NAME or not full_name.isprintable():
        raise RequestError(f"the full name must be one line of up to {MAX_FULL_NAME} characters")
    # Some file systems ignore case, so names must differ by more.
    taken = {poet_id.casefold(): poet_id for poet_id in poets.folders()}.get(name.casefold())
    if taken in poets.shipped:
        raise RequestError(f"{taken} is a shipped poet; choose another name")
    if taken and not (replace and taken == name):
        raise _already_learned(taken)


def _already_learned(name: str) -> RequestError:
    return RequestError(f"{name} is already learned; choose another name, or pass --replace")


def _read(texts: list[str]) -> tuple[list[list[list[str]]], bool]:
    """The tokenised lines of each text, and whether the poet writes in steps."""
    if not all(isinstance(text, str) for text in texts):
        raise RequestError("texts must be strings of verse; read a file with Path.read_text")
    if (size := sum(map(len, texts))) > MAX_CHARACTERS:
        raise RequestError(f"the text has {size:,} characters; the limit is {MAX_CHARACTERS:,}")
    verses = list(map(read_verse, texts))
    lines = [line for verse in verses for line in verse.lines]
    if (words := sum(is_word(token) for line in lines for token in line)) < MIN_WORDS:
        raise RequestError(
            f"too little text: {words} Russian words in lines of verse, and a poet needs at least "
            f"{MIN_WORDS}. Titles and prose do not count"
        )
    in_steps = sum(verse.stepped for verse in verses) > STEPPED_SHARE * len(lines)
    return [verse.lines for verse in verses], in_steps


def _put_in_place(draft: Path, target: Path, replace: bool) -> None:
    """Wherever this stops, `Poets` finds a whole poet: the old one, set aside, or the new."""
    for path in draft.iterdir():
        with path.open("ab") as file:
            os.fsync(file.fileno())
    aside = target.with_name(target.name + SET_ASIDE)
    if replace and target.exists():
        shutil.rmtree(aside, ignore_errors=True)
        target.rename(aside)
    try:
        draft.rename(target)  # refuses a folder that has files
    except OSError as error:
        if target.is_dir():  # another run was quicker
            raise _already_learned(target.name) from error
        raise
    shutil.rmtree(aside, ignore_errors=True)
