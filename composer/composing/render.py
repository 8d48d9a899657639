"""Sets tokens as text: spaces, capitals, stress marks, and steps for the poets who use them."""

import re
from collections.abc import Sequence

from composer.composing.features import describe
from composer.composing.given import GivenLine
from composer.contest.rules import MAX_LINES
from composer.prosody.meter import Weight, shape_of
from composer.russian.reading import Reading
from composer.russian.text import ACUTE, MARKS, count_syllables

MAX_INDENT = 24
_AFTER_A_HYPHEN = re.compile(r"(?<=-)[^-]{3,}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def set_lines(lines: Sequence[Sequence[str]], capital_lines: bool) -> list[str]:
    """Each line of tokens as text, with a stress mark on every word of two syllables or more."""
    texts = []
    capital = True
    for line in lines:
        text = ""
        capital |= capital_lines
        for token in line:
            if token in MARKS:
                text += " —" if token == "—" else token
                capital = token in ".!?…"
            else:
                text += " " + _word(token, capital)
                capital = False
        texts.append(text.lstrip())
    return texts


def set_given(line: GivenLine) -> str:
    """The user's line as typed, with stress marks."""
    readings = iter(line.readings)
    return _WORD.sub(lambda word: _mark(word[0], next(readings)), line.text)


def in_steps(texts: Sequence[str]) -> list[str]:
    """Break lines at their strongest pauses. A short poem stays within the contest's limit."""
    spare = MAX_LINES - len(texts) if len(texts) <= MAX_LINES else len(texts)
    pauses = [max(_pauses(text), default=(0.0, 0)) for text in texts]
    stepped = sorted(range(len(texts)), key=lambda number: -pauses[number][0])[:spare]
    return [
        _step(text, at) if number in stepped and at else text
        for number, (text, (_, at)) in enumerate(zip(texts, pauses, strict=True))
    ]


def _word(token: str, capital: bool) -> str:
    word = token if count_syllables(token.lower()) > 1 else token.replace(ACUTE, "")
    if word[0].isupper():  # Ростов-на-Дону
        word = _AFTER_A_HYPHEN.sub(lambda part: part[0].capitalize(), word)
    return word[0].upper() + word[1:] if capital else word


def _mark(word: str, reading: Reading) -> str:
    after = reading.stressed_letter + 1
    return word[:after] + ACUTE + word[after:] if reading.syllables > 1 else word


def _pauses(text: str) -> list[tuple[float, int]]:
    """The strength of each space between phrases, and its place; the middle is preferred."""
    pauses = []
    for gap in re.finditer(r"(\S+) (?=(\w\S*))", text):
        before, after = (
            describe(word.lower().strip("".join(MARKS) + '«»"()') or "а") for word in gap.groups()
        )
        mark = gap[1][-1]
        if mark in MARKS:
            strength = 2.0 if mark == "," else 3.0
        elif shape_of(before.reading).weight != Weight.FULL or after.reading.text in (
            "же",
            "ли",
            "бы",
            "ж",
            "б",
        ):
            continue
        elif (
            before.part in ("ADJF", "PRTF", "NUMR", "PREP")
            or after.part == "ADJF"
            and gap.end() + len(gap[2]) == len(text)
        ):
            strength = 0.0
        else:
            strength = 1.5 if after.part in ("PREP", "CONJ") else 1.0
        pauses.append((strength + 1 - 2 * abs(gap.end() / len(text) - 0.5), gap.end()))
    return pauses


def _step(text: str, at: int) -> str:
    indent = min(MAX_INDENT, len(text[:at].replace(ACUTE, "")))
    return f"{text[:at].rstrip()}\n{' ' * indent}{text[at:]}"
