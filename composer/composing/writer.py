"""Writes the poems of one request: plans, searches, chooses, and goes on part by part."""

import time
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from composer.composing import critic, layout
from composer.composing.brief import read_brief
from composer.composing.models import Models
from composer.composing.network import Reader
from composer.composing.palette import Palette
from composer.composing.plan import NO_RHYME, Plan, make_plan
from composer.composing.poem import Poem, finish
from composer.composing.request import Request
from composer.composing.search import Draft, Lines, Passage, search
from composer.composing.tuning import DEFAULT_DEADLINE, EFFORTS, Tuning
from composer.errors import RequestError

MAX_ATTEMPTS = 8  # searches that may end in nothing before a request is called impossible
CONTEXT_LINES = 4
REQUIRED_IN_A_PART = 3  # while there are more parts to come
SEARCH_SHARE = 0.75  # of the time left; the critic needs the rest


class Candidate(NamedTuple):
    has_required: tuple[bool, ...]  # the most important keyword first
    score: float
    plan: Plan
    lines: Lines  # by their number in the poem


def _merit(candidate: Candidate) -> tuple[tuple[bool, ...], float]:
    return candidate.has_required, candidate.score


class Writer:
    def __init__(self, models: Models, request: Request, tuning: Tuning, seed: int) -> None:
        self.started = time.monotonic()
        self.models, self.request, self.tuning, self.seed = models, request, tuning, seed
        self.poet = models.poets[request.poet]
        self.effort = EFFORTS[request.effort]
        self.brief = read_brief(request)
        self.rng = Random(f"{seed} {self.brief.topic.tokens} {request.poet}")
        self.keywords = self.brief.topic.keywords
        self.plan = self._draw_plan()
        self.required = self.brief.required(tuning.required_keywords, self.plan.fits)
        given = [token for line in self.plan.lines if line.given for token in line.given.tokens]
        self.palette = Palette(models, self.poet, self.brief.topic, given, tuning)
        self.used_rhymes: set[int] = set()
        self.palette.forbid(self.brief.avoided)

    def write(self) -> Poem:
        """One more poem, which avoids the words and rhymes of those before it."""
        plan, palette = self.plan, self.palette
        lines = {n: palette.ids(one.given.tokens) for n, one in enumerate(plan.lines) if one.given}
        seconds = self.request.deadline or DEFAULT_DEADLINE * len(plan.stanza_starts)
        for index, part in enumerate(plan.parts):
            if not lines.keys() >= set(part):
                deadline = self.started + seconds * (index + 1) / len(plan.parts)
                best = max(self.candidates(plan, part, lines, deadline), key=_merit)
                plan, lines = best.plan, lines | best.lines
            palette.discourage([token for number in part for token in lines[number]])
        self.used_rhymes.update(map(_last_word, lines.values()))
        used = palette.keywords_in(lines.values())
        for number in set(range(self.brief.included)) - used:
            word = self.keywords[number].text
            raise RequestError(f"include: found no place for «{word}» in this {plan.meter} poem")
        tokens = [list(map(palette.token, lines[number])) for number in range(len(lines))]
        poem = finish(tokens, plan, self.poet, self.request.topic, self.keywords, used, self.seed)
        self.plan, self.started = self._draw_plan(), time.monotonic()
        return poem

    def candidates(self, plan: Plan, part: range, lines: Lines, deadline: float) -> list[Candidate]:
        """Search as often as the effort says, and again while a required keyword is missing."""
        urgency = np.full(len(self.keywords), self.tuning.other_urgency, np.float32)
        used = self.palette.keywords_in(lines.values())
        required = [number for number in self.required if number not in used]
        required = required if part == plan.parts[-1] else required[:REQUIRED_IN_A_PART]
        urgency[required], urgency[list(used)] = self.tuning.required_urgency, 0
        found: list[Candidate] = []
        tried_rhymes = set(self.used_rhymes)
        longest = 0.0
        for attempt in range(self.effort.searches + MAX_ATTEMPTS):
            started = time.monotonic()
            width = self.effort.width * (1 if attempt <= self.effort.searches else 3)
            window = _window(plan, part, lines)
            passage = Passage(
                plan.meter,
                [plan.lines[number] for number in window],
                {index: lines[number] for index, number in enumerate(window) if number in lines},
                urgency,
                tried_rhymes,
            )
            new = [
                Candidate(has, score, plan, dict(zip(window, draft.lines, strict=True)))
                for has, score, draft in self._search(passage, required, width, deadline)
            ]
            found += new
            longest = max(longest, time.monotonic() - started)
            has = max(found, key=_merit).has_required if found else [False] * len(required)
            missing = [number for number, is_in in zip(required, has, strict=True) if not is_in]
            if found and all(number >= self.brief.included for number in missing):
                is_late = time.monotonic() + 1.5 * longest > deadline
                if is_late or attempt + (not missing) >= self.effort.searches:
                    break
            urgency[missing] *= self.tuning.insistence
            tried_rhymes.update(_last_word(one.lines[number]) for one in new[:1] for number in part)
            plan = self._draw_plan() if len(plan.parts) == 1 else plan
        if not found:
            raise RequestError(_obstacle(plan, part))
        return found

    def _draw_plan(self) -> Plan:
        return make_plan(self.request, self.poet, self.keywords, self.tuning, self.rng)

    def _search(
        self, passage: Passage, required: list[int], width: int, deadline: float
    ) -> Iterator[tuple[tuple[bool, ...], float, Draft]]:
        """One search's best drafts, each after the required keywords that it has and its score."""
        tuning, palette = self.tuning, self.palette
        noise = tuning.search.noise if self.keywords else tuning.open_topic_noise
        now = time.monotonic()
        drafts = search(
            self.models,
            self.poet,
            palette,
            passage,
            tuning=replace(tuning.search, noise=noise),
            guidance=tuning.guidance,
            effort=self.effort._replace(width=width),
            seed=self.rng.getrandbits(64),
            deadline=now + SEARCH_SHARE * (deadline - now),
        )

        def has_required(draft: Draft) -> tuple[bool, ...]:
            return tuple(bool(draft.covered >> number & 1) for number in required)

        judged = self.effort.judged if time.monotonic() < deadline else min(1, self.effort.judged)
        drafts = critic.varied(sorted(drafts, key=has_required, reverse=True), judged or width)
        voice = passage.voice(self.models, self.poet)
        reader = Reader(self.models.network, voice, palette.extra_vectors) if judged else None
        measured = critic.measure(reader, palette, self.keywords, drafts)
        for draft, measures in zip(drafts, measured, strict=True):
            yield has_required(draft), critic.score(measures, tuning.critic), draft


