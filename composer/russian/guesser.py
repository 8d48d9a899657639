"""Guesses the stress of any word: a linear model that scores each vowel by the letters near it."""

import math
import re
from collections.abc import Callable, Sequence
from zlib import crc32

from composer.russian.reading import Reading
from composer.russian.text import VOWELS, count_syllables

TABLE_SIZE = 1 << 21
WEIGHT_UNIT = 0.02  # nats in one step of a stored weight
LONGEST_WORD = 60  # letters; in anything longer only the end is scored

_WINDOWS = (
    *((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2), (3, 0), (0, 3)),
    *((3, 1), (1, 3), (3, 2), (2, 3), (4, 1), (0, 4), (4, 2), (3, 3)),
)
_SKELETON = str.maketrans(dict.fromkeys(VOWELS, "V") | dict.fromkeys("бвгджзклмнпрстфхцчшщ", "C"))
_NUMERAL = re.compile(
    "(?:тр|четыр)[её]х(?=(?:[^аеёиоуыэюя]*[аеёиоуыэюя]){2})(?!тр[её]х|четыр[её]х)"
)
_PARTICLES = frozenset(("то", "либо", "нибудь", "ка", "тка", "таки", "де", "же", "ли", "бы"))


def candidates(word: str) -> list[Reading]:
    """Every way to stress a word, with ё in place of a stressed е as well."""
    found = []
    vowels = [index for index, letter in enumerate(word) if letter in VOWELS]
    for stress, index in enumerate(vowels):
        found.append(Reading(word, stress))
        if word[index] == "е":
            found.append(Reading(word[:index] + "ё" + word[index + 1 :], stress))
    return found


def features(reading: Reading) -> list[int]:
    """Places in the table of weights; every reading has the same number of them."""
    word, at = f"^^^^{reading.text}$$$$", reading.stressed_letter + 4
    before, vowel, after = word[4:at], word[at], word[at + 1 : -4]
    first, last = reading.stress, count_syllables(after)
    names = [
        *(word[at - left : at + right + 1] for left, right in _WINDOWS),
        *(f"{last}{word[-4 - size : -4]}" for size in range(1, 7)),
        *(f"{first}{word[4 : 4 + size]}" for size in range(2, 6)),
        *(word[at - size : -4] for size in range(4)),
        *(word[4 : at + size] for size in range(1, 5)),
        f"{first}/{last}",
        f"{first}/{last}{word[-6:-4]}",
        f"{last}{vowel}{after[:1]}",
        f"{first}{vowel}{after}",
        f"{before[:2]}/{first}{vowel}{after[-3:]}",
        f"{before[-2:]}{vowel}{last}",
        after,
        before,
        f"{vowel}{after.translate(_SKELETON)}",
        f"{before}/{after}".translate(_SKELETON),
    ]
    return [crc32(name.encode(), kind) % TABLE_SIZE for kind, name in enumerate(names)]


def guess(word: str, weights: Sequence[int]) -> dict[Reading, float]:
    """The chance of each reading of a lower-case word with a vowel, likeliest first."""
    head, tail = word[:-LONGEST_WORD], word[-LONGEST_WORD:]
    scores = {one: sum(weights[place] for place in features(one)) for one in candidates(tail)}
    if not scores:
        return {Reading(word, count_syllables(word) - 1): 1.0}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    odds = [math.exp((scores[one] - scores[ranked[0]]) * WEIGHT_UNIT) for one in ranked]
    skipped, total = count_syllables(head), sum(odds)
    return {
        Reading(head + one.text, skipped + one.stress): odd / total
        for one, odd in zip(ranked, odds, strict=True)
    }


def parts_of(word: str) -> list[str]:
    """The parts of a compound, split at hyphens or after трёх- and четырёх-; else just the word."""
    numeral = _NUMERAL.match(word)
    return [numeral[0], word[numeral.end() :]] if numeral and "-" not in word else word.split("-")


def join_parts(word: str, shares: Callable[[str], dict[Reading, float]]) -> dict[Reading, float]:
    """The readings of a compound: its last part that is no particle has the stress."""
    parts, joint = parts_of(word), "-" if "-" in word else ""
    voiced = [index for index, part in enumerate(parts) if count_syllables(part)]
    if not voiced:
        return {Reading(word, -1): 1.0}
    main = max((index for index in voiced if parts[index] not in _PARTICLES), default=voiced[0])
    before = [next(iter(shares(part))).text if part else "" for part in parts[:main]]
    skipped = count_syllables("".join(before))
    return {
        Reading(joint.join([*before, text, *parts[main + 1 :]]), skipped + stress): share
        for (text, stress), share in shares(parts[main]).items()
    }
