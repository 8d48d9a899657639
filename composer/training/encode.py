"""Turns stressed texts into a Dataset."""

from collections.abc import Iterator, Sequence

import numpy as np

from composer.composing import layout
from composer.composing.features import Tables, Word
from composer.russian.text import without_yo
from composer.russian.vectors import unit_vectors
from composer.training.dataset import Dataset, Kind, Role
from composer.training.vocabulary import Text, Vocabulary

_ROLES = {
    **dict.fromkeys(("VERB", "INFN", "ADJS", "PRTS"), Role.VERB),
    **dict.fromkeys(("ADJF", "PRTF", "NUMR"), Role.ADJECTIVE),
    "NOUN": Role.NOUN,
    "ADVB": Role.ADVERB,
}


def encode(texts: Sequence[Text], vocabulary: Vocabulary, tables: Tables) -> Dataset:
    words = vocabulary.words
    ids = {word.token: index for index, word in enumerate(words)}
    features = tables.features(words)
    vector_rows, word_vector = np.unique(features.vector_rows, return_inverse=True)
    by_spelling = {without_yo(word.reading.text): ids[word.token] for word in reversed(words)}
    no_verdicts = (np.nan,) * len(layout.VERDICTS)
    return Dataset(
        word_rows=features.rows,
        word_bits=features.bits,
        word_vector=word_vector,
        prior=vocabulary.prior,
        popularity=vocabulary.popularity,
        syllables=np.array([word.reading.syllables for word in words], np.int8),
        stress=np.array([word.reading.stress for word in words], np.int8),
        role=np.array(list(map(_role, words)), np.int8),
        lemma=np.unique([word.lemma or word.token for word in words], return_inverse=True)[1],
        dictionary_form=np.array([by_spelling.get(word.lemma, ids[word.token]) for word in words]),
        vectors=unit_vectors(vector_rows).astype(np.float16),
        tokens=np.fromiter((ids[token] for text in texts for token in _tokens(text)), np.int32),
        length=np.array([sum(len(line) + 1 for line in t.lines) + len(t.topic) for t in texts]),
        topic_length=np.array([len(text.topic) for text in texts], np.int8),
        kind=np.array([text.kind for text in texts], np.int8),
        author=np.array([tables.authors.get(text.author, 0) for text in texts], np.int8),
        rhythm=np.array([layout.RHYTHMS.index(text.rhythm) for text in texts], np.int8),
        heldout=np.array([text.heldout for text in texts]),
        verdicts=np.array([t.verdicts if t.kind == Kind.RATED else no_verdicts for t in texts]),
        table_rows=np.array(tables.row_counts),
    )


def _tokens(text: Text) -> Iterator[str]:
    yield from text.topic
    for line in text.lines:
        yield from line
        yield layout.SPECIAL_TOKENS[layout.LINE]


def _role(word: Word) -> Role:
    if word.reading.text == "не":
        return Role.NEGATION
    if word.part == "PREP":
        return Role.PREPOSITION
    if word.reading.text in ("я", "мы", "ты"):
        return Role.PRONOUN
    if not word.is_content:
        return Role.OTHER
    if word.part == "NOUN" and "nomn" in word.grammemes:
        return Role.SUBJECT
    return _ROLES.get(word.part, Role.OTHER)
