"""Builds the stress dictionary from a corpus folder. It needs the `accents` extra."""

import json
import pickle
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import dawg

from composer.files import shipped_accents
from composer.russian import accents
from composer.russian.accents import Shares, normalized, stored_form
from composer.russian.guesser import join_parts
from composer.russian.reading import Reading
from composer.russian.text import count_syllables, is_word, without_yo
from composer.training.corpus import Document, read_poems, read_prose
from composer.training.guesser import train_guesser
from composer.training.stress_evidence import (
    Evidence,
    count_beats,
    count_spellings,
    opinions,
    weigh,
)
from composer.training.stress_sources import Silero, wiktionary

STRAY_YO = 0.02  # a word that has ё less often than this has it by misprint

Result = TypeVar("Result")


class Stages:
    """Keeps each slow stage's result in a folder, if one is given, for the next run."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def run(self, name: str, compute: Callable[[], Result]) -> Result:
        if self._folder is None:
            return compute()
        path = self._folder / f"{name}.pkl"
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            partial.write_bytes(pickle.dumps(compute()))
            partial.replace(path)
        return pickle.loads(path.read_bytes())


def build_accents(corpus: Path, output: Path, cache: Path | None = None) -> None:
    """Write the dictionary into `output`. A `cache` folder serves one corpus only."""
    stages, silero = Stages(cache), Silero()
    documents = stages.run("documents", lambda: [*read_poems(corpus), *read_prose(corpus)])
    listed = stages.run("wiktionary", wiktionary)
    evidence = _gather(documents, listed, silero, stages)
    words = {spelling: weigh(known) for spelling, known in evidence.items()}
    plain = [
        one
        for shares in words.values()
        for one in shares
        if shares[one] > 0.9 and "-" not in one.text
    ]
    weights, accuracy = stages.run("guesser", lambda: train_guesser(plain))
    words = {word: dict.fromkeys(found, 1.0) for word, found in listed.items()} | words
    files = {accents.WORDS: _automaton(words), accents.GUESSER: weights}
    _write(output, files, {"words": len(words), "held_out": accuracy})


def _gather(
    documents: list[Document], listed: dict[str, list[Reading]], silero: Silero, stages: Stages
) -> dict[str, Evidence]:
    """The evidence on every word of the corpus."""
    poems = [document for document in documents if document.is_verse]
    everywhere, in_verse = _count_words(documents), _count_words(poems)
    dotted = defaultdict(list)
    for word in everywhere:
        if "ё" in word and everywhere[word] > STRAY_YO * everywhere[without_yo(word)]:
            dotted[without_yo(word)].append(Reading.parse(word))
    spellings = sorted(set(map(without_yo, everywhere)))
    parts = {part for word in spellings for part in word.split("-") if count_syllables(part)}
    alone = stages.run("alone", lambda: silero.alone(sorted(parts)))

    def evidence_on(word: str) -> Evidence:
        if not count_syllables(word):
            return Evidence({Reading(word, -1): 1.0}, [])
        if "-" in word:
            joined = join_parts(word, lambda part: normalized(evidence_on(part).prior))
            guessed = next(iter(joined)), 0.9
        else:
            guessed = alone[word]
        vouched = list(dict.fromkeys(listed.get(word, []) + silero.homographs.get(word, [])))
        return opinions(guessed, vouched, dotted.get(word, []))

    evidence = {word: evidence_on(word) for word in spellings}
    for word, count in everywhere.items():
        evidence[without_yo(word)].verse += in_verse[word]
        evidence[without_yo(word)].prose += count - in_verse[word]
    priors = {word: known.prior for word, known in evidence.items()}
    for word, beats in stages.run("beats", lambda: count_beats(poems, priors)).items():
        evidence[word].beats = beats
    for word, count in stages.run("spelt", lambda: count_spellings(documents, priors)).items():
        if is_word(word):
            evidence[without_yo(word)].spelt[word] = count
    return evidence


def _count_words(documents: list[Document]) -> Counter[str]:
    tokens = Counter(token for document in documents for line in document.lines for token in line)
    words: Counter[str] = Counter()
    for token in filter(is_word, tokens):
        words[token.lower()] += tokens[token]
    return words


def _automaton(words: dict[str, Shares]) -> bytes:
    """Each reading with its share in percent; 0 marks an obscure one."""
    percents = {
        stored_form(reading): ceil(100 * share)
        for shares in words.values()
        for reading, share in normalized(shares).items()
        if reading.stress >= 0
    }
    return dawg.IntDAWG(percents).tobytes()


def _write(output: Path, files: dict[str, bytes], facts: dict[str, object]) -> None:
    output.mkdir(parents=True, exist_ok=True)
    checksums = {name: crc32(content) for name, content in files.items()}
    manifest = {"format": accents.FORMAT_VERSION, "checksums": checksums, **facts}
    for name, content in files.items():
        (output / name).write_bytes(content)
    (output / accents.MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    if not (output / accents.CORRECTIONS).exists():
        shutil.copy(shipped_accents() / accents.CORRECTIONS, output)
