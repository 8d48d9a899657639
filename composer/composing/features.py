"""What the network knows about any word: it has no fixed vocabulary, only these features."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from composer.composing.layout import SPECIAL_TOKENS
from composer.files import loading
from composer.russian import morphology
from composer.russian.reading import Reading
from composer.russian.text import without_yo
from composer.russian.vectors import vector_row

ENDING_BUCKETS = 3072
SUFFIX_BUCKETS = 2048
SHAPE_ROWS = 100
HASH_BITS = 32
MIN_PARSE_SCORE = 0.03


class Word(NamedTuple):
    """A token: a stressed word, with a capital if it is a name; or a special token."""

    token: str
    reading: Reading
    lemma: str = ""
    part: str = ""  # of speech
    grammemes: frozenset[str] = frozenset()
    is_content: bool = False

    @property
    def is_name(self) -> bool:
        return self.token[0].isupper()


def token_of(reading: Reading, is_name: bool) -> str:
    return reading.marked.capitalize() if is_name else reading.marked


@lru_cache(maxsize=4096)
def describe(token: str) -> Word:
    """Analyse a token out of context, keeping the grammemes of all its likely parses."""
    if token in SPECIAL_TOKENS:
        return Word(token, Reading("", -1))
    reading = Reading.parse(token.lower())
    parses = morphology.parses(reading.text)
    parses = [parse for parse in parses if parse.word == reading.text] or parses
    is_name = token[0].isupper()
    parses = [parse for parse in parses if morphology.is_name(parse) == is_name] or parses
    best = parses[0]
    likely = [parse for parse in parses if parse.score >= MIN_PARSE_SCORE * best.score]
    grammemes = frozenset().union(*(parse.tag.grammemes for parse in likely))
    part = str(best.tag.POS)
    return Word(
        token, reading, morphology.lemma(best), part, grammemes, morphology.is_content(best)
    )


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode())


class Features(NamedTuple):
    """One row for each word."""

    rows: np.ndarray  # of the word table: form, lemma, ending, suffix, shape
    bits: np.ndarray  # grammemes, a name flag, and a hash that tells rare lemmas apart
    vector_rows: np.ndarray  # of navec


@dataclass(frozen=True)
class Tables:
    """Which strings own a row in the network's tables. They are fixed once it is trained."""

    forms: dict[str, int]
    lemmas: dict[str, int]
    grammemes: dict[str, int]
    authors: dict[str, int]

    @classmethod
    def of(cls, **names: Sequence[str]) -> "Tables":
        """Number each list. The first form, lemma and author stands for any other."""
        return cls(**{key: {n: i for i, n in enumerate(value)} for key, value in names.items()})

    @classmethod
    def load(cls, path: Path) -> "Tables":
        with loading(path):
            return cls.of(**json.loads(path.read_text(encoding="utf-8")))

    def save(self, path: Path) -> None:
        lists = {key: list(rows) for key, rows in vars(self).items()}
        path.write_text(json.dumps(lists, ensure_ascii=False), encoding="utf-8")

    @property
    def row_counts(self) -> tuple[int, ...]:
        return len(self.forms), len(self.lemmas), ENDING_BUCKETS, SUFFIX_BUCKETS, SHAPE_ROWS

    def features(self, words: Sequence[Word]) -> Features:
        rows = np.array([self._rows(word) for word in words], np.int32).reshape(-1, 5)
        grammemes = np.zeros((len(words), len(self.grammemes) + 1), np.uint8)
        for row, word in zip(grammemes, words, strict=True):
            row[[self.grammemes[name] for name in word.grammemes if name in self.grammemes]] = 1
            row[-1] = word.is_name
        hashes = np.array([stable_hash(word.lemma) for word in words], "<u4")
        hash_bits = np.unpackbits(hashes.view(np.uint8)).reshape(-1, HASH_BITS)
        return Features(
            rows + np.cumsum([0, *self.row_counts[:-1]]),
            np.hstack([grammemes, hash_bits]),
            np.array([vector_row(word.lemma, word.reading.text) for word in words], np.int32),
        )

    def _rows(self, word: Word) -> tuple[int, ...]:
        reading = word.reading
        stressed = reading.stressed_letter
        ending = reading.text[max(0, min(stressed, len(reading.text) - 2)) :]
        return (
            self.forms.get(word.token, 0),
            self.lemmas.get(word.lemma, 0),
            stable_hash(ending) % ENDING_BUCKETS,
            stable_hash(without_yo(reading.text[-3:])) % SUFFIX_BUCKETS,
            10 * min(reading.syllables, 9) + min(reading.stress + 1, 9),
        )
