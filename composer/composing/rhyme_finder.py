"""Finds rhymes for a word. NumPy, pymorphy and KenLM load only for the filters that need them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from composer.composing.poets import Poets
from composer.errors import RequestError
from composer.prosody.likeness import distance, richness
from composer.prosody.meter import Weight, shape_of
from composer.prosody.page import printed_lines
from composer.prosody.rhyme import rhyme_key, root_key
from composer.prosody.rhyme_index import Entry, near_words
from composer.russian.accents import accents
from composer.russian.decency import is_indecent
from composer.russian.reading import Reading
from composer.russian.text import is_word, tokenize

if TYPE_CHECKING:
    import numpy as np

PARTS_OF_SPEECH = {
    "noun": {"NOUN"},
    "adjective": {"ADJF", "ADJS", "COMP"},
    "verb": {"VERB", "INFN", "GRND"},
    "participle": {"PRTF", "PRTS"},
    "adverb": {"ADVB", "PRED"},
    "pronoun": {"NPRO", "Apro"},
    "numeral": {"NUMR", "Anum"},
}
DEFAULT_LIMIT, LARGEST_LIMIT = 30, 1000
LONGEST_WORD, LONGEST_TOPIC = 100, 1000  # characters

# A word's rank is the log of its uses in verse, plus these for each unit of...
RICHNESS, DISTANCE, RELEVANCE = 1.5, -5.0, 20.0
LEAST_RELEVANCE = 0.2  # the cosine between a word and the nearest word of the topic
MEANING_FORMS = 10
LIKELY_PARSE = 0.2

Filter = Callable[[Entry], bool]


@dataclass(frozen=True)
class RhymingWord:
    word: str
    stressed: str
    syllables: int
    richness: int  # sounds before the stress that it shares with the word asked about


@dataclass(frozen=True)
class ReadingRhymes:
    """The rhymes of one way to say the word, best first."""

    stressed: str
    exact: list[RhymingWord]
    near: list[RhymingWord]


@dataclass(frozen=True)
class Rhymes:
    word: str
    guessed: bool  # the stress is neither the dictionary's nor the user's
    readings: list[ReadingRhymes]  # commonest first

    def to_json(self) -> dict[str, Any]:
        """Plain dicts and lists."""
        return asdict(self)


def rhymes(
    word: str,
    *,
    syllables: int | None = None,
    part_of_speech: str | None = None,
    poet: str | None = None,
    topic: str | None = None,
    limit: int = DEFAULT_LIMIT,
    models: Path | None = None,
) -> Rhymes:
    """Up to `limit` exact and near rhymes for each reading; U+0301 or ё in `word` picks one."""
    if not 1 <= limit <= LARGEST_LIMIT:
        raise RequestError(f"limit must be from 1 to {LARGEST_LIMIT}, not {limit}")
    text, readings, guessed = _read(word)
    filters = _filters(syllables, part_of_speech, poet, models)
    found = []
    for reading in readings:
        key = rhyme_key(reading)
        exact: list[Entry] = []
        near: list[Entry] = []
        for entry in _ranked(reading, topic):
            (exact if rhyme_key(entry.reading) == key else near).append(entry)
        lists = (_best(entries, reading, filters, limit) for entries in (exact, near))
        found.append(ReadingRhymes(reading.marked, *lists))
    return Rhymes(text, guessed, found)


def _read(word: str) -> tuple[str, tuple[Reading, ...], bool]:
    """The clean word, its readings, and whether they are a guess."""
    if len(word) > LONGEST_WORD:
        raise RequestError(f"the word has {len(word)} characters; the limit is {LONGEST_WORD}")
    spans = [span for line in printed_lines(word) for span in line.spans]
    if len(spans) != 1 or not spans[0].word.vowels:
        raise RequestError(f"give one word in Russian letters, with a vowel, not {word!r}")
    typed = spans[0].word
    text = typed.token.lower()
    readings = accents().readings(text)
    if typed.stress is None:
        is_plain = len(typed.vowels) == 1 or "ё" in text
        return text, readings, not (is_plain or accents().knows(text))
    agreeing = tuple(one for one in readings if one.stress == typed.stress)
    return text, agreeing or (Reading(text, typed.stress),), False


def _filters(
    syllables: int | None, part_of_speech: str | None, poet: str | None, models: Path | None
) -> list[Filter]:
    """Cheapest first."""
    filters: list[Filter] = []
    if syllables is not None:
        if syllables < 1:
            raise RequestError(f"syllables must be at least 1, not {syllables}")
        filters.append(lambda entry: entry.reading.syllables == syllables)
    if poet is not None:
        his_words = Poets(models)[poet].ngrams
        filters.append(lambda entry: entry.reading.text in his_words)
    # The index is built once, while corrections apply at once.
    filters.append(lambda entry: entry.reading in accents().readings(entry.reading.text))
    if part_of_speech is not None:
        if part_of_speech not in PARTS_OF_SPEECH:
            known = ", ".join(PARTS_OF_SPEECH)
            raise RequestError(f"unknown part of speech {part_of_speech[:50]!r}; they are: {known}")
        filters.append(lambda entry: _may_be(entry.reading.text, PARTS_OF_SPEECH[part_of_speech]))
    return filters


def _may_be(word: str, grammemes: set[str]) -> bool:
    from composer.russian.morphology import parses

    found = parses(word)
    share = sum(parse.score for parse in found if parse.tag.grammemes & grammemes)
    return bool(share >= LIKELY_PARSE * sum(parse.score for parse in found))


def _ranked(reading: Reading, topic: str | None) -> list[Entry]:
    entries = near_words(reading, accents())
    relevance = [0.0] * len(entries) if topic is None else _relevance(entries, topic)
    scores = {
        entry: math.log1p(entry.uses)
        + RICHNESS * richness(reading, entry.reading)
        + DISTANCE * distance(reading, entry.reading)
        + RELEVANCE * closeness
        for entry, closeness in zip(entries, relevance, strict=True)
        if topic is None or closeness >= LEAST_RELEVANCE
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _relevance(entries: list[Entry], topic: str) -> list[float]:
    if len(topic) > LONGEST_TOPIC:
        raise RequestError(f"the topic has {len(topic)} characters; the limit is {LONGEST_TOPIC}")

    topic_words = filter(is_word, tokenize(topic))
    wanted = [meaning for word in topic_words if (meaning := _meaning(word)).any()]
    if not wanted:
        raise RequestError("the topic has no Russian word whose meaning is known")
    return [max(map(float, map(_meaning(entry.reading.text).dot, wanted))) for entry in entries]


def _meaning(word: str) -> "np.ndarray":
    """The unit mean of the vectors of a word's first forms, which evens out their grammar."""
    from composer.russian.morphology import inflections, is_content, parses
    from composer.russian.vectors import unit_vectors, vector_row

    parse = parses(word)[0]
    forms = inflections(parse.normalized)[:MEANING_FORMS] if is_content(parse) else []
    total = unit_vectors([vector_row(), *map(vector_row, forms)]).sum(axis=0)
    return total / (math.sqrt(total.dot(total)) or 1)


def _best(
    entries: Iterable[Entry], reading: Reading, filters: list[Filter], limit: int
) -> list[RhymingWord]:
    root = root_key(reading)
    passing = (
        entry
        for entry in entries
        if all(passes(entry) for passes in filters)
        and root_key(entry.reading) != root
        and shape_of(entry.reading).weight != Weight.CLITIC
        and not is_indecent(entry.reading.text)
    )
    return [_offer(entry, reading) for entry in islice(passing, limit)]


def _offer(entry: Entry, reading: Reading) -> RhymingWord:
    found = entry.reading
    word, stressed = (
        one.capitalize() if entry.is_name else one for one in (found.text, found.marked)
    )
    return RhymingWord(word, stressed, found.syllables, richness(reading, found))
