"""Turns the definition of meter into tables, which the search walks from a line's end."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from composer.prosody.meter import Pattern, Shape, Weight, fit

MAX_WORD_SYLLABLES = 9
DEAD = -1

# Every shape that can be written, numbered. Any other gets the number len(SHAPES), and no move.
SHAPES = {
    shape: number
    for number, shape in enumerate(
        Shape(syllables, stress, weight)
        for weight, longest in (
            (Weight.CLITIC, 3),
            (Weight.LIGHT, 3),
            (Weight.FULL, MAX_WORD_SYLLABLES),
        )
        for syllables in range(longest + 1)
        for stress in (range(syllables) if syllables else [-1])
    )
}

Rhythms = tuple[Pattern, ...]  # the patterns that a line may have, all of one length


class Automaton(NamedTuple):
    """A state is the syllables that a line still lacks, with the patterns that it can still be."""

    moves: np.ndarray  # state, shape -> state or DEAD
    costs: np.ndarray
    left: np.ndarray


def join(lines: Sequence[Rhythms]) -> tuple[Automaton, list[int]]:
    """One automaton for a stanza, and the state in which each of its lines starts."""
    parts = list(map(_line_automaton, lines))
    starts = np.cumsum([0, *(len(part.left) for part in parts[:-1])]).tolist()
    shifted = [
        part._replace(moves=np.where(part.moves == DEAD, DEAD, part.moves + start))
        for part, start in zip(parts, starts, strict=True)
    ]
    return Automaton(*map(np.concatenate, zip(*shifted, strict=True))), starts


@cache
def _line_automaton(rhythms: Rhythms) -> Automaton:
    length = len(rhythms[0])
    ending = rhythms[0][::-1].index(True)
    states = [(length, rhythms)]
    moves, costs = [], []
    for left, alive in states:  # grows as new states are found
        moves.append([DEAD] * (len(SHAPES) + 1))
        costs.append([0.0] * (len(SHAPES) + 1))
        for shape, number in SHAPES.items():
            start = left - shape.syllables
            if start < 0 or (left == length and shape.syllables <= ending):
                continue  # the last word itself carries the rhyme
            fits = {one: cost for one in alive if (cost := fit(one, start, shape)) is not None}
            if fits:
                least = min(fits.values())
                state = start, tuple(one for one in fits if fits[one] == least)
                if state not in states:
                    states.append(state)
                moves[-1][number], costs[-1][number] = states.index(state), least
    lefts = [left for left, _ in states]
    return Automaton(
        np.array(moves, np.int32), np.array(costs, np.float32), np.array(lefts, np.int32)
    )


def has_place(shape: Shape, lines: Sequence[Rhythms]) -> bool:
    """Whether a word of this shape can stand anywhere in the lines."""
    number = SHAPES.get(shape, len(SHAPES))
    return any((_line_automaton(line).moves[:, number] != DEAD).any() for line in set(lines))
