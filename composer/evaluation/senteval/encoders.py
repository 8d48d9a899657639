"""The encoders that `verse embeddings` compares. A new one is a row of ENCODERS."""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from composer.errors import VerseError
from composer.evaluation.senteval.engine import Batcher, Params, Prepare, Sentences
from composer.files import shipped_models
from composer.russian.text import is_word, tokenize
from composer.russian.vectors import navec, unit_vectors, vector_row

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Encoder(NamedTuple):
    batcher: Batcher
    prepare: Prepare | None = None


def _rows(sentence: list[str]) -> list[int]:
    return [vector_row(word.lower()) for word in tokenize(" ".join(sentence)) if is_word(word)]


def _weighted_mean(sentence: list[str], weight: Callable[[int], float]) -> np.ndarray:
    """Over the words that navec knows; zeros if there are none."""
    rows = [row for row in _rows(sentence) if row != navec().vocab.pad_id]
    weights = np.array([weight(row) for row in rows], np.float32)
    return np.asarray(weights @ unit_vectors(rows) / (weights.sum() or 1))


def navec_mean() -> Encoder:
    """The mean of the words' unit vectors."""
    navec()
    return Encoder(lambda params, batch: [_weighted_mean(s, lambda row: 1) for s in batch])


def navec_idf() -> Encoder:
    """The same, weighted by inverse document frequency among the task's own sentences."""

    def prepare(params: Params, samples: Sentences) -> None:
        counts = Counter(row for sentence in samples for row in set(_rows(sentence)))
        params.idf = {row: math.log(1 + len(samples) / count) for row, count in counts.items()}

    navec()
    return Encoder(
        lambda params, batch: [_weighted_mean(s, params.idf.get) for s in batch], prepare
    )


def topic_encoder() -> Encoder:
    """What the composer's network keeps of a topic: its keys and values, averaged over words."""
    from composer.composing import layout
    from composer.composing.features import describe
    from composer.composing.models import Models
    from composer.composing.network import Reader
    from composer.composing.topic import understand

    models = Models(shipped_models(), threads=1)
    lexicon, network = models.lexicon, models.network

    def encode(sentence: list[str]) -> np.ndarray:
        tokens = understand(" ".join(sentence)).tokens
        vectors = network.embed([describe(token) for token in (*tokens, ",")])
        ids = [lexicon.ids.get(token, len(lexicon.tokens) + n) for n, token in enumerate(tokens)]
        reader = Reader(network, layout.Voice(author=0, rhythm=0, line_count=4), vectors)
        reader.start(layout.topic_rows(ids))
        return np.asarray(reader.cache[min(1, len(ids)) : reader.slots].mean(axis=0))

    return Encoder(lambda params, batch: list(map(encode, batch)))


def minilm() -> Encoder:
    """A multilingual transformer, downloaded on first use."""
    try:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(MINILM, device="cpu")
    except ImportError as error:
        raise VerseError("it needs the package's `minilm` extra") from error
    except OSError as error:
        raise VerseError(f"cannot load {MINILM}: {error}") from error
    return Encoder(lambda params, batch: model.encode([" ".join(words) for words in batch]))


# Each loads its model before it returns, so that loading is not timed as encoding.
ENCODERS: dict[str, Callable[[], Encoder]] = {
    "navec-mean": navec_mean,
    "navec-idf": navec_idf,
    "network": topic_encoder,
    "minilm": minilm,
}
