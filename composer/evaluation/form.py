"""Checks meter and rhyme by stresses that do not come from our dictionary, and grammar."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from composer.errors import VerseError
from composer.prosody.meter import METERS
from composer.prosody.rhyme import near_key, rhymes, same_word
from composer.prosody.rhythm import best_meter, read_line, word_of
from composer.russian import morphology
from composer.russian.reading import Reading
from composer.russian.text import ACUTE, is_word

Said = list[list[Reading]]  # the words of each line
Stresser = Callable[[list[list[str]]], Said]


@cache
def _silero() -> Any:
    try:
        from silero_stress import load_accentor
    except ImportError as error:
        raise VerseError("independent stresses need the `accents` extra") from error
    return load_accentor()


def silero_stresses(lines: list[list[str]]) -> Said:
    """Silero reads the poem as prose, knowing nothing of its meter."""
    tokens = [token for line in lines for token in line]
    text = re.sub(r" (?=[,.!?:;…])", "", " ".join(tokens))
    marked = iter(re.findall(r"[а-яё+]+(?:-[а-яё+]+)*", _silero()(text).lower()))
    return [
        [
            Reading.parse(re.sub(r"\+(.)", rf"\1{ACUTE}", next(marked)))
            for _ in filter(is_word, line)
        ]
        for line in lines
    ]


def dictionary_stresses(lines: list[list[str]]) -> Said:
    """Our own, with the meter's help: quick, but no test of the composer."""
    return [list(filter(None, line.readings)) for line in best_meter(lines).lines]


def lines_in_meter(said: Said, may_be_dolnik: bool) -> list[bool]:
    """For the one meter that suits the most lines."""
    lines = [[word_of({reading: 1.0}) for reading in line] for line in said]
    meters = [meter for meter in METERS if may_be_dolnik or meter != "dolnik"]
    return max(([not read_line(line, meter).breaks for line in lines] for meter in meters), key=sum)


def last_words(said: Said) -> list[Reading]:
    voiced = ([reading for reading in line if reading.syllables] for line in said)
    return [line[-1] for line in voiced if line]


def do_rhyme(first: Reading, second: Reading, may_be_near: bool) -> bool:
    is_near = near_key(first) == near_key(second) and not same_word(first, second)
    return rhymes(first, second) or (may_be_near and is_near)


def agreements(line: list[str]) -> list[bool]:
    """For each adjective right before a noun, whether any noun of the line agrees with it."""
    words = [morphology.parses(token) if is_word(token) else [] for token in line]
    nouns = [parse.tag for word in words for parse in word if parse.tag.POS in ("NOUN", "NPRO")]
    return [
        any(_agree(parse.tag, noun) for parse in word for noun in nouns)
        for word, following in pairwise(words)
        if word and all(parse.tag.POS in ("ADJF", "PRTF") for parse in word)
        if following and following[0].tag.POS == "NOUN"
    ]


def _agree(adjective: Any, noun: Any) -> bool:
    case = {"loc2": "loct", "gen2": "gent"}.get(noun.case, noun.case)
    same_gender = adjective.gender in (None, noun.gender) or "ms-f" in noun.grammemes
    return (adjective.case, adjective.number) == (case, noun.number) and same_gender
