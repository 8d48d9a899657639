"""Degrees of rhyme, for judging given words: how far apart two endings sound.

`rhyme.py` says what is safe to write. People's verse is looser, so this is wider; exact rhymes are
at distance 0, and near ones within NEAR.
"""

import math
import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from composer.prosody.rhyme import near_key, rhyme_key
from composer.russian.reading import Reading
from composer.russian.sound import DEVOICED, SOFT, VOWEL_SOUNDS, Ending, ending_of, transcribe

# Costs, tuned on RIFMA; at about 1 the words no longer sound like a rhyme.
NEAR = 0.5
OTHER_SOFTNESS, OTHER_VOICE, OTHER_VOWEL = 0.2, 0.3, 0.2
ROUNDED_VOWEL = 0.4  # у is never reduced
KINDRED_CONSONANT, OTHER_CONSONANT = 1.1, 1.4
EXTRA_GLIDE, EXTRA_LAST, EXTRA_CONSONANT, EXTRA_VOWEL = 0.5, 0.6, 1.0, 1.2
EXTRA_IN_CLUSTER = 0.8
OTHER_SUPPORT = 1.0  # in an open masculine rhyme, which has little else to show
CUT_TO_VOWEL = 0.5  # one word ends at the stress, and the supports differ
MASCULINE = 0.2  # any flaw is plainer in a rhyme of one syllable
SAME_SUPPORT = 0.4  # taken off: a likeness before the stress makes up for a flaw after it

RICHEST = 3

_UNSTRESSED = str.maketrans("оэ", "аи")
_SOUND = re.compile(f".{SOFT}?")
_KINDRED = ("мн", "лрй", "сшщцч", "пткч", "фхс")


def distance(first: Reading, second: Reading) -> float:
    """0 for an exact rhyme, and infinite when the stressed vowels differ."""
    one, other = _heard(first), _heard(second)
    if one.ending.vowel != other.ending.vowel:
        return math.inf
    if one.exact == other.exact:
        return 0.0
    apart = _distance(one.ending, other.ending)
    return min(apart, NEAR) if one.near == other.near else apart


class _Heard(NamedTuple):
    ending: Ending
    exact: str
    near: str


@lru_cache(maxsize=1 << 12)
def _heard(reading: Reading) -> _Heard:
    return _Heard(ending_of(reading), rhyme_key(reading), near_key(reading))


def richness(first: Reading, second: Reading) -> int:
    """How many sounds before the stressed vowel the two share, up to RICHEST."""
    pairs = zip(_lead_in(first), _lead_in(second), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _lead_in(reading: Reading) -> list[str]:
    at = reading.stressed_letter
    return _sounds_before(reading.text[max(0, at - RICHEST - 1) : at + 1])


@lru_cache(maxsize=1 << 14)
def _sounds_before(letters: str) -> list[str]:
    """Backward from the last letter, a stressed vowel."""
    return _SOUND.findall(transcribe(letters).translate(_UNSTRESSED))[-2::-1][:RICHEST]


@lru_cache(maxsize=1 << 16)
def _distance(first: Ending, second: Ending) -> float:
    supports = _substitution(first.support or " ", second.support or " ")
    if not first.tail and not second.tail:
        return min(supports, OTHER_SUPPORT)
    total = _edit_distance(_SOUND.findall(first.tail), _SOUND.findall(second.tail))
    if not set(first.tail + second.tail) & set(VOWEL_SOUNDS):
        total += MASCULINE
    if supports <= OTHER_VOICE:
        total -= SAME_SUPPORT
    elif not (first.tail and second.tail):
        total += CUT_TO_VOWEL
    return max(total, 0.1)


def _edit_distance(first: list[str], second: list[str]) -> float:
    extras = [_extra(second, place) for place in range(len(second))]
    row = [sum(extras[:place]) for place in range(len(second) + 1)]
    for index, sound in enumerate(first):
        above, extra = row, _extra(first, index)
        row = [above[0] + extra]
        for place, other in enumerate(second):
            replaced = above[place] + _substitution(sound, other)
            row.append(min(replaced, above[place + 1] + extra, row[place] + extras[place]))
    return row[-1]


def _extra(sounds: list[str], place: int) -> float:
    """The cost of a sound that the other word lacks."""
    if sounds[place] in VOWEL_SOUNDS:
        return EXTRA_VOWEL
    if sounds[place] == "й":
        return EXTRA_GLIDE
    if place == len(sounds) - 1:
        return EXTRA_LAST
    neighbours = sounds[max(0, place - 1) : place + 2]
    in_cluster = sum(sound not in VOWEL_SOUNDS for sound in neighbours) > 1
    return EXTRA_IN_CLUSTER if in_cluster else EXTRA_CONSONANT


@lru_cache(maxsize=1 << 12)
def _substitution(first: str, second: str) -> float:
    if first == second:
        return 0.0
    if first in VOWEL_SOUNDS or second in VOWEL_SOUNDS:
        if first not in VOWEL_SOUNDS or second not in VOWEL_SOUNDS:
            return math.inf
        return ROUNDED_VOWEL if "у" in (first, second) else OTHER_VOWEL
    softness = OTHER_SOFTNESS * (first[1:] != second[1:])
    one, other = first[0].translate(DEVOICED), second[0].translate(DEVOICED)
    if one == other:
        return softness + OTHER_VOICE * (first[0] != second[0])
    kindred = any(one in group and other in group for group in _KINDRED)
    return softness + (KINDRED_CONSONANT if kindred else OTHER_CONSONANT)
