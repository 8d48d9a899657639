"""Scores finished drafts by reading them forward, as a reader will."""

from collections.abc import Sequence

import numpy as np

from composer.composing import layout
from composer.composing.network import Reader
from composer.composing.palette import Palette
from composer.composing.search import Draft
from composer.composing.tuning import CriticWeights


def varied(drafts: Sequence[Draft], count: int) -> list[Draft]:
    """The best drafts, passing over those that differ from a better one only in their marks."""
    distinct: dict[tuple[int, ...], Draft] = {}
    for draft in drafts:
        words = tuple(token for line in draft.lines for token in line if token >= layout.FIRST_WORD)
        distinct.setdefault(words, draft)
    return list(distinct.values())[:count]


def measure(reader: Reader, palette: Palette, drafts: Sequence[Draft]) -> np.ndarray:
    """A row for each draft, with a column for each number of CriticWeights."""
    passages = [layout.reading_rows(one.lines, palette.topic, palette.syllables) for one in drafts]
    return np.array(
        [
            (
                draft.score,
                judgement.poem.sum(),
                judgement.poem.min(),
                judgement.topic,
                *judgement.verdicts,
                *draft.verdicts,
                sum(palette.syllables[line].sum() for line in draft.lines),
            )
            for draft, judgement in zip(drafts, reader.judge(passages), strict=True)
        ]
    )


def scores(measures: np.ndarray, weights: CriticWeights) -> list[float]:
    return list((measures @ np.hstack(list(vars(weights).values()))).tolist())
