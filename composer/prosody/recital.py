"""Reads faulty verse as a person would: keeps to its meter, and notes where it stumbles."""

import math
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from composer.prosody.meter import Pattern, Weight, shape_of
from composer.prosody.page import Typed, VerseLine
from composer.prosody.rhyme import near_key
from composer.prosody.rhythm import (
    BREAK,
    Choice,
    Line,
    Word,
    Words,
    cheapest_meter,
    is_loose,
    length_of,
    patterns_of_length,
    read_freely,
    read_in,
    read_line,
    word_of,
    words_of,
)
from composer.russian.accents import accents
from composer.russian.reading import Reading

ACCENTUAL = "accentual"
MISPLACED_STRESS, EXTRA_SYLLABLE, MISSING_SYLLABLE = "stress", "extra syllable", "missing syllable"

OBSCURE = 5.0  # the cost of a reading that the dictionary does not list, in nats
DOUBT = 0.5  # scales the guesser's costs
SLIP = BREAK + 0.5  # a syllable too many or too few
USUAL_FEET = 1.5  # taken off a slip that gives the line as many feet as the good ones have
MOSTLY = 0.8
MOST_BROKEN_LINES = 0.5  # as a share; with more, the verse is accentual
MOST_UNEVEN_GAPS = 0.3  # beyond this share it is not dolnik, which can be forced on most lines
RHYME_REACH = 3  # lines
OWN_METER_LINES = 4  # a stanza this long may differ in meter from the rest


class Recited(NamedTuple):
    meter: str
    line: Line  # its tokens are the line's spans
    faults: dict[int, str]  # the kind of each break, by token


def recite(stanzas: list[list[VerseLine]]) -> tuple[str, list[list[Recited]]]:
    """The meter of the whole, and each line read in it, or in its stanza's own."""
    looked_up = [[_words(line) for line in stanza] for stanza in stanzas]
    everything = [words for stanza in looked_up for words in stanza]
    meter, whole = _recite(everything)
    if not is_strict(meter) and (main := _main_strict_meter(looked_up)):
        meter, whole = main, _recite_in(everything, main)
    recited = []
    for stanza, end in zip(looked_up, accumulate(map(len, stanzas)), strict=True):
        lines = whole[end - len(stanza) : end]
        if len(stanzas) > 1 and len(stanza) >= OWN_METER_LINES and not _keeps_meter(lines):
            own, again = _recite(stanza)
            if _keeps_meter(again) and (meter == ACCENTUAL or is_strict(own)):
                lines = again
        recited.append(_with_rhyming_readings(stanza, lines))
    return meter, recited


def is_strict(meter: str) -> bool:
    """Whether it is neither dolnik nor accentual verse."""
    return meter != ACCENTUAL and not is_loose(meter)


def _main_strict_meter(stanzas: list[list[Words]]) -> str | None:
    """Stanzas in several strict meters pass for dolnik together; this gives the commonest."""
    lines: Counter[str] = Counter()
    for stanza in stanzas if len(stanzas) > 1 else ():
        if len(stanza) >= OWN_METER_LINES:
            meter, recited = _recite(stanza)
            if is_strict(meter) and sum(bool(line.faults) for line in recited) < len(stanza) / 4:
                lines[meter] += len(stanza)
    is_mixed = lines.total() >= MOSTLY * sum(map(len, stanzas))
    return lines.most_common(1)[0][0] if is_mixed else None


def _with_rhyming_readings(stanza: list[Words], lines: list[Recited]) -> list[Recited]:
    """Where a line's last word has no rhyme as read, but another of its readings has, take that."""
    for row, words in enumerate(stanza):
        last, read = words[-1], lines[row].line.readings[-1]
        if not last or not read or len(last.readings) == 1:
            continue
        around = lines[max(0, row - RHYME_REACH) : row] + lines[row + 1 : row + 1 + RHYME_REACH]
        keys = {near_key(end) for other in around if (end := other.line.readings[-1])}
        if near_key(read) in keys:
            continue
        for reading in (one for one in last.readings if near_key(one) in keys):
            again = _recite_line([*words[:-1], word_of({reading: 1.0})], lines[row].meter)
            if len(again.faults) <= len(lines[row].faults):
                lines[row] = again
                break
    return lines


def _recite(lines: list[Words]) -> tuple[str, list[Recited]]:
    voters = [words for words in lines if all(words)]
    meter = cheapest_meter(voters or lines, worst_line=SLIP)
    if meter:
        recited = _recite_in(lines, meter)
        broken = sum(bool(line.faults) for line in recited)
        strained = is_loose(meter) and _uneven_gaps(recited) > MOST_UNEVEN_GAPS
        if broken <= MOST_BROKEN_LINES * len(lines) and not strained:
            return meter, recited
    return ACCENTUAL, _recite_in(lines, ACCENTUAL)


