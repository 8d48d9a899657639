"""Spoils a stanza without touching its rhythm, so that the critic learns what a fault is."""

from collections import defaultdict
from random import Random

from composer.composing.layout import FIRST_WORD
from composer.training.dataset import Dataset, Role

COMMON_WORDS = 6000

Lines = list[list[int]]


class Corrupter:
    def __init__(self, data: Dataset) -> None:
        self.shape = list(zip(data.syllables.tolist(), data.stress.tolist(), strict=True))
        self.lemma: list[int] = data.lemma.tolist()
        self.role: list[int] = data.role.tolist()
        self.same_lemma: dict[tuple[int, tuple[int, int]], list[int]] = defaultdict(list)
        self.same_shape: dict[tuple[int, int], list[int]] = defaultdict(list)
        for token in range(FIRST_WORD, len(self.shape)):
            self.same_lemma[self.lemma[token], self.shape[token]].append(token)
            if token < COMMON_WORDS and self.role[token] != Role.VERB:
                self.same_shape[self.shape[token]].append(token)

    def corrupt(self, lines: Lines, rng: Random) -> Lines | None:
        """A copy with one word changed, or None where the fault drawn has no place."""
        fault = rng.choice((self._misinflect, self._misinflect, self._drop_verb, self._repeat))
        spots = [(i, j) for i, line in enumerate(lines) for j in range(len(line))]
        rng.shuffle(spots)
        for line, place in spots:
            token = lines[line][place]
            if token < FIRST_WORD:
                continue
            if options := [other for other in fault(token, lines) if other != token]:
                spoiled = [list(tokens) for tokens in lines]
                spoiled[line][place] = rng.choice(options)
                return spoiled
        return None

    def _misinflect(self, token: int, lines: Lines) -> list[int]:
        return self.same_lemma[self.lemma[token], self.shape[token]][:5]

    def _drop_verb(self, token: int, lines: Lines) -> list[int]:
        return self.same_shape[self.shape[token]] if self.role[token] == Role.VERB else []

    def _repeat(self, token: int, lines: Lines) -> list[int]:
        if self.role[token] in (Role.OTHER, Role.PREPOSITION, Role.NEGATION, Role.PRONOUN):
            return []
        return [
            form
            for line in lines
            for other in line
            if self.role[other] == self.role[token] and self.lemma[other] != self.lemma[token]
            for form in self.same_lemma.get((self.lemma[other], self.shape[token]), [])[:2]
        ]
