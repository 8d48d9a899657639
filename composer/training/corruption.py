"""Spoils a stanza without touching its rhythm, so that the critic learns what a fault is."""

from collections import defaultdict
from random import Random

import numpy as np

from composer.composing.layout import FIRST_WORD, LINE
from composer.training.dataset import Dataset, Kind, Role

COMMON_WORDS = 6000
ENDING_COLUMN = 2  # of Features.rows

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
        self.ending: list[int] = data.word_rows[:, ENDING_COLUMN].tolist()
        self.tokens = data.tokens
        self.like_lines: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
        starts = np.cumsum(data.length) - data.length + data.topic_length
        for document in np.flatnonzero(
            np.isin(data.kind, (Kind.VERSE, Kind.TAUGHT)) & ~data.heldout
        ):
            start, kind, rhythm = int(starts[document]), data.kind[document], data.rhythm[document]
            tokens = data.tokens[
                start : start + data.length[document] - data.topic_length[document]
            ]
            ends = np.flatnonzero(tokens == LINE).tolist()
            for first, end in zip([-1, *ends], ends, strict=False):
                key = self._line_key(tokens[first + 1 : end].tolist(), kind, rhythm)
                self.like_lines[key].append((start + first + 1, start + end))

    def swap_line(
        self, lines: Lines, topic: list[int], kind: Kind, rhythm: int, rng: Random
    ) -> Lines | None:
        """A copy with one line from another poem, of the same length and rhyme: a filler.

        The line that goes has no word of the topic, whose loss would give the swap away.
        """
        named = {self.lemma[token] for token in topic if self.role[token] != Role.OTHER}
        plain = [n for n, line in enumerate(lines) if named.isdisjoint(self.lemma[t] for t in line)]
        if not plain:
            return None
        number = rng.choice(plain)
        line = lines[number]
        start, end = rng.choice(self.like_lines.get(self._line_key(line, kind, rhythm), [(0, 0)]))
        other = self.tokens[start:end].tolist()
        if other and other[-1] < FIRST_WORD:
            other.pop()
        other += line[-1:] if line[-1] < FIRST_WORD else []
        return (
            [*lines[:number], other, *lines[number + 1 :]]
            if start < end and other != line
            else None
        )

    def _line_key(self, line: list[int], kind: Kind, rhythm: int) -> tuple[int, ...]:
        last = next((token for token in reversed(line) if token >= FIRST_WORD), 0)
        return (
            int(kind),
            int(rhythm),
            sum(self.shape[token][0] for token in line),
            self.ending[last],
        )

    def spoil_word(self, lines: Lines, rng: Random) -> Lines | None:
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
