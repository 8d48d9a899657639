"""Measures finished drafts, reading the best of them forward as a reader will."""

from collections.abc import Sequence

from composer.composing import layout
from composer.composing.network import Reader
from composer.composing.palette import Palette
from composer.composing.search import Draft
from composer.composing.topic import Keyword
from composer.composing.tuning import Measures

INTACT, CONNECTED, VERSE = map(layout.VERDICTS.index, ("intact", "connected", "verse"))


def varied(drafts: Sequence[Draft], count: int) -> list[Draft]:
    """The best drafts, passing over those that differ from a better one only in their marks."""
    distinct: dict[tuple[int, ...], Draft] = {}
    for draft in drafts:
        words = tuple(token for line in draft.lines for token in line if token >= layout.FIRST_WORD)
        distinct.setdefault(words, draft)
    return list(distinct.values())[:count]


def measure(
    reader: Reader | None, palette: Palette, keywords: Sequence[Keyword], drafts: Sequence[Draft]
) -> list[Measures]:
    """Without a reader, only what the search itself has found out."""
    weight = sum(keyword.weight for keyword in keywords) or 1
    known = [
        Measures(
            search=draft.score,
            promise=float(draft.verdicts[VERSE]),
            keywords=sum(keywords[n].weight for n in palette.keywords_in(draft.lines)) / weight,
            syllables=sum(int(palette.syllables[line].sum()) for line in draft.lines),
        )
        for draft in drafts
    ]
    if reader is None or not drafts:
        return known
    passages = [layout.reading_rows(one.lines, palette.topic, palette.syllables) for one in drafts]
    return [
        measures._replace(
            forward=judgement.poem,
            topic=judgement.topic,
            intact=float(judgement.verdicts[INTACT]),
            connected=float(judgement.verdicts[CONNECTED]),
        )
        for measures, judgement in zip(known, reader.judge(passages), strict=True)
    ]


def score(measures: Measures, weights: Measures) -> float:
    return sum(value * weight for value, weight in zip(measures, weights, strict=True))
