"""The training data as arrays. Fitting needs only this file's contents, NumPy and torch."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np


class Kind(IntEnum):
    """Where a document comes from."""

    VERSE = 0
    PROSE = 1
    MODERN = 2
    TAUGHT = 3  # a topic and its poem
    RATED = 4  # the same, with verdicts for the critic


class Role(IntEnum):
    """What a word does in a phrase, as far as one word shows it."""

    OTHER = 0
    SUBJECT = 1  # a noun that can be nominative
    NOUN = 2
    VERB = 3
    ADJECTIVE = 4
    ADVERB = 5
    PREPOSITION = 6
    NEGATION = 7
    PRONOUN = 8


@dataclass
class Dataset:
    # One row for each word, commonest first.
    word_rows: np.ndarray
    word_bits: np.ndarray
    word_vector: np.ndarray  # a row of `vectors`
    prior: np.ndarray  # added to the word's logit; the same for all words too rare to be listed
    popularity: np.ndarray
    syllables: np.ndarray
    stress: np.ndarray
    role: np.ndarray
    lemma: np.ndarray
    dictionary_form: np.ndarray  # the token of the word's lemma, or of the word itself
    vectors: np.ndarray
    # All documents end to end: the topic if there is one, then lines, each followed by <line>.
    tokens: np.ndarray
    # One row for each document.
    length: np.ndarray
    topic_length: np.ndarray
    kind: np.ndarray
    author: np.ndarray
    rhythm: np.ndarray
    heldout: np.ndarray
    verdicts: np.ndarray  # from 0 to 1; NaN where none was given
    table_rows: np.ndarray  # the size of each stretch of the word table

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with np.load(path) as arrays:
            return cls(**arrays)
