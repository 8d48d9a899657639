"""The user's own lines and words, checked and turned into the network's tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from composer.composing.features import token_of
from composer.composing.topic import Keyword, keyword
from composer.errors import RequestError
from composer.prosody.meter import METERS
from composer.prosody.rhythm import Line, cheapest_meter, read_line, words_of
from composer.russian import morphology
from composer.russian.decency import is_indecent
from composer.russian.reading import Reading
from composer.russian.tagging import has_own_capital, tag
from composer.russian.text import FOREIGN, clean, count_syllables, is_word, tokenize

INCLUDED_WEIGHT = 100.0


class GivenLine(NamedTuple):
    text: str
    tokens: tuple[str, ...]
    readings: tuple[Reading, ...]
    feet: int
    ending: int

    @property
    def last_word(self) -> Reading:
        return [reading for reading in self.readings if reading.syllables][-1]


def read_given(lines: dict[int, str], meter: str | None) -> tuple[str | None, dict[int, GivenLine]]:
    """The lines, read in `meter` or in the one that suits them best, and that meter."""
    tokens = {number: _tokens(number, text) for number, text in lines.items()}
    words = {number: words_of(line) for number, line in tokens.items()}
    found = cheapest_meter(list(words.values()), [meter] if meter else METERS)
    given = {}
    for number, text in lines.items():
        line = read_line(words[number], found or "")
        if line.breaks:
            broken = tokens[number][line.breaks[0]]
            wanted = f"the meter ({found})" if meter or len(lines) > 1 else "every meter"
            raise RequestError(f"line {number + 1} breaks {wanted} at «{broken}»")
        given[number] = _given_line(text, tokens[number], line)
    return found or meter, given


def included_keywords(words: Sequence[str]) -> list[Keyword]:
    keywords = []
    for word in _russian_words("include", words):
        [parse] = tag([word])
        assert parse is not None
        if is_indecent(word, morphology.lemma(parse)):
            raise RequestError(f"include: «{word}» is obscene or insulting, and is never written")
        keywords.append(keyword(word, parse, word[0].isupper(), INCLUDED_WEIGHT))
    return keywords


def avoided_spellings(words: Sequence[str]) -> set[str]:
    """Every form of each word, under each of its analyses."""
    return {
        form.word
        for word in _russian_words("avoid", words)
        for parse in morphology.parses(word)
        for form in parse.lexeme
    }


def _russian_words(option: str, words: Sequence[str]) -> list[str]:
    cleaned = [clean(word).strip() for word in words]
    for word in cleaned:
        if not is_word(word):
            raise RequestError(f"{option}: {word!r} is not one word in Russian letters")
    return list(dict.fromkeys(cleaned))


def _tokens(number: int, text: str) -> list[str]:
    tokens = tokenize(text)
    if FOREIGN in tokens or not count_syllables("".join(tokens).lower()):
        raise RequestError(f"line {number + 1} must be Russian words, with any numbers spelled out")
    for token, parse in zip(tokens, tag(tokens), strict=True):
        if parse and is_indecent(token, morphology.lemma(parse)):
            raise RequestError(f"line {number + 1} has an obscene or insulting word")
    return tokens


def _given_line(text: str, tokens: list[str], line: Line) -> GivenLine:
    stressed = [
        token_of(reading, has_own_capital(tokens, index)) if reading else tokens[index]
        for index, reading in enumerate(line.readings)
    ]
    readings = tuple(filter(None, line.readings))
    return GivenLine(
        " ".join(clean(text).split()), tuple(stressed), readings, line.feet, line.ending
    )
