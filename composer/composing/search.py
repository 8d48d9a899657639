"""Runs the Cython search and the network in turn, for one passage of up to eight lines."""

import math
import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from verse_ext.search import Search

from composer.composing import automaton, layout
from composer.composing.models import Models
from composer.composing.network import Reader
from composer.composing.palette import Palette
from composer.composing.plan import LinePlan
from composer.composing.poets import Poet
from composer.composing.tuning import Effort, SearchTuning

NARROWEST = 4

# The layout of `Line` in ext/beam.pxd.
LINE_PLAN = np.dtype(
    [(name, np.int32) for name in ("number", "start", "rhyme", "initial", "is_last", "is_given")]
)

Lines = dict[int, list[int]]  # token ids in reading order, by the line's number in the passage


class Draft(NamedTuple):
    """A finished passage."""

    lines: list[list[int]]
    covered: int  # a bit for each keyword
    score: float  # of the written lines; the given ones cost nothing
    verdicts: np.ndarray  # the critic's, from writing it


@dataclass(frozen=True)
class Passage:
    """What one search is to write."""

    meter: str
    lines: Sequence[LinePlan]
    given: Lines
    urgency: np.ndarray  # the cost of ending without each keyword
    tried_rhymes: Collection[int]  # words whose sound is to be avoided

    def voice(self, models: Models, poet: Poet) -> layout.Voice:
        rhythm = layout.RHYTHMS.index(self.meter)
        return layout.Voice(models.author_row(poet), rhythm, len(self.lines))


def search(
    models: Models,
    poet: Poet,
    palette: Palette,
    passage: Passage,
    tuning: SearchTuning,
    guidance: Sequence[float],
    effort: Effort,
    seed: int,
    deadline: float,
) -> list[Draft]:
    """Drafts, best first; none if every hypothesis met a dead end. The beam narrows to finish by
    `deadline`, which is on time.monotonic's clock."""
    order = layout.couplet_order(len(passage.lines))
    given = [line for line in order if line in passage.given]
    order = given + [line for line in order if line not in passage.given]
    plans = [passage.lines[line] for line in order]
    meter_tables, starts = automaton.join([plan.rhythms for plan in plans])
    last = len(order) - 1
    rows = [
        (line, start, plan.rhyme, ord(plan.initial or "\0"), line == last, bool(plan.given))
        for line, start, plan in zip(order, starts, plans, strict=True)
    ]
    prompt = layout.topic_rows(palette.topic)
    reader = Reader(models.network, passage.voice(models, poet), palette.extra_vectors)
    given_lines = [passage.given.get(line, []) for line in range(len(order))]
    reader.start(prompt + layout.poem_rows(given_lines, given, palette.syllables, layout.WRITING))
    beam = Search(
        palette.words,
        palette.choices_for(
            max(plan.rhyme_size if plan.rhyme >= 0 else 0 for plan in plans), passage.tried_rhymes
        ),
        np.array(rows, LINE_PLAN),
        meter_tables,
        passage.urgency,
        poet.known_verse(models.lexicon.known_verse),
        poet.ngrams.model,
        models.verse.model,
        asdict(tuning)
        | {"style": tuning.style * poet.style_weight, "margin": effort.margin}
        | ({} if poet.near_rhymes else {"near_rhyme": math.inf}),
        seed,
        len(prompt),
        [passage.given[line][::-1] for line in given],
    )
    # A line takes about as many steps as it has syllables, and two for its ends.
    steps = sum(plan.syllables + 2 for plan in plans[len(given) :])
    _run(beam, reader, np.array(guidance, np.float32), effort.width, steps, deadline)
    return [
        Draft(_split(tokens, order), covered, score, reader.verdicts[slot])
        for tokens, covered, score, slot in beam.finished()
    ]


def _run(
    beam: Search, reader: Reader, guidance: np.ndarray, width: int, steps: int, deadline: float
) -> None:
    narrowed = width
    while True:
        started = time.monotonic()
        rows, paths = beam.pending()
        if not len(rows):
            return
        log_probs, verdicts = reader.step(rows, paths)
        beam.advance(log_probs, verdicts @ guidance, narrowed)
        now, steps = time.monotonic(), max(1, steps - 1)
        if now + steps * (now - started) > deadline:
            narrowed = max(min(width, NARROWEST), narrowed // 2)
        else:
            narrowed = width if narrowed == width else min(width, narrowed + 2)


def _split(tokens: list[int], order: Sequence[int]) -> list[list[int]]:
    """From the order of writing to the order of reading."""
    written: list[list[int]] = []
    for token in tokens:
        if token == layout.LINE:
            written.append([])
        else:
            written[-1].insert(0, token)
    return [line for _, line in sorted(zip(order, written, strict=True))]
