"""How a topic and a stanza are laid out for the network, in training and at run time alike.

Writing: <topic> and its words, then the lines in any order, each as <line> and its tokens from
the last to the first, so that a line starts from its rhyme. The critic gives its verdicts so far
at the last row of each line.
Reading: the lines in their natural order, each after <line>; then <topic>, its words and <end>,
where the critic gives its verdicts on the whole.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composer.prosody.meter import METERS
from composer.russian.text import FOREIGN, MARKS

SPECIAL_TOKENS = ("<pad>", "<topic>", "<line>", "<end>", *MARKS, FOREIGN)
PAD, TOPIC, LINE, END, FIRST_MARK = range(5)
FIRST_WORD = len(SPECIAL_TOKENS)

RHYTHMS = (*METERS, "free", "prose")
# The first two are learned from real against spoiled stanzas, the rest from ratings.
VERDICTS = ("intact", "connected", "grammatical", "verse", "topic")
WRITING, READING = 0, 1

MAX_TOPIC_TOKENS = 24
MAX_LINES = 8
MAX_LINE_SYLLABLES = 22
MAX_POEM_ROWS = 128
MAX_AUTHORS = 80
POEM_START = MAX_TOPIC_TOKENS + 2  # the position of a poem's first row
NO_LINE = -1

# A row's place is seven counters. Each has its own stretch of one embedding table.
_COUNTER_SIZES = (
    POEM_START + MAX_POEM_ROWS,  # position
    MAX_LINE_SYLLABLES + 2,  # syllables that the line still lacks
    MAX_LINES + 1,  # lines above
    MAX_LINES + 1,  # lines below
    MAX_AUTHORS,
    len(RHYTHMS),
    2,  # writing or reading
)
PLACE_ROWS = sum(_COUNTER_SIZES)
PLACE_COUNTERS = len(_COUNTER_SIZES)
_LAST = np.array(_COUNTER_SIZES) - 1
_OFFSETS = np.cumsum([0, *_COUNTER_SIZES[:-1]])

Row = tuple[int, int, int, int]  # token, position, syllables left in the line, line


class Voice(NamedTuple):
    """What holds for a whole passage."""

    author: int
    rhythm: int
    line_count: int


def topic_rows(topic: Sequence[int]) -> list[Row]:
    return [(token, position, -1, NO_LINE) for position, token in enumerate((TOPIC, *topic))]


def poem_rows(
    lines: Sequence[Sequence[int]],
    order: Sequence[int],
    syllables: Sequence[int] | np.ndarray,
    mode: int,
) -> list[Row]:
    """Rows for the lines named by `order`. `syllables` is indexed by token."""
    rows: list[Row] = []
    for line in order:
        tokens = lines[line] if mode == READING else lines[line][::-1]
        left = sum(syllables[token] for token in tokens)
        for token in (LINE, *tokens):
            left -= syllables[token]
            rows.append((token, POEM_START + len(rows), left, line))
    return rows


def reading_rows(
    lines: Sequence[Sequence[int]], topic: Sequence[int], syllables: Sequence[int] | np.ndarray
) -> list[Row]:
    rows = poem_rows(lines, range(len(lines)), syllables, READING)
    return rows + topic_rows([*topic, END])


def places(rows: np.ndarray, voice: Voice | np.ndarray, mode: int | np.ndarray) -> np.ndarray:
    """The table rows for each Row. `voice` and `mode` are one value, or one for each row."""
    author, rhythm, line_count = np.asarray(voice).T
    counters = np.empty((len(rows), PLACE_COUNTERS), np.int64)
    line = rows[:, 3]
    counters[:, 0] = rows[:, 1]
    counters[:, 1:3] = rows[:, 2:4] + 1
    counters[:, 3] = (line_count - line) * (line != NO_LINE)
    counters[:, 4], counters[:, 5], counters[:, 6] = author, rhythm, mode
    return np.asarray(np.minimum(counters, _LAST) + _OFFSETS)


def couplet_order(line_count: int) -> list[int]:
    """Couplets from the top down, each from its end: 1, 0, 3, 2."""
    return [min(line ^ 1, line_count - 1) for line in range(line_count)]
