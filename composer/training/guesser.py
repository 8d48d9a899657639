"""Trains the stress guesser, and measures it on lemmas that it has not seen."""

from array import array
from collections import defaultdict
from random import Random
from zlib import crc32

import numpy as np

from composer.russian.guesser import TABLE_SIZE, WEIGHT_UNIT, candidates, features, guess, parts_of
from composer.russian.morphology import is_name, lemma, parses
from composer.russian.reading import Reading
from composer.russian.text import without_yo

FORMS_PER_LEMMA = 8  # so that the long paradigms of verbs do not drown names and loanwords
HELD_OUT_ONE_IN = 25
EPOCHS, BATCH, LEARNING_RATE, DROPOUT = 10, 256, 0.12, 0.3


def train_guesser(attested: list[Reading], extra: list[Reading]) -> tuple[bytes, dict[str, float]]:
    """The weights, and their accuracy on the attested polysyllables of the held-out lemmas."""
    by_lemma, names, random = defaultdict(list), set(), Random(0)
    for reading in attested + extra:
        simple = reading.syllables > 1 and len(parts_of(reading.text)) == 1
        if simple and reading in candidates(without_yo(reading.text)):
            parse = parses(reading.text)[0]
            by_lemma[lemma(parse)].append(reading)
            if not parse.is_known or is_name(parse):
                names.add(reading)
    taught: list[Reading] = []
    held_out: list[Reading] = []
    testable = set(attested)
    for key, forms in by_lemma.items():
        if crc32(key.encode()) % HELD_OUT_ONE_IN:
            taught += random.sample(forms, min(len(forms), FORMS_PER_LEMMA))
        else:
            held_out += filter(testable.__contains__, forms)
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