def _last_word(line: list[int]) -> int:
    return next(token for token in reversed(line) if token >= layout.FIRST_WORD)


def _window(plan: Plan, part: range, lines: Lines) -> list[int]:
    """The part, the lines just before it, and any kept lines further on that must rhyme with it."""
    rhymes = {plan.lines[number].rhyme for number in part} - {NO_RHYME}
    later = [
        number for number in lines if number >= part.stop and plan.lines[number].rhyme in rhymes
    ]
    before = range(max(0, part.start - CONTEXT_LINES), part.start)
    return [*before, *part, *sorted(later)][-layout.MAX_LINES :]


def _obstacle(plan: Plan, part: range) -> str:
    """The likeliest reason why no poem was found."""
    rhymes = {plan.lines[number].rhyme for number in part if not plan.lines[number].given}
    ends = [
        one.given.last_word.text
        for one in plan.lines
        if one.given and one.rhyme in rhymes - {NO_RHYME}
    ]
    if ends:
        return f"found no {plan.meter} line that rhymes with «{'» and «'.join(ends)}»"
    if letters := "".join(plan.lines[number].initial for number in part):
        return f"found no {plan.meter} lines for the acrostic's letters «{letters}»"
    return f"found no poem in {plan.meter} of {plan.feet} feet with this scheme and these endings"