def _recite_in(lines: list[Words], meter: str) -> list[Recited]:
    """The good lines show how many feet a broken one was meant to have."""
    recited = [_recite_line(words, meter) for words in lines]
    usual = {one.line.feet for one in recited if not one.faults}
    return [
        _recite_line(words, meter, usual) if one.faults and one.line.feet not in usual else one
        for words, one in zip(lines, recited, strict=True)
    ]


def _uneven_gaps(lines: list[Recited]) -> float:
    """The share of gaps between heard stresses that are not of one or two syllables."""
    gaps = []
    for _, line, _ in lines:
        stresses = [
            start + one.stress
            for one, start in zip(line.readings, line.starts, strict=True)
            if one and one.syllables and line.pattern[start + one.stress]
            if shape_of(one).weight != Weight.CLITIC
        ]
        gaps += [after - before - 1 for before, after in pairwise(stresses)]
    return sum(gap not in (1, 2) for gap in gaps) / max(1, len(gaps))


def _keeps_meter(lines: list[Recited]) -> bool:
    broken = sum(bool(line.faults) or line.meter == ACCENTUAL for line in lines)
    return broken < MOST_BROKEN_LINES * len(lines)


def _recite_line(words: Words, meter: str, usual_feet: Container[int] = ()) -> Recited:
    if meter == ACCENTUAL:
        return Recited(meter, read_freely(words), {})
    line = read_line(words, meter)
    if not all(words):  # nobody knows how many syllables a number or a foreign word has
        return Recited(meter, read_freely(words) if line.breaks else line, {})
    faults = dict.fromkeys(line.breaks, MISPLACED_STRESS)
    least = line.cost
    if line.breaks and is_strict(meter):
        for pattern, syllable, kind in _slipped_patterns(meter, length_of(words)):
            slipped = read_in(words, pattern)
            cost = slipped.cost + SLIP - USUAL_FEET * (slipped.feet in usual_feet)
            if cost < least:
                line, least = slipped._replace(cost=cost), cost
                place = max(at for at, start in enumerate(line.starts) if start <= syllable)
                faults = dict.fromkeys(line.breaks, MISPLACED_STRESS) | {place: kind}
    return Recited(meter, line, faults)


@lru_cache(maxsize=256)
def _slipped_patterns(meter: str, length: int) -> list[tuple[Pattern, int, str]]:
    """Patterns with one gap too long or too short, and the beat after it; latest slips first."""
    slipped = [
        (pattern[:beat] + (False,) + pattern[beat:], beat + 1, EXTRA_SYLLABLE)
        for pattern in patterns_of_length(meter, length - 1)
        for beat in range(length - 1)
        if pattern[beat]
    ] + [
        (pattern[: beat - 1] + pattern[beat:], beat - 1, MISSING_SYLLABLE)
        for pattern in patterns_of_length(meter, length + 1)
        for beat in range(1, length + 1)
        if pattern[beat]
    ]
    return sorted(slipped, key=lambda slip: -slip[1])


def _words(line: VerseLine) -> Words:
    words = words_of([span.word.token for span in line.spans], _word)
    return [
        word if span.word.stress is None or not word else _as_marked(word, span.word)
        for word, span in zip(words, line.spans, strict=True)
    ]


def _as_marked(word: Word, typed: Typed) -> Word:
    """The writer's own stress mark overrules the dictionary."""
    agreeing = [at for at, one in enumerate(word.readings) if one.stress == typed.stress]
    if not agreeing:
        return word_of({Reading(typed.token.lower(), typed.stress or 0): 1.0})
    least = min(word.choices[at].cost for at in agreeing)
    choices = (Choice(word.choices[at].shape, word.choices[at].cost - least) for at in agreeing)
    return Word(tuple(word.readings[at] for at in agreeing), tuple(choices))


@lru_cache(maxsize=1 << 16)
def _word(token: str) -> Word:
    """The listed readings, then those that only the meter could make a reader choose."""
    dictionary = accents()
    word = word_of(dictionary.shares(token))
    others = dict.fromkeys(dictionary.obscure_readings(token), OBSCURE)
    if not dictionary.knows(token) and "ё" not in token.lower():
        guesses = dictionary.guesses(token)
        top = max(guesses.values())
        others = {
            one: min(OBSCURE, 1 + round(DOUBT * math.log(top / max(chance, 1e-9)), 1))
            for one, chance in guesses.items()
            if one not in word.readings
        }
    text, stress = word.readings[0]
    if "ё" not in token.lower():  # older poets rhyme озарённый with нетленный
        swapped = text.replace("ённ", "енн") if "ённ" in text else text.replace("енн", "ённ")
        if swapped != text and swapped.startswith("нн", word.readings[0].stressed_letter + 1):
            others.setdefault(Reading(swapped, stress), OBSCURE)
    choices = (Choice(shape_of(one), cost) for one, cost in others.items())
    return Word((*word.readings, *others), (*word.choices, *choices))
