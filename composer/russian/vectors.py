"""Word vectors: navec's, trained on news, from the natasha package."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from navec import Navec
from navec.meta import Meta
from navec.pq import PQ
from navec.tar import Tar
from navec.vocab import Vocab

from composer.files import loading
from composer.russian.text import without_yo

WIDTH = 300


def natasha_file(name: str) -> Path:
    """A data file of natasha, found without importing it: the import is slow."""
    return Path(str(distribution("natasha").locate_file(f"natasha/data/{name}")))


class _PlainPQ(PQ):
    def precompute(self) -> None:
        """Skip the similarity tables, which take half a second and which we never use."""


@cache
def navec() -> Navec:
    with loading(natasha_file("emb/navec_news_v1_1B_250K_300d_100q.tar")) as path, Tar(path) as tar:
        return Navec(
            Meta.from_file(tar.load("meta.json")),
            Vocab.from_file(tar.load("vocab.bin")),
            _PlainPQ.from_file(tar.load("pq.bin")),
        )


def vector_row(*spellings: str) -> int:
    """The row of the first lower-case spelling that navec knows, else a row of zeros."""
    vocabulary = navec().vocab
    for spelling in spellings:
        for variant in (without_yo(spelling), spelling):
            if variant in vocabulary:
                return int(vocabulary[variant])
    return int(vocabulary.pad_id)


def news_count(word: str) -> int:
    """How often a lower-case word occurred in navec's billion words of news."""
    return int(navec().vocab.counts[vector_row(word)])


def unit_vectors(rows: Iterable[int]) -> np.ndarray:
    """One unit-length vector for each row; zeros for an unknown word."""
    packed = navec().pq
    codes = packed.indexes[np.fromiter(rows, int)]
    vectors = packed.codes[np.arange(packed.qdim), codes].reshape(-1, WIDTH)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))
