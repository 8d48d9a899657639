"""Finds the stanzas, lines and words in a text as people paste it, and where each stands."""

import re
import unicodedata
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from composer.russian.text import ACUTE, FOREIGN, VOWELS, clean, count_syllables, is_word

STEP = "\u2003"
LONGEST_DISGUISED = 3  # letters in a word typed wholly in Latin look-alikes
_SILENT = "\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = re.compile(f"[^{_SILENT}][{_SILENT}]*")
_LETTERS = f"[^\\W\\d_](?:[^\\W\\d_]|[{_SILENT}]|['’](?=[^\\W\\d_]))*"
_TOKEN = re.compile(f"{_LETTERS}(?:[-\u2010\u2011]{_LETTERS})*|\\d+")
_PRINTED_LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]*(?:\r\n|.|$)", re.DOTALL)
_NUMBERING = re.compile(r"^\W*\d+[.)]?\s+(?=[А-ЯЁ])|\[\d+\]|(?<=[^\d\s])\d+\W*$|(?<=\s\s)\d+$")
_PLAIN = str.maketrans({"\u2010": "-", "'": None, "’": None})
_PUNCTUATED = re.compile(r"[.,;:!?…—–-]\W*$")


class Typed(NamedTuple):
    """A word as it was typed."""

    token: str  # clean Russian letters, or FOREIGN
    vowels: tuple[int, ...]  # the offset of each syllable's vowel
    vowel_ends: tuple[int, ...]  # where each syllable's stress mark would go
    stress: int | None  # the syllable that the writer marked


class Span(NamedTuple):
    start: int
    end: int
    word: Typed


class VerseLine(NamedTuple):
    """One line of verse, which may be printed as several steps. Offsets are into the whole text."""

    number: int  # of its first printed line, from 1
    start: int
    end: int
    spans: list[Span]

    @property
    def syllables(self) -> int:
        return sum(len(span.word.vowels) for span in self.spans)


Stanza = list[VerseLine]


@lru_cache(maxsize=1 << 16)
def read_word(raw: str) -> Typed:
    """Look through stress marks, invisible characters and Latin look-alikes."""
    token = clean(raw).translate(_PLAIN)
    if len(token) <= LONGEST_DISGUISED and is_word(mended := clean("б" + token)[1:]):
        token = mended  # nothing but look-alikes, so `clean` had no Russian letter to go by
    if not is_word(token):
        return Typed(FOREIGN, (), (), None)
    vowels = [one for one in _LETTER.finditer(raw) if clean("б" + one[0])[-1].lower() in VOWELS]
    if len(vowels) != count_syllables(token.lower()):
        return Typed(FOREIGN, (), (), None)
    marked = [at for at, one in enumerate(vowels) if ACUTE in unicodedata.normalize("NFD", one[0])]
    starts, ends = tuple(one.start() for one in vowels), tuple(one.end() for one in vowels)
    return Typed(token, starts, ends, marked[-1] if marked else None)


def printed_lines(text: str) -> list[VerseLine]:
    """Every printed line, even an empty one. Line numbers and footnote numbers are not words."""
    lines = []
    for number, found in enumerate(_PRINTED_LINE.finditer(text), 1):
        start, printed = found.start(), found[0].rstrip()
        masked = _NUMBERING.sub(lambda numbering: " " * len(numbering[0]), printed)
        spans = [
            Span(start + token.start(), start + token.end(), read_word(token[0]))
            for token in _TOKEN.finditer(masked)
        ]
        lines.append(VerseLine(number, start, start + len(printed), spans))
    return lines


def stanzas_of(text: str) -> list[Stanza]:
    """The verse, without titles and without lines that have no Russian word."""
    blocks = _without_headings(_blocks(text), text)
    return [_join_steps(block, text) for block in blocks]


def _blocks(text: str) -> list[Stanza]:
    """Runs of lines between blanks. In double-spaced text one blank line parts nothing."""
    voiced = [line for line in printed_lines(text) if _is_russian(line, text)]
    gaps = [after.number - line.number for line, after in zip(voiced, voiced[1:], strict=False)]
    spacing = min(gaps, default=1)
    blocks = [voiced[:1]] if voiced else []
    for line, gap in zip(voiced[1:], gaps, strict=True):
        if gap > spacing:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _is_russian(line: VerseLine, text: str) -> bool:
    words = (text[span.start : span.end] for span in line.spans if span.word.vowels)
    return not all(word.isascii() for word in words)


def _without_headings(blocks: list[Stanza], text: str) -> list[Stanza]:
    def printed(line: VerseLine) -> str:
        return text[line.start : line.end]

    lines = [line for block in blocks for line in block]
    if len(lines) < 3:
        return blocks
    usual, shouted = median(line.syllables for line in lines), text.isupper()

    def is_title(line: VerseLine, shorter_than: float) -> bool:
        return line.syllables < shorter_than * usual and not _PUNCTUATED.search(printed(line)[-5:])

    kept: list[Stanza] = []
    for block in blocks:
        block = [
            line
            for line in block
            if shouted or len(printed(line)) < 3 or not printed(line).isupper()
        ]
        if len(block) == 1 and len(blocks) > 1 and (not kept or is_title(block[0], 2)):
            continue
        if len(block) == 2 and len(lines) > 5 and all(is_title(line, 0.8) for line in block):
            continue
        # A title with no blank line under it is short, and leaves an even number of lines.
        if not kept and len(block) > 4 and len(block) % 2 and is_title(block[0], 0.75):
            others = block[1:]
            if min(line.syllables for line in others) > block[0].syllables + 1:
                block = others
        kept += [block] if block else []
    return kept or blocks


def _join_steps(block: Stanza, text: str) -> Stanza:
    """A step is indented past the head of its line, and unlike an indented line, carries it on."""
    printed = [text[line.start : line.end] for line in block]
    stepped = _initial(printed[0]).isupper() and any(
        _indent(one) > _indent(printed[0]) and _initial(one).islower() for one in printed
    )
    joined: Stanza = []
    head = printed[0]
    for line, one in zip(block, printed, strict=True):
        indent = _indent(one) - _indent(head)
        if indent > 0 and (stepped or one.startswith(STEP) or indent >= 0.75 * len(head.strip())):
            joined[-1].spans.extend(line.spans)
            joined[-1] = joined[-1]._replace(end=line.end)
        else:
            joined.append(line._replace(spans=list(line.spans)))
            head = one
    return joined


def _indent(printed: str) -> int:
    margin = printed[: len(printed) - len(printed.lstrip())]
    return len(margin) + 7 * margin.count("\t")


def _initial(printed: str) -> str:
    return next(filter(str.isalpha, printed), "")
