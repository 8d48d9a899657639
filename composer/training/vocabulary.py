"""Counts the words of the training text, and picks those that the search may use unasked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from composer.composing.features import Tables, Word, describe
from composer.composing.layout import FIRST_WORD, MAX_AUTHORS, SPECIAL_TOKENS
from composer.composing.topic import MIN_READING_SHARE
from composer.russian import morphology
from composer.russian.accents import accents
from composer.russian.decency import is_indecent
from composer.russian.text import ACUTE, SENTENCE_ENDS, VOWELLESS_WORDS
from composer.training.dataset import Kind

LEXICON_WORDS = 46_000
FORM_ROWS, LEMMA_ROWS = 12_000, 17_000
KIND_WEIGHTS = {
    Kind.VERSE: 1.0,
    Kind.PROSE: 0.15,
    Kind.MODERN: 0.5,
    Kind.TAUGHT: 4.0,
    Kind.RATED: 0,
}
COMMON_NAMES = frozenset({"русь", "россия", "бог"})  # any other name must come from the topic

_BEFORE_A_CAPITAL = frozenset({*SENTENCE_ENDS, ":", "—"})
_ONE_LETTER_WORDS = frozenset("аиоуявксжб")


class Text(NamedTuple):
    """A document whose words are stressed."""

    kind: Kind
    author: str
    rhythm: str
    lines: list[list[str]]
    heldout: bool = False
    topic: Sequence[str] = ()
    verdicts: tuple[float, ...] = ()


def settle_capitals(texts: Sequence[Text]) -> None:
    """Keep capitals on names alone. A word that opens a line is as it mostly is inside one."""
    inside = Counter(token for text in texts for token in _inner_tokens(text.lines))
    settled: dict[tuple[str, bool], str] = {}
    for line in (line for text in texts for line in text.lines):
        for index, token in enumerate(line):
            if token[0].isupper():
                key = token, index == 0 or line[index - 1] in _BEFORE_A_CAPITAL
                if key not in settled:
                    settled[key] = token if _is_name(*key, inside) else token.lower()
                line[index] = settled[key]


def _inner_tokens(lines: Iterable[list[str]]) -> Iterator[str]:
    for line in lines:
        for before, token in zip(line, line[1:], strict=False):
            if before not in _BEFORE_A_CAPITAL:
                yield token


def _is_name(token: str, opens: bool, inside: Counter[str]) -> bool:
    capital, small = inside[token], inside[token.lower()]
    if capital + small:
        return capital > small * (1 if opens else 0.1)
    return morphology.is_name(morphology.parses(token.replace(ACUTE, ""))[0])


@dataclass
class Vocabulary:
    """Special tokens, then the lexicon, then all other words; each part commonest first."""

    words: list[Word]
    popularity: np.ndarray
    listed: int  # the size of the lexicon, special tokens included

    @classmethod
    def count(cls, texts: Sequence[Text]) -> "Vocabulary":
        popularity: Counter[str] = Counter()
        for kind, weight in KIND_WEIGHTS.items():
            lines = (line for text in texts if text.kind == kind for line in text.lines)
            for token, count in Counter(token for line in lines for token in line).items():
                popularity[token] += weight * count  # type: ignore[assignment]
        popularity.update(dict.fromkeys((token for text in texts for token in text.topic), 0))
        popularity[SPECIAL_TOKENS[2]] = sum(len(text.lines) for text in texts)
        listed = list(map(describe, SPECIAL_TOKENS))
        others: list[Word] = []
        for token, _ in popularity.most_common():
            if token not in SPECIAL_TOKENS:
                word = describe(token)
                fits = len(listed) < LEXICON_WORDS and _is_writable(word, popularity[token])
                (listed if fits else others).append(word)
        words = listed + others
        return cls(words, np.array([popularity[word.token] + 0.1 for word in words]), len(listed))

    @property
    def prior(self) -> np.ndarray:
        """A share of each word's log frequency, so that the network need not learn it all."""
        prior = np.zeros(len(self.words), np.float32)
        listed = self.popularity[: self.listed]
        prior[: self.listed] = 0.6 * np.log(np.maximum(1, listed / listed[-1]))
        return prior

    def tables(self, texts: Sequence[Text], voices: Iterable[str]) -> Tables:
        """Rows for the commonest forms, lemmas and authors. `voices` are sure of one."""
        by_use = [self.words[index] for index in np.argsort(-self.popularity, kind="stable")]
        homographs = [
            word.token
            for word in self.words[FIRST_WORD : self.listed]
            if len(accents().readings(word.reading.text)) > 1
        ]
        forms = [*SPECIAL_TOKENS, *homographs[: FORM_ROWS // 6], *(word.token for word in by_use)]
        lemmas: Counter[str] = Counter()
        for word, popularity in zip(self.words, self.popularity, strict=True):
            lemmas[word.lemma] += popularity
        authors: Counter[str] = Counter()
        for text in texts:
            authors[text.author] += len(text.lines)
        return Tables.of(
            forms=["?other", *dict.fromkeys(forms)][:FORM_ROWS],
            lemmas=["?other", *dict(lemmas.most_common(LEMMA_ROWS))],
            grammemes=sorted(frozenset().union(*(word.grammemes for word in self.words))),
            authors=["other", *dict.fromkeys([*voices, *dict(authors.most_common())])][
                :MAX_AUTHORS
            ],
        )


def _is_writable(word: Word, popularity: float) -> bool:
    text = word.reading.text
    if word.is_name and word.lemma not in COMMON_NAMES:
        return False
    if word.reading.syllables == 0 or len(text) == 1:
        return text in VOWELLESS_WORDS or text in _ONE_LETTER_WORDS
    if is_indecent(text) or accents().shares(text).get(word.reading, 0) < MIN_READING_SHARE:
        return False
    if word.grammemes >= {"Abbr"} and word.grammemes >= {"Fixd"} and len(text) < 4:
        return popularity > 300
    return bool(morphology.analyzer().word_is_known(text)) or popularity > 40
