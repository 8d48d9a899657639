"""Finds which lines rhyme, and letters them."""

from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

from composer.prosody.likeness import NEAR, distance
from composer.prosody.rhythm import Line
from composer.russian.reading import Reading

UNRHYMED = "-"
REACH = 5  # lines between two rhymes, at most
# The distances of `likeness` at which two lines rhyme.
HEARD = 0.6
EXPECTED = 0.8  # when they are what is left of a quatrain whose other two lines rhyme
LOOSE = 1.7  # widens both in dolnik and accentual verse, where inexact rhyme is the custom
JOINING = 0.1  # when each already rhymes with another line

LONGEST_CLOSE = 40  # letters at the end of a line that can take part in a rhyme
BENT = 0.4  # added when the rhyme falls on a beat without a stress: ка́мбалы and круглы́

Close = dict[Reading, float]  # the ways to hear a line's end, with what each adds to a distance


class Rhyme(NamedTuple):
    letter: str
    exact: bool


class _Link(NamedTuple):
    distance: float
    apart: int
    first: int
    second: int


def find_rhymes(stanzas: list[list[Line]], loose: bool) -> list[list[Rhyme]]:
    """Letters start again in each stanza, unless a rhyme ties it to the one before."""
    heard, expected = (LOOSE * HEARD, LOOSE * EXPECTED) if loose else (HEARD, EXPECTED)
    closes = [_close(line) for stanza in stanzas for line in stanza]
    stanza_of = [index for index, stanza in enumerate(stanzas) for _ in stanza]
    links = sorted(
        _Link(_apart(closes[first], closes[second]), second - first, first, second)
        for second in range(len(closes))
        for first in range(max(0, second - REACH), second)
    )
    inner = [link for link in links if stanza_of[link.first] == stanza_of[link.second]]
    groups = _Groups(len(closes))
    for link in inner:
        paired = groups.is_paired(link.first) + groups.is_paired(link.second)
        if link.distance <= (heard if link.apart < 4 else NEAR, NEAR, JOINING)[paired]:
            groups.join(link)
    for link in inner:
        if link.distance <= expected and _completes_quatrain(link, groups, stanza_of):
            groups.join(link)
    for link in links:  # tercets and the like
        alone = not groups.is_paired(link.first) or not groups.is_paired(link.second)
        short = max(len(stanzas[stanza_of[row]]) for row in (link.first, link.second)) < 4
        if alone and short and link.distance <= NEAR and link.apart < 4:
            groups.join(link)
    return _lettered(stanzas, groups)


def _close(line: Line) -> Close:
    """The last word, and all from the last beat on as one word: «года́ бы» rhymes with «ба́бы»."""
    said = [(one, start) for one, start in zip(line.readings, line.starts, strict=True) if one]
    if not line.readings[-1]:
        return {}
    beat = len(line.pattern) - 1 - line.ending
    last = max(at for at, (one, _) in enumerate(said) if one.syllables)
    first = max(at for at, (one, start) in enumerate(said) if one.syllables and start <= beat)

    def onward(at: int, stress: int) -> Reading:
        return Reading("".join(one.text for one, _ in said[at:]), stress)

    word = said[last][0]
    close = {onward(first, beat - said[first][1]): BENT}
    if word.stress == word.syllables - 3:
        close[onward(last, word.syllables - 1)] = BENT
    close |= {onward(at, said[at][0].stress): 0.0 for at in (first, last)}
    return {one: cost for one, cost in close.items() if len(one.text) <= LONGEST_CLOSE}


def _apart(first: Close, second: Close) -> float:
    pairs = product(first, second)
    return min((distance(a, b) + first[a] + second[b] for a, b in pairs), default=float("inf"))


class _Groups:
    """Sets of lines that rhyme, each named by its first line."""

    def __init__(self, lines: int) -> None:
        self._parent = list(range(lines))
        self.closest: dict[int, float] = {}

    def head(self, line: int) -> int:
        while self._parent[line] != line:
            self._parent[line] = self._parent[self._parent[line]]
            line = self._parent[line]
        return line

    def is_paired(self, line: int) -> bool:
        return line in self.closest

    def join(self, link: _Link) -> None:
        first, second = sorted((self.head(link.first), self.head(link.second)))
        self._parent[second] = first
        for line in (link.first, link.second):
            self.closest.setdefault(line, link.distance)


def _completes_quatrain(link: _Link, groups: _Groups, stanza_of: list[int]) -> bool:
    if groups.is_paired(link.first) or groups.is_paired(link.second):
        return False
    for start in range(max(0, link.second - 3), min(link.first, len(stanza_of) - 4) + 1):
        one, other = (
            row for row in range(start, start + 4) if row not in (link.first, link.second)
        )
        if stanza_of[start] == stanza_of[start + 3] and groups.head(one) == groups.head(other):
            return True
    return False


def _lettered(stanzas: list[list[Line]], groups: _Groups) -> list[list[Rhyme]]:
    lettered, start = [], 0
    letters: dict[int, str] = {}
    for stanza in stanzas:
        rows = range(start, start + len(stanza))
        if all(groups.head(row) >= start for row in rows):
            letters = {}
        rhymes = []
        for row in rows:
            if groups.is_paired(row):
                fresh = ascii_uppercase[len(letters) % len(ascii_uppercase)]
                letter = letters.setdefault(groups.head(row), fresh)
                rhymes.append(Rhyme(letter, groups.closest[row] == 0))
            else:
                rhymes.append(Rhyme(UNRHYMED, False))
        lettered.append(rhymes)
        start = rows.stop
    return lettered
