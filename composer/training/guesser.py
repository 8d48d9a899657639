"""Trains the stress guesser, and measures it on lemmas that it has not seen."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from random import Random
from zlib import crc32

import numpy as np
from pymorphy3 import MorphAnalyzer

from composer.russian.guesser import TABLE_SIZE, WEIGHT_UNIT, candidates, features, guess
from composer.russian.reading import Reading
from composer.russian.text import without_yo

FORMS_PER_LEMMA = 6  # so that the long paradigms of verbs do not drown names and loanwords
HELD_OUT_ONE_IN = 25
EPOCHS, BATCH, LEARNING_RATE, DROPOUT = 6, 256, 0.12, 0.3


def train_guesser(readings: Iterable[Reading]) -> tuple[bytes, dict[str, float]]:
    """The weights, and their accuracy on the held-out polysyllables and on the names among them."""
    analyzer, random = MorphAnalyzer(), Random(0)
    by_lemma, names = defaultdict(list), set()
    for reading in readings:
        if reading.syllables > 1 and reading in candidates(without_yo(reading.text)):
            parse = analyzer.parse(reading.text)[0]
            by_lemma[without_yo(parse.normal_form)].append(reading)
            if not parse.is_known or parse.tag.grammemes & {"Name", "Surn", "Geox"}:
                names.add(reading)
    taught, held_out = [], []
    for lemma, forms in by_lemma.items():
        if crc32(lemma.encode()) % HELD_OUT_ONE_IN:
            taught += random.sample(forms, min(len(forms), FORMS_PER_LEMMA))
        else:
            held_out += forms
    weights = _fit(taught)
    table = array("b", weights)
    right = {one: next(iter(guess(without_yo(one.text), table))) == one for one in held_out}
    unusual = [right[one] for one in held_out if one in names]
    return weights, {
        "words": len(right),
        "accuracy": round(sum(right.values()) / max(1, len(right)), 4),
        "names_and_rare_words": len(unusual),
        "accuracy_on_them": round(sum(unusual) / max(1, len(unusual)), 4),
    }


def _fit(readings: list[Reading]) -> bytes:
    """A softmax over each word's candidates, by AdaGrad with dropout of features."""
    Random(0).shuffle(readings)
    batches = [_batch(readings[start : start + BATCH]) for start in range(0, len(readings), BATCH)]
    weights, squares = np.zeros(TABLE_SIZE), np.full(TABLE_SIZE, 0.1)
    random = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for places, word, truth in batches:
            kept = (random.random((BATCH, places.shape[1])) > DROPOUT)[word] / (1 - DROPOUT)
            odds = np.exp((weights[places] * kept).sum(axis=1))
            errors = odds / np.bincount(word, odds)[word] - truth
            touched, where = np.unique(places, return_inverse=True)
            gradient = np.bincount(where.ravel(), (errors[:, None] * kept).ravel())
            squares[touched] += gradient**2
            weights[touched] -= LEARNING_RATE * gradient / np.sqrt(squares[touched])
    return np.clip(np.round(weights / WEIGHT_UNIT), -127, 127).astype(np.int8).tobytes()


def _batch(readings: list[Reading]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each candidate: its features, the number of its word, and whether it is right."""
    rows = [
        (features(candidate), word, candidate == reading)
        for word, reading in enumerate(readings)
        for candidate in candidates(without_yo(reading.text))
    ]
    places, words, truths = zip(*rows, strict=True)
    return np.array(places, np.int32), np.array(words), np.array(truths)
