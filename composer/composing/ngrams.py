"""A KenLM model of lines. Its sentences are lines read backward, in lower case, with ё as е."""

import math
from collections.abc import Iterable
from pathlib import Path

import kenlm
import numpy as np
from verse_ext import bulk

from composer.errors import ModelError
from composer.files import loading
from composer.russian.text import ACUTE, without_yo


def spelling(token: str) -> str:
    """A token as the n-gram models and the check against copying know it."""
    return without_yo(token.lower().replace(ACUTE, ""))


def sentence(line: Iterable[str]) -> list[str]:
    return list(map(spelling, line))[::-1]


class Ngrams:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        with loading(path):
            self.model = kenlm.Model(str(path), config)
        self._check_bridge()

    def __contains__(self, token: str) -> bool:
        return spelling(token) in self.model

    def ids(self, spellings: list[str]) -> np.ndarray:
        """0 for a word that the model lacks."""
        return bulk.word_ids(self.model, spellings)

    def log_prob(self, line: Iterable[str]) -> float:
        """Of a line's tokens, in nats."""
        return float(self.model.score(" ".join(sentence(line)), eos=False)) * math.log(10)

    def _check_bridge(self) -> None:
        """The search reaches into KenLM's private layout; make sure that it still fits."""
        history, word = self.ids([","]), self.ids(["и"])
        bridged = bulk.next_log_probs(self.model, history, word)[0]
        if not math.isclose(
            bridged, self.log_prob(["и", ","]) - self.log_prob([","]), abs_tol=1e-3
        ):
            raise ModelError("the installed KenLM is not the version that the search was built for")
