"""A model folder, loaded."""

from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import loky
import numpy as np

from composer.composing.lexicon import Lexicon
from composer.composing.network import Network
from composer.composing.ngrams import Ngrams
from composer.composing.poets import NGRAMS, Poet, Poets
from composer.russian.accents import accents
from composer.russian.morphology import analyzer
from composer.russian.tagging import tagger

MAX_THREADS = 4  # a step's matrices are too small to keep more busy


def usable_cpus() -> int:
    """The CPUs that this process may use, by its affinity and its container's quota."""
    return int(loky.cpu_count())


class Models:
    """All but the network is loaded at once, and forked workers share it."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        self.folder = folder
        self.threads = threads or min(MAX_THREADS, usable_cpus())
        self.poets = Poets(folder)
        self.lexicon = Lexicon(folder)
        self.verse = Ngrams(folder / NGRAMS)
        self._ids: WeakKeyDictionary[Ngrams, np.ndarray] = WeakKeyDictionary()
        for load in (accents, analyzer, tagger):
            load()

    @cached_property
    def network(self) -> Network:
        """Loaded on first use, since its threads would not survive a fork."""
        return Network(self.folder / "network", self.threads)

    def ngram_ids(self, ngrams: Ngrams) -> np.ndarray:
        """The id of each of the lexicon's words in a KenLM model."""
        if ngrams not in self._ids:
            self._ids[ngrams] = ngrams.ids(self.lexicon.spellings)
        return self._ids[ngrams]

    def author_row(self, poet: Poet) -> int:
        return self.network.tables.authors.get(poet.voice, 0)
