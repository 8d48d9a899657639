"""Writes the poems of one request: plans, searches, chooses, and goes on part by part."""

import time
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
from composer.composing.search import Lines, Passage, search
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
    measures: np.ndarray


def _merit(candidate: Candidate) -> tuple[tuple[bool, ...], float]:
    return candidate.has_required, candidate.score


class Writer:
    def __init__(self, models: Models, request: Request, tuning: Tuning, seed: int) -> None:
        self.started = time.monotonic()
        self.models, self.request, self.tuning, self.seed = models, request, tuning, seed
        self.poet = models.poets[request.poet]
        self.effort = EFFORTS[request.effort]
        self.rng = Random(f"{seed} {ascii(request.topic)} {request.poet}")
        self.brief = read_brief(request)
        self.keywords = self.brief.topic.keywords
        self.plan = self._draw_plan()
        given = [token for line in self.plan.lines if line.given for token in line.given.tokens]
        self.palette = Palette(models, self.poet, self.brief.topic, given, tuning)
        self.palette.forbid(self.brief.avoided)

    def write(self) -> Poem:
        """One more poem, which avoids the rhymes of those before it."""
        plan, palette = self.plan, self.palette
        lines = {n: palette.ids(one.given.tokens) for n, one in enumerate(plan.lines) if one.given}
        seconds = self.request.deadline or DEFAULT_DEADLINE * len(plan.stanza_starts)
        bonuses = palette.choices["bonus"].copy()
        for index, part in enumerate(plan.parts):
            if not lines.keys() >= set(part):
                deadline = self.started + seconds * (index + 1) / len(plan.parts)
                best = max(self.candidates(plan, part, lines, deadline), key=_merit)
                plan, lines = best.plan, lines | best.lines
            palette.discourage([token for number in part for token in lines[number]])
        palette.choices["bonus"] = bonuses
        palette.discourage(list(map(_last_word, lines.values())))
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
        found: list[Candidate] = []
        insistence, longest = 1.0, 0.0
        for attempt in range(self.effort.searches + MAX_ATTEMPTS):
            started = time.monotonic()
            found += self._search(plan, part, lines, attempt, insistence, deadline)
            longest = max(longest, time.monotonic() - started)
            has = max(map(_merit, found))[0] if found else ()
            if found and all(has[: self.brief.included]):
                out_of_time = time.monotonic() + 1.5 * longest > deadline
                if out_of_time or attempt + all(has) >= self.effort.searches:
                    break
            insistence = insistence * self.tuning.insistence if not all(has) else 1.0
            if len(plan.parts) == 1:
                plan = self._draw_plan()
        if not found:
            raise RequestError(_obstacle(plan, part))
        return found

    def _draw_plan(self) -> Plan:
        return make_plan(self.request, self.poet, self.keywords, self.tuning, self.rng)

    def _search(
        self,
        plan: Plan,
        part: range,
        lines: Lines,
        attempt: int,
        insistence: float,
        deadline: float,
    ) -> list[Candidate]:
        tuning, palette = self.tuning, self.palette
        window = _window(plan, part, lines)
        given = {index: lines[number] for index, number in enumerate(window) if number in lines}
        passage = Passage(plan.meter, [plan.lines[number] for number in window], given)
        used = palette.keywords_in(lines.values())
        required = self.brief.required(tuning.required_keywords)
        pressing = [n for n in required if n not in used and plan.fits(self.keywords[n])]
        urgency = np.full(len(self.keywords), tuning.other_urgency, np.float32)
        urgency[list(used)] = 0
        if part != plan.parts[-1]:
            pressing = pressing[:REQUIRED_IN_A_PART]
        urgency[pressing] = tuning.required_urgency * insistence
        in_couplets = tuning.in_couplets == (attempt % 2 == 0)
        noise = tuning.search.noise if self.keywords else tuning.open_topic_noise
        now = time.monotonic()
        drafts = search(
            self.models,
            self.poet,
            palette,
            passage,
            order=layout.couplet_order(len(window)) if in_couplets else range(len(window)),
            urgency=urgency,
            tuning=replace(tuning.search, noise=noise),
            guidance=tuning.guidance,
            width=self.effort.width * (1 if attempt <= self.effort.searches else 3),
            seed=self.rng.getrandbits(64),
            deadline=now + SEARCH_SHARE * (deadline - now),
        )

        def has_required(covered: int) -> tuple[bool, ...]:
            return tuple(n not in pressing or bool(covered >> n & 1) for n in required)

        drafts.sort(key=lambda draft: has_required(draft.covered), reverse=True)
        drafts = critic.varied(drafts, self.effort.judged if time.monotonic() < deadline else 1)
        if not drafts:
            return []
        reader = Reader(
            self.models.network, passage.voice(self.models, self.poet), palette.extra_vectors
        )
        measures = critic.measure(reader, palette, drafts)
        scores = critic.scores(measures, tuning.critic)
        return [
            Candidate(
                has_required(one.covered),
                score,
                plan,
                dict(zip(window, one.lines, strict=True)),
                row,
            )
            for one, score, row in zip(drafts, scores, measures, strict=True)
        ]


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
