"""Scans verse: its stresses, meter, rhyme scheme, and the places that break the meter."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from composer.errors import RequestError
from composer.prosody.meter import Weight, shape_of
from composer.prosody.page import Span, VerseLine, stanzas_of
from composer.prosody.recital import Recited, is_strict, recite
from composer.prosody.rhythm import Line, gives_up_stress
from composer.prosody.scheme import Rhyme, find_rhymes
from composer.russian.text import ACUTE

LONGEST_TEXT = 2_000_000  # characters: about ten times «Евгений Онегин»


@dataclass(frozen=True)
class ScannedWord:
    """Offsets count characters of the line's `stressed`; syllables count from 0 in the word."""

    start: int
    end: int
    vowels: list[int]  # the offset of each syllable's vowel
    stress: int | None  # None in a word that is said without stress
    beats: list[int]
    fault: str | None  # "stress", "extra syllable" or "missing syllable" where the meter breaks


@dataclass(frozen=True)
class ScannedLine:
    number: int  # of its first printed line in the input, from 1
    stanza: int  # from 0
    stressed: str  # a stepped line keeps its line breaks
    meter: str
    feet: int
    ending: int  # weak syllables after the last beat
    rhyme: str  # a letter, or "-"
    exact_rhyme: bool
    words: list[ScannedWord]

    @property
    def breaks(self) -> list[ScannedWord]:
        return [word for word in self.words if word.fault]


@dataclass(frozen=True)
class Scansion:
    stressed: str  # the input with U+0301 added
    meter: str  # a name from METERS, or "accentual"
    feet: int  # in most lines
    scheme: str  # a letter or "-" for each line, and a space between stanzas
    lines: list[ScannedLine]

    def to_json(self) -> dict[str, Any]:
        """Plain dicts and lists."""
        lines = [
            vars(line) | {"words": [dict(vars(one)) for one in line.words]} for line in self.lines
        ]
        return vars(self) | {"lines": lines}


def scan(text: str) -> Scansion:
    """Scan Russian verse. Titles and lines without a Russian word are left as they are."""
    if len(text) > LONGEST_TEXT:
        raise RequestError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    stanzas = stanzas_of(text)
    if not stanzas:
        raise RequestError("the text has no Russian words to scan")
    meter, recited = recite(stanzas)
    loose = not is_strict(meter)
    rhymes = find_rhymes([[one.line for one in stanza] for stanza in recited], loose)
    lines, pieces, done = [], [], 0
    for stanza, parts in enumerate(zip(stanzas, recited, rhymes, strict=True)):
        for line, read, rhyme in zip(*parts, strict=True):
            lines.append(_scanned(text, stanza, line, read, rhyme))
            pieces += [text[done : line.start], lines[-1].stressed]
            done = line.end
    feet = Counter(line.feet for line in lines if line.meter == meter) or Counter([lines[0].feet])
    return Scansion(
        stressed="".join(pieces) + text[done:],
        meter=meter,
        feet=max(feet, key=lambda count: (feet[count], count)),
        scheme=" ".join("".join(rhyme.letter for rhyme in stanza) for stanza in rhymes),
        lines=lines,
    )


def _stresses(line: Line, spans: list[Span]) -> list[int | None]:
    """The stressed syllable of each word. A weak word is stressed only on a beat."""
    stresses: list[int | None] = []
    previous = ""
    for reading, start, span in zip(line.readings, line.starts, spans, strict=True):
        stress = span.word.stress
        if stress is None and reading and reading.syllables:
            weight, on_beat = shape_of(reading).weight, line.pattern[start + reading.stress]
            if gives_up_stress(previous, reading.text) and not on_beat and line.pattern[start - 1]:
                stresses[-1] = 0
            elif (
                reading.syllables > 1
                or weight == Weight.FULL
                or (weight == Weight.LIGHT and on_beat)
            ):
                stress = reading.stress
        stresses.append(stress)
        previous = reading.text if reading and reading.syllables == 1 else ""
    return stresses


def _scanned(text: str, stanza: int, verse: VerseLine, read: Recited, rhyme: Rhyme) -> ScannedLine:
    line, words, pieces = read.line, [], []
    done, origin = verse.start, verse.start  # the origin moves back with each added mark
    stresses = _stresses(line, verse.spans)
    for place, (span, stress, first) in enumerate(
        zip(verse.spans, stresses, line.starts, strict=True)
    ):
        start = span.start - origin
        vowels = [start + offset for offset in span.word.vowels]
        if stress is not None and span.word.stress is None:
            mark = span.start + span.word.vowel_ends[stress]
            pieces += [text[done:mark], ACUTE]
            done, origin = mark, origin - 1
            vowels = [offset + (at > stress) for at, offset in enumerate(vowels)]
        beats = [at for at in range(len(vowels)) if line.pattern[first + at]]
        words.append(
            ScannedWord(start, span.end - origin, vowels, stress, beats, read.faults.get(place))
        )
    stressed = "".join(pieces) + text[done : verse.end]
    return ScannedLine(
        verse.number, stanza, stressed, read.meter, line.feet, line.ending, *rhyme, words
    )
