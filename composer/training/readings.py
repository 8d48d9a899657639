"""Reads a corpus aloud: gives each word its stress and ё, and each poem its meter.

A homograph is settled by a strict meter where only one reading fits, else by Silero in context.
It needs the `accents` extra.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from composer.prosody.meter import fit, shape_of
from composer.prosody.rhythm import Line, best_meter
from composer.russian.accents import accents
from composer.russian.morphology import parses
from composer.russian.reading import Reading
from composer.russian.text import is_word, without_yo
from composer.training.corpus import Document, read_poems, read_prose
from composer.training.stress_evidence import STRICT_METERS
from composer.training.stress_sources import Occurrence, Silero

FREE, PROSE = "free", "prose"
TRUST = 0.5  # Silero is overconfident, and takes both readings to be equally common
ALL, PLURAL_ODDS = Reading("все", 0), 8.0  # Silero often takes все for всё
LOPSIDED = 0.96  # a reading with this share is taken without a look at the context


class ReadDocument(NamedTuple):
    """A document whose words are `Reading.marked`, with the typed capital of their first letter."""

    author: str
    lines: list[list[str]]
    heldout: bool
    meter: str  # a name from METERS, FREE or PROSE


class _Doubt(NamedTuple):
    occurrence: Occurrence
    line: list[str]
    place: int


def read_corpus(corpus: Path) -> list[ReadDocument]:
    """All poems of a corpus folder, then its prose."""
    return read_documents(chain(read_poems(corpus), read_prose(corpus)))


def read_documents(documents: Iterable[Document]) -> list[ReadDocument]:
    """Any documents, by the shipped dictionary."""
    silero, doubts = Silero(), list[_Doubt]()
    read = [_read(document, silero, doubts) for document in tqdm(documents, "meter", disable=None)]
    verdicts = silero.in_context([doubt.occurrence for doubt in doubts])
    for (occurrence, line, place), chances in zip(doubts, verdicts, strict=True):
        shares = accents().shares(occurrence.spelling)
        odds = {one: shares[one] * chances[one] ** TRUST for one in shares if one in chances}
        if ALL in odds and _plural_follows(occurrence):
            odds[ALL] *= PLURAL_ODDS
        if len(odds) > 1:
            line[place] = _written(max(odds, key=odds.__getitem__), line[place][0].isupper())
    return read


def _read(document: Document, silero: Silero, doubts: list[_Doubt]) -> ReadDocument:
    """The document by meter and frequency alone; what they leave open is added to `doubts`."""
    rhythm = best_meter(document.lines) if document.is_verse else None
    lines = []
    for row, tokens in enumerate(document.lines):
        line = list(map(_commonest, tokens))
        metered = rhythm.lines[row] if rhythm and rhythm.meter else None
        strict = rhythm and rhythm.meter in STRICT_METERS
        for place, token in enumerate(tokens):
            if metered and (reading := metered.readings[place]):
                line[place] = _written(reading, token[0].isupper())
            if not _is_doubtful(token) or without_yo(token.lower()) not in silero.homographs:
                continue
            if not (metered and strict and _meter_decides(metered, place, token)):
                doubts.append(_Doubt(Occurrence.at(document.lines, row, place), line, place))
        lines.append(line)
    meter = (rhythm.meter or FREE) if rhythm else PROSE
    return ReadDocument(document.author, lines, document.heldout, meter)


def _meter_decides(line: Line, place: int, token: str) -> bool:
    start = line.starts[place]
    costs = [fit(line.pattern, start, shape_of(one)) for one in accents().readings(token)]
    return len(costs) - costs.count(None) == 1


def _plural_follows(occurrence: Occurrence) -> bool:
    """Whether the next word of the clause that could agree with все or всё is plural."""
    numbers = map(_agreeing_number, takewhile(is_word, occurrence.after))
    return next(filter(None, numbers), None) == "plur"


@cache
def _agreeing_number(word: str) -> str | None:
    tag = parses(word)[0].tag
    return tag.number if tag.case in (None, "nomn", "accs") else None


@cache
def _is_doubtful(token: str) -> bool:
    return is_word(token) and max(accents().shares(token).values()) < LOPSIDED


@cache
def _commonest(token: str) -> str:
    return _written(accents().readings(token)[0], token[0].isupper()) if is_word(token) else token


@cache
def _written(reading: Reading, capital: bool) -> str:
    return reading.marked.capitalize() if capital else reading.marked
