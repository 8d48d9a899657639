"""The words that the search chooses from, as arrays that it can read without the GIL."""

import mmap
import zlib
from collections.abc import Iterable, Sequence
from enum import IntFlag
from pathlib import Path

import numpy as np

from composer.composing.automaton import SHAPES
from composer.composing.features import Word, stable_hash
from composer.composing.homographs import doubt
from composer.composing.ngrams import spelling
from composer.files import loading
from composer.prosody.meter import shape_of
from composer.prosody.rhyme import near_key, rhyme_key, root_key
from composer.russian.text import MARKS, SENTENCE_ENDS, without_yo

FAMILY_LETTERS = 5
NO_RIVAL = -1
LINE_BREAK, FIRST_HASH = 0, 2  # see ext/fingerprints.pxd

# The layout of `Word` in ext/beam.pxd.
WORD = np.dtype(
    [(name, np.int32) for name in ("shape", "syllables", "flags", "initial", "rival")]
    + [(name, np.uint32) for name in ("spelling", "lemma", "family", "root", "rhyme", "near_rhyme")]
)


class Flag(IntFlag):
    MARK = 1
    FINAL = 2
    CONTENT = 4
    VERB = 8
    LEANS_BACK = 16


def spelling_hash(token: str) -> int:
    return max(FIRST_HASH, stable_hash(spelling(token)))


def fingerprint(lines: Iterable[Iterable[str]]) -> np.ndarray:
    """Tokenised lines as the check against copying reads them."""
    hashes = [LINE_BREAK]
    for line in lines:
        hashes += [*(spelling_hash(token) for token in line if token not in MARKS), LINE_BREAK]
    return np.array(hashes, np.uint32)


def word_records(words: Sequence[Word]) -> np.ndarray:
    return np.array(list(map(_record, words)), WORD)


def _record(word: Word) -> tuple[int, ...]:
    reading = word.reading
    flags = (
        Flag.MARK * (word.token in MARKS)
        + Flag.FINAL * (word.token in SENTENCE_ENDS)
        + Flag.CONTENT * (word.is_content and word.lemma != "быть")
        + Flag.VERB * (word.part in ("VERB", "INFN"))
        + Flag.LEANS_BACK * (reading.text in ("же", "ж", "ли", "ль", "бы", "б"))
    )
    sounds = [key(reading) if reading.syllables else "" for key in (root_key, rhyme_key, near_key)]
    return (
        SHAPES.get(shape_of(reading), len(SHAPES)),
        reading.syllables,
        flags,
        ord(without_yo(reading.text or " ")[0]),
        NO_RIVAL,
        spelling_hash(word.token),
        *map(stable_hash, (word.lemma or word.token, word.lemma[:FAMILY_LETTERS], *sounds)),
    )


class RhymeStock:
    """How much there is to rhyme with each word: the other roots that have its sound, and their
    mass, which is the sum of the square roots of their words' popularity."""

    def __init__(self, words: np.ndarray, popularity: np.ndarray) -> None:
        self._sounds, sound = np.unique(words["rhyme"], return_inverse=True)
        keys = sound.astype(np.uint64) << np.uint64(32) | words["root"]
        roots, root = np.unique(keys, return_inverse=True)
        mass = np.sqrt(np.minimum(popularity, 1000), dtype=np.float32)
        self._roots = np.bincount((roots >> np.uint64(32)).astype(int))
        self._mass = np.bincount(sound, mass)
        self.partner_roots = self._roots[sound] - 1
        self.partner_mass = np.maximum(0, self._mass[sound] - np.bincount(root, mass)[root])

    def of(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same two figures for words outside the lexicon."""
        at = np.minimum(np.searchsorted(self._sounds, words["rhyme"]), len(self._sounds) - 1)
        found = self._sounds[at] == words["rhyme"]
        return self._roots[at] * found, self._mass[at] * found


class Lexicon:
    """A token's id is its index here, and the network's too. Special tokens come first."""

    def __init__(self, folder: Path) -> None:
        with loading(folder / "lexicon.npz") as path, np.load(path) as arrays:
            self.tokens: list[str] = arrays["tokens"].tobytes().decode().split("\n")
            self.words: np.ndarray = arrays["words"]
            self.popularity: np.ndarray = arrays["popularity"]
            self.doubts: np.ndarray = arrays["doubts"]
            checksum = int(arrays["known_verse_checksum"])
        self.ids = {token: index for index, token in enumerate(self.tokens)}
        self.spellings = spelling("\n".join(self.tokens)).split("\n")
        self.rhyme_stock = RhymeStock(self.words, self.popularity)
        with loading(folder / "known_verse.bin") as path, path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            self.known_verse = np.frombuffer(mapped, np.uint8)
            if zlib.crc32(mapped) != checksum:
                raise ValueError("wrong checksum")

    @staticmethod
    def save(
        folder: Path, words: Sequence[Word], popularity: np.ndarray, known_verse: np.ndarray
    ) -> None:
        """`words` are commonest first."""
        records = word_records(words)
        first_reading: dict[str, int] = {}
        for index, word in enumerate(words):
            if word.is_name:
                continue
            if (first := first_reading.setdefault(spelling(word.token), index)) != index:
                records["rival"][index] = first
                if records["rival"][first] == NO_RIVAL:
                    records["rival"][first] = index
        np.savez_compressed(
            folder / "lexicon.npz",
            tokens=np.frombuffer("\n".join(word.token for word in words).encode(), np.uint8),
            words=records,
            popularity=popularity.astype(np.float32),
            doubts=np.array([doubt(word.reading) for word in words], np.float32),
            known_verse_checksum=zlib.crc32(known_verse.tobytes()),
        )
        known_verse.tofile(folder / "known_verse.bin")
