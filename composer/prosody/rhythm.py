"""Finds the meter of given lines, and the reading of each word that suits it.

    rhythm = best_meter([tokenize(line) for line in poem.splitlines()])
    rhythm.meter                # a name from METERS, or None when too many lines break them all
    line = rhythm.lines[0]
    line.readings               # one for each token; None for a mark or FOREIGN
    line.feet, line.ending      # beats, and weak syllables after the last
    line.breaks                 # indexes of the tokens that break the meter; empty in a good line

`best_meter(lines, meters=["iamb"])` checks one meter only. Each line gets the pattern of the meter
that has its length and costs least by `meter.fit`, so the number of feet may vary between lines.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from composer.prosody.meter import METERS, Pattern, Shape, Weight, fit, patterns, shape_of
from composer.russian.accents import Shares, accents
from composer.russian.reading import Reading
from composer.russian.text import FOREIGN, MARKS

# Costs, in nats.
BREAK = 7.0
UNSTRESSED_BEAT = 0.15  # only settles ties, in favour of the meter whose beats are heard
LOOSE_LINE = 2.0  # for each line of a meter that has many patterns of one length, and so fits more
SHIFTED_STRESS = 0.5

MOST_BROKEN_LINES = 0.34  # as a share; with more, the lines have no meter
LONGEST_ENDING = 3
MOST_FEET, MOST_LOOSE_FEET = 16, 7

# After these words the next one may give up its stress: не́ было, по́ полю, на́ руки.
_TAKERS = {"не": "был было были жил дал", "ни": "был было были"} | dict.fromkeys(
    ("на", "за", "по", "под", "из", "от", "до", "об", "о", "у", "без", "со", "во"),
    """берег бок боку борт вести ветер ветру воду волосы год голову гору городу два двое день дом
    дому душу землю зиму лесу лугу море морю миру небу ноги ногу нос носу ночь пол поле полю полу
    руки руку свету слово смерти смех спину стену сторону сто три уши ухо час""",
)
_GIVERS = {taker: frozenset(words.split()) for taker, words in _TAKERS.items()}


class Choice(NamedTuple):
    """One way to say a word; choices of equal shape and cost are alike to the meter."""

    shape: Shape
    cost: float


class Word(NamedTuple):
    """The readings that a token may have, with a choice for each."""

    readings: tuple[Reading, ...]
    choices: tuple[Choice, ...]


class Line(NamedTuple):
    """A line read in a meter. Without a meter, its pattern is its own stresses."""

    readings: list[Reading | None]
    pattern: Pattern
    breaks: list[int]
    cost: float

    @property
    def feet(self) -> int:
        return sum(self.pattern)

    @property
    def ending(self) -> int:
        return self.pattern[::-1].index(True) if self.feet else 0

    @property
    def starts(self) -> list[int]:
        """The syllable at which each token begins."""
        starts = [0]
        for reading in self.readings:
            starts.append(starts[-1] + (reading.syllables if reading else 0))
        return starts[:-1]


class Rhythm(NamedTuple):
    meter: str | None
    lines: list[Line]


Words = Sequence[Word | None]


def gives_up_stress(previous: str, word: str) -> bool:
    """Whether the word's stress may move to the one before it. Both are in lower case."""
    return word in _GIVERS.get(previous, ())


def word_of(shares: Shares) -> Word:
    """The commonest reading is free; each other costs the log of how much rarer it is."""
    top = max(shares.values())
    choices = (Choice(shape_of(one), round(math.log(top / shares[one]), 1)) for one in shares)
    return Word(tuple(shares), tuple(choices))


@lru_cache(maxsize=1 << 18)
def _listed_word(token: str) -> Word:
    return word_of(accents().shares(token))


def words_of(tokens: list[str], look_up: Callable[[str], Word] = _listed_word) -> Words:
    """A word for each token, or None for a mark or FOREIGN."""
    words = [None if token in MARKS or token == FOREIGN else look_up(token) for token in tokens]
    for place in range(1, len(tokens)):
        taker, giver = words[place - 1 : place + 1]
        if taker and giver and gives_up_stress(taker.readings[0].text, giver.readings[0].text):
            syllables = giver.choices[0].shape.syllables
            words[place - 1] = _also(
                taker, Shape(taker.choices[0].shape.syllables, 0, Weight.LIGHT)
            )
            words[place] = _also(giver, Shape(syllables, min(1, syllables - 1), Weight.CLITIC))
    return words


def _also(word: Word, shape: Shape) -> Word:
    choices = (*word.choices, Choice(shape, SHIFTED_STRESS))
    return Word((*word.readings, word.readings[0]), choices)


def best_meter(lines: list[list[str]], meters: Iterable[str] = METERS) -> Rhythm:
    """The meter of tokenised lines. Lines with a FOREIGN token have no say in it."""
    return best_rhythm(list(map(words_of, lines)), [FOREIGN not in line for line in lines], meters)


