"""The one definition of meter, for the search, the scanner and the filters.

A line's rhythm is a pattern: a tuple with True for each syllable that is a beat. A word fits a
place in a pattern, at some cost, or breaks it.
"""

from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from composer.russian.reading import Reading

Pattern = tuple[bool, ...]


class Meter(NamedTuple):
    """How many weak syllables may stand before the first beat, and between two beats."""

    openings: tuple[int, ...]
    gaps: tuple[int, ...]


METERS = {
    "iamb": Meter((1,), (1,)),
    "trochee": Meter((0,), (1,)),
    "dactyl": Meter((0,), (2,)),
    "amphibrach": Meter((1,), (2,)),
    "anapest": Meter((2,), (2,)),
    "dolnik": Meter((0, 1, 2), (1, 2)),
}

# Costs of fitting, in nats: each is allowed, but a reader hears it.
HEAVY_OFF_BEAT = 2.0  # a full monosyllable on a weak syllable, except at the line's opening
LIGHT_OFF_BEAT = 1.0  # a two-syllable pronoun or preposition between the beats of a ternary meter
SKIPPED_BEAT = 3.0  # no stress on a beat next to two weak syllables; binary meters skip freely


class Weight(IntEnum):
    """How strongly a word holds its stress."""

    CLITIC = 0  # leans on its neighbour and cannot carry a rhyme
    LIGHT = 1  # stressed on a beat, unstressed off it
    FULL = 2


_CLITICS = frozenset(
    """а б без бы в во да для до ж же за и из из-за из-под изо иль к ко ли ль меж на над
    не ни но о об обо от ото по под подо пред предо при про с сквозь со у чрез чтоб
    или между перед передо через чтобы""".split()
)
_LIGHT = frozenset(
    """ах был будь будто вам вас ваш вдруг ведь весь вот все всё всей всем всех всю вся вы где
    его ее её ей ему если есть еще ещё здесь им их как кем когда коль кто лишь меня мне
    мной мое моё моей мои мой мою моя мы нам нас наш ней нем нём нет ним них ой он она они оно ох
    пусть раз сам свое своё своей свои свой свою своя себе себя сей сколь столь та так там
    твое твоё твоей твои твой твою твоя те тебе тебя тем тех то той том тот ту тут ты уж уже хоть
    чей чем чём что чуть чьи чья эй эта эти это этот эту эх я""".split()
)


class Shape(NamedTuple):
    """All that meter needs to know about a word."""

    syllables: int
    stress: int
    weight: Weight


def shape_of(reading: Reading) -> Shape:
    text = reading.text
    weight = Weight.CLITIC if text in _CLITICS else Weight.LIGHT if text in _LIGHT else Weight.FULL
    return Shape(reading.syllables, reading.stress, weight)


@cache
def patterns(meter: str, feet: int, ending: int) -> tuple[Pattern, ...]:
    """Every rhythm of a line with `ending` weak syllables after its last beat."""
    openings, gaps = METERS[meter]
    return tuple(
        tuple(beat for weak in run for beat in (False,) * weak + (True,)) + (False,) * ending
        for run in product(openings, *[gaps] * (feet - 1))
    )


def fit(pattern: Pattern, start: int, shape: Shape) -> float | None:
    """The cost of a word that begins at syllable `start`, or None where it breaks the meter."""
    end, stress = start + shape.syllables, start + shape.stress
    if start < 0 or end > len(pattern):
        return None
    if shape.syllables == 0:
        return 0.0
    beats = [place for place in range(start, end) if pattern[place]]
    if True not in pattern[end:]:  # the last beat carries the rhyme, so it must be a true stress
        if beats and (stress != beats[-1] or shape.weight == Weight.CLITIC):
            return None
        if not beats:
            return None if shape.weight == Weight.FULL else HEAVY_OFF_BEAT
    if not beats:
        if shape.syllables == 1:
            heavy = shape.weight == Weight.FULL and True in pattern[:start]
            return HEAVY_OFF_BEAT if heavy else 0.0
        return None if shape.weight == Weight.FULL else LIGHT_OFF_BEAT
    if not pattern[stress] and shape.weight != Weight.CLITIC:
        return None
    mute = shape.weight == Weight.CLITIC and shape.syllables == 1
    skipped = [place for place in beats if place != stress or mute]
    return SKIPPED_BEAT * sum(_beside_two_weak(pattern, place) for place in skipped)


def _beside_two_weak(pattern: Pattern, beat: int) -> bool:
    before, after = pattern[max(0, beat - 2) : beat], pattern[beat + 1 : beat + 3]
    return (False, False) in (before, after)
