"""Builds the stress dictionary from a corpus folder. It needs the `accents` extra."""

import json
import pickle
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import dawg

from composer.files import shipped_accents
from composer.prosody.rhyme_index import Entry, build_index
from composer.russian import accents
from composer.russian.accents import Shares, normalized, stored_form
from composer.russian.guesser import join_parts, parts_of
from composer.russian.morphology import inflections, parses
from composer.russian.reading import Reading
from composer.russian.text import SENTENCE_ENDS, count_syllables, is_word, without_yo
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

SURE = 0.9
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
    attested = {spelling: weigh(known) for spelling, known in evidence.items()}
    forms = stages.run("forms", lambda: _paradigms(attested))
    unlisted = [
        form
        for form in forms
        if (spelling := without_yo(form)) not in listed and spelling not in attested
    ]
    inferred = _ask_sources(dict.fromkeys(unlisted, 1), {}, silero, stages, "forms_alone")
    words = {spelling: dict.fromkeys(found, 1.0) for spelling, found in listed.items()}
    words |= {spelling: weigh(known) for spelling, known in inferred.items()} | attested
    extra = [found[0] for word, found in listed.items() if len(found) == 1 and word not in attested]
    sure = [one for shares in attested.values() for one in shares if shares[one] > SURE]
    weights, accuracy = stages.run("guesser", lambda: train_guesser(sure, extra))
    files = {
        accents.WORDS: _automaton(words),
        accents.GUESSER: weights,
        accents.RHYMES: build_index(_rhyme_words(documents, attested, evidence)),
    }
    _write(output, files, {"words": len(words), "held_out": accuracy})


def _gather(
    documents: list[Document], listed: dict[str, list[Reading]], silero: Silero, stages: Stages
) -> dict[str, Evidence]:
    """The evidence on every word of the corpus."""
    poems = [document for document in documents if document.is_verse]
    everywhere, in_verse = _count_words(documents), _count_words(poems)
    evidence = _ask_sources(everywhere, listed, silero, stages, "alone")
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


def _ask_sources(
    counts: dict[str, int],
    listed: dict[str, list[Reading]],
    silero: Silero,
    stages: Stages,
    stage: str,
) -> dict[str, Evidence]:
    """The sources' opinions on each of the counted words, by its spelling."""
    dotted = defaultdict(list)
    for word, count in counts.items():
        if "ё" in word and count > STRAY_YO * counts.get(without_yo(word), 0):
            dotted[without_yo(word)].append(Reading.parse(word))
    spellings = sorted(set(map(without_yo, counts)))
    parts = {part for word in spellings for part in _simple_parts(word) if count_syllables(part)}
    alone = stages.run(stage, lambda: silero.alone(sorted(parts)))

    def evidence_on(word: str) -> Evidence:
        if not count_syllables(word):
            return Evidence({Reading(word, -1): 1.0}, [])
        if len(parts_of(word)) > 1:
            joined = join_parts(word, lambda part: normalized(evidence_on(part).prior))
            guessed = next(iter(joined)), SURE
        else:
            guessed = alone[word]
        vouched = list(dict.fromkeys(listed.get(word, []) + silero.homographs.get(word, [])))
        return opinions(guessed, vouched, dotted.get(word, []))

    return {word: evidence_on(word) for word in spellings}


def _simple_parts(word: str) -> list[str]:
    parts = parts_of(word)
    return parts if len(parts) == 1 else [one for part in parts for one in _simple_parts(part)]


def _count_words(documents: list[Document]) -> Counter[str]:
    tokens = Counter(token for document in documents for line in document.lines for token in line)
    words: Counter[str] = Counter()
    for token in filter(is_word, tokens):
        words[token.lower()] += tokens[token]
    return words


def _paradigms(words: Iterable[str]) -> list[str]:
    """The ordinary forms of each word that pymorphy's dictionary has."""
    forms: set[str] = set()
    done = set()
    for word in words:
        parse = parses(word)[0]
        lexeme = parse.normal_form, parse.tag.POS == "PRTF"
        if parse.is_known and lexeme not in done:
            done.add(lexeme)
            forms.update(filter(is_word, inflections(parse)))
    return sorted(forms)


def _rhyme_words(
    documents: list[Document], attested: dict[str, Shares], evidence: dict[str, Evidence]
) -> Iterator[Entry]:
    """The readings to offer as rhymes: those of the corpus, short of its misprints."""
    inside = Counter(
        token
        for document in documents
        for line in document.lines
        for before, token in pairwise(line)
        if before not in SENTENCE_ENDS
    )
    capitals: Counter[str] = Counter()  # how many more times a word has a capital than has none
    for token, count in inside.items():
        capitals[without_yo(token.lower())] += count if token[0].isupper() else -count
    for word, shares in attested.items():
        known = evidence[word]
        is_usual = known.verse >= 4 or (known.verse + known.prose >= 8 and capitals[word] < 0)
        if known.listed or is_usual or (known.verse and parses(word)[0].is_known):
            for reading, share in normalized(shares).items():
                if share and reading.stress >= 0:
                    yield Entry(reading, round(share * known.verse), capitals[word] > 0)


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