def best_rhythm(lines: list[Words], whole: list[bool], meters: Iterable[str] = METERS) -> Rhythm:
    """As `best_meter`, for words already looked up; only the `whole` lines have a say."""
    voters = [row for row, line in enumerate(lines) if whole[row] and length_of(line)]
    meter = cheapest_meter([lines[row] for row in voters], meters)
    if meter:
        read = [read_line(line, meter) for line in lines]
        if sum(bool(read[row].breaks) for row in voters) <= MOST_BROKEN_LINES * len(voters):
            return Rhythm(meter, read)
    return Rhythm(None, list(map(read_freely, lines)))


def cheapest_meter(
    lines: list[Words], meters: Iterable[str] = METERS, worst_line: float = math.inf
) -> str | None:
    """The meter that the lines fit best, however badly; no line costs more than `worst_line`."""
    best, least = None, math.inf
    for meter in meters if lines else ():
        total = LOOSE_LINE * len(lines) if is_loose(meter) else 0.0
        for line in lines:
            if total >= least:
                break
            total += min(worst_line, min(_line_costs(line, meter), default=BREAK))
        if total < least:
            best, least = meter, total
    return best


def read_line(words: Words, meter: str) -> Line:
    """The cheapest reading in the meter. Where no pattern is as long, the last word breaks it."""
    costs = _line_costs(words, meter)
    if not costs:
        last = [place for place, word in enumerate(words) if word][-1:]
        return read_freely(words)._replace(breaks=last if length_of(words) else [], cost=BREAK)
    return read_in(words, patterns_of_length(meter, length_of(words))[costs.index(min(costs))])


def read_in(words: Words, pattern: Pattern) -> Line:
    """The cheapest reading in one pattern of the line's length."""
    readings: list[Reading | None] = [None] * len(words)
    breaks, start, total = [], 0, 0.0
    for place, word in enumerate(words):
        if word:
            cost, chosen, broken = _best_choice(pattern, start, word.choices)
            readings[place] = word.readings[chosen]
            breaks += [place] * broken
            total += cost
            start += word.choices[0].shape.syllables
    return Line(readings, pattern, breaks, total)


def read_freely(words: Words) -> Line:
    """The first reading of each word, with a beat on the stress of all but the weak ones."""
    shapes = [word.choices[0].shape for word in words if word]
    pattern = tuple(
        syllable == stress and (weight == Weight.FULL or (weight == Weight.LIGHT and last))
        for index, (syllables, stress, weight) in enumerate(shapes)
        for last in [syllables > 1 or index == len(shapes) - 1]
        for syllable in range(syllables)
    )
    return Line([word.readings[0] if word else None for word in words], pattern, [], 0.0)


def length_of(words: Words) -> int:
    """In syllables."""
    return sum(word.choices[0].shape.syllables for word in words if word)


def is_loose(meter: str) -> bool:
    """Whether the gaps between its beats vary."""
    return len(METERS[meter].gaps) > 1


def _line_costs(words: Words, meter: str) -> list[float]:
    """The line's cost in each of the meter's patterns of its length."""
    length, start, columns = length_of(words), 0, []
    if not patterns_of_length(meter, length):
        return []
    for word in words:
        if word:
            columns.append(_word_costs(meter, length, start, word.choices))
            start += word.choices[0].shape.syllables
    return list(map(sum, zip(*columns, strict=True)))


@lru_cache(maxsize=1024)
def patterns_of_length(meter: str, length: int) -> tuple[Pattern, ...]:
    """Every rhythm of the meter with this many syllables."""
    most_feet = MOST_LOOSE_FEET if is_loose(meter) else MOST_FEET
    return tuple(
        pattern
        for ending in range(LONGEST_ENDING + 1)
        for feet in range(1, min(most_feet, length) + 1)
        for pattern in patterns(meter, feet, ending)
        if len(pattern) == length
    )


@lru_cache(maxsize=1 << 18)
def _word_costs(
    meter: str, length: int, start: int, choices: tuple[Choice, ...]
) -> tuple[float, ...]:
    return tuple(
        _best_choice(pattern, start, choices)[0] for pattern in patterns_of_length(meter, length)
    )


@lru_cache(maxsize=1 << 18)
def _best_choice(
    pattern: Pattern, start: int, choices: tuple[Choice, ...]
) -> tuple[float, int, bool]:
    """The cost and index of the cheapest choice, and whether it breaks the meter."""
    options = []
    for index, (shape, rarity) in enumerate(choices):
        cost = fit(pattern, start, shape)
        beats = sum(pattern[start : start + shape.syllables])
        unstressed = beats if shape.weight == Weight.CLITIC else max(0, beats - 1)
        total = BREAK if cost is None else cost + UNSTRESSED_BEAT * unstressed
        options.append((total + rarity, index, cost is None))
    return min(options)
