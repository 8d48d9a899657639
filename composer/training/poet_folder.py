"""Writes a poet's folder, for the shipped poets and the learned ones alike. It needs no torch."""

from collections.abc import Iterable, Sequence

from composer.composing.ngrams import sentence
from composer.composing.poets import NGRAMS, Poet
from composer.training.kneser_ney import write_arpa

POET_MIN_COUNTS = (1, 2, 2)
DEFAULT_STYLE_WEIGHT = 0.3


def write_poet(poet: Poet, poems: Iterable[Sequence[list[str]]]) -> None:
    """His description, and the KenLM model of his tokenised poems."""
    poet.folder.mkdir(parents=True, exist_ok=True)
    poet.save()
    lines = (sentence(line) for poem in poems for line in poem)
    write_arpa(lines, poet.folder / NGRAMS, POET_MIN_COUNTS)
