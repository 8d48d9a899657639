"""The stress dictionary: every reading of a word, and how common each is."""

import json
from array import array
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import dawg

from composer.errors import ModelError
from composer.files import loading, shipped_accents
from composer.russian.guesser import guess, join_parts, parts_of
from composer.russian.reading import Reading
from composer.russian.text import ACUTE, VOWELS, count_syllables, is_word, without_yo

FORMAT_VERSION = 1
MANIFEST, WORDS, GUESSER, RHYMES = "manifest.json", "words.dawg", "guesser.bin", "rhymes.zip"
CORRECTIONS = "corrections.txt"

Shares = dict[Reading, float]

_STORED_AS = dawg.IntDAWG.compile_replaces(
    {vowel: [vowel.upper()] for vowel in VOWELS} | {"е": ["Е", "ё", "Ё"]}
)


def stored_form(reading: Reading) -> str:
    """The text with its stressed vowel as a capital, which lets paradigms share their endings."""
    at = reading.stressed_letter
    return reading.text[:at] + reading.text[at].upper() + reading.text[at + 1 :]


def from_stored_form(form: str) -> Reading:
    """The inverse of `stored_form`."""
    at = next(index for index, letter in enumerate(form) if letter.isupper())
    return Reading(form.lower(), count_syllables(form[:at]))


def normalized(weights: dict[Reading, float]) -> Shares:
    """The weights as shares of one, largest first."""
    total = sum(weights.values())
    return {one: weights[one] / total for one in sorted(weights, key=lambda one: -weights[one])}


def read_corrections(path: Path) -> dict[str, Shares]:
    """Each line has the readings of one spelling, each with an optional weight after a colon."""
    corrections: dict[str, Shares] = {}
    with loading(path):
        for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
            entries = [entry.partition(":") for entry in line.partition("#")[0].lower().split()]
            spellings = {without_yo(marked.replace(ACUTE, "")) for marked, _, _ in entries}
            if len(spellings) > 1 or not all(_is_entry(entry[0], entry[2]) for entry in entries):
                raise ValueError(f"line {number} is not the stressed readings of one word")
            weights = {Reading.parse(marked): float(weight or 1) for marked, _, weight in entries}
            corrections |= {spelling: normalized(weights) for spelling in spellings}
    return corrections


def _is_entry(marked: str, weight: str) -> bool:
    has_stress = ACUTE in marked or "ё" in marked or count_syllables(marked) == 1
    has_weight = not weight or (weight.isdecimal() and int(weight) > 0)
    return is_word(marked.replace(ACUTE, "")) and has_stress and has_weight


class Accents:
    """Words may come in any case, with or without ё."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or shipped_accents()
        with loading(self.folder / MANIFEST) as path:
            manifest = json.loads(path.read_text("utf-8"))
            if manifest["format"] != FORMAT_VERSION:
                raise ModelError(f"{path} has format {manifest['format']}, not {FORMAT_VERSION}")
            self._checksums: dict[str, int] = manifest["checksums"]
        self._words = dawg.IntDAWG().frombytes(self.read(WORDS))
        self._weights = array("b", self.read(GUESSER))
        self._corrections = read_corrections(self.folder / CORRECTIONS)
        self._shares = lru_cache(maxsize=1 << 16)(self._look_up)

    def read(self, name: str) -> bytes:
        """One of the folder's built files, checked, since a damaged automaton can crash."""
        with loading(self.folder / name) as path:
            content = path.read_bytes()
            if crc32(content) != self._checksums[name]:
                raise ValueError("wrong checksum")
        return content

    def readings(self, word: str) -> tuple[Reading, ...]:
        """Commonest first, and never empty. A typed ё rules out the readings without it."""
        return tuple(self._shares(word.lower()))

    def shares(self, word: str) -> Shares:
        """How often the corpus has each of `readings`; they add up to one."""
        return dict(self._shares(word.lower()))

    def knows(self, word: str) -> bool:
        """Whether the word is listed, so that its stress is no guess."""
        return bool(self._listed(without_yo(word.lower())))

    def obscure_readings(self, word: str) -> tuple[Reading, ...]:
        """Readings too rare for `readings`, which a line of verse may still call for: по́том."""
        spelling = without_yo(word.lower())
        if spelling in self._corrections or spelling != word.lower():
            return ()
        return tuple(one for one, share in self._stored(spelling).items() if not share)

    def guesses(self, word: str) -> Shares:
        """The chance of every conceivable reading, from the word's letters alone."""
        return guess(word.lower(), self._weights)

    def _listed(self, spelling: str) -> Shares:
        if spelling in self._corrections:
            return self._corrections[spelling]
        return normalized({one: share for one, share in self._stored(spelling).items() if share})

    def _stored(self, spelling: str) -> Shares:
        forms = self._words.similar_keys(spelling, _STORED_AS) if is_word(spelling) else []
        return {from_stored_form(form): self._words[form] for form in forms}

    def _look_up(self, word: str) -> Shares:
        listed = self._listed(without_yo(word))
        if "ё" in word:
            yos = [index for index, letter in enumerate(word) if letter == "ё"]
            listed = normalized(
                {one: listed[one] for one in listed if all(one.text[at] == "ё" for at in yos)}
            )
        if listed:
            return listed
        if len(parts_of(word)) > 1:
            return join_parts(word, self._shares)
        if "ё" in word:
            return {Reading.parse(word): 1.0}
        return {next(iter(self.guesses(word))): 1.0}


@cache
def accents() -> Accents:
    """The shipped dictionary."""
    return Accents()
