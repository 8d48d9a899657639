"""Gathers all training text: the corpus, the teaching examples and the rated poems."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

from composer.composing.features import stable_hash, token_of
from composer.composing.topic import understand
from composer.prosody.rhythm import best_meter
from composer.russian.accents import accents
from composer.russian.reading import Reading
from composer.russian.text import tokenize
from composer.training.corpus import CLASSIC_PROSE, MODERN_PROSE
from composer.training.dataset import Kind
from composer.training.shipped_poets import SHIPPED_POETS
from composer.training.teaching import Example
from composer.training.vocabulary import Text

HELDOUT_ONE_IN = 40
RATED_HELDOUT_ONE_IN = 10
_PROSE_KINDS = {CLASSIC_PROSE: Kind.PROSE, MODERN_PROSE: Kind.MODERN}


def corpus_texts(documents: Iterable[tuple[str, list[list[str]], bool, str]]) -> list[Text]:
    """`documents` come from readings.read_corpus."""
    return [
        Text(_PROSE_KINDS.get(author, Kind.VERSE), author, rhythm, lines, heldout)
        for author, lines, heldout, rhythm in documents
    ]


def taught_text(example: Example) -> Text:
    lines = list(map(tokenize, example.lines))
    rhythm = best_meter(lines)
    stressed = [
        [_stressed(token, reading) for token, reading in zip(tokens, line.readings, strict=True)]
        for tokens, line in zip(lines, rhythm.lines, strict=True)
    ]
    return Text(
        Kind.TAUGHT,
        SHIPPED_POETS[example.poet].author,
        rhythm.meter or "free",
        stressed,
        heldout=stable_hash(example.topic) % HELDOUT_ONE_IN == 0,
        topic=understand(example.topic).tokens,
    )


def rated_texts(path: Path) -> list[Text]:
    """JSON Lines of `poet`, `topic`, `poem`, and `marks`: verse, topic, grammatical."""
    texts = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        text = taught_text(Example(row["poet"], row["topic"], row["poem"].split("\n")))
        verse, topic, grammatical = row["marks"]
        verdicts = (math.nan, math.nan, grammatical, (verse - 1) / 4, (topic - 1) / 4)
        heldout = stable_hash(row["topic"]) % RATED_HELDOUT_ONE_IN == 0
        texts.append(text._replace(kind=Kind.RATED, verdicts=verdicts, heldout=heldout))
    return texts


def _stressed(token: str, reading: Reading | None) -> str:
    """These poems always write ё, so a word typed without one has none."""
    if reading is None:
        return token
    as_typed = reading._replace(text=token.lower())
    return token_of(
        as_typed if as_typed in accents().readings(token) else reading, token[0].isupper()
    )
