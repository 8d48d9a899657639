"""Benchmarks of the library: latency, the share of each stage, and growth with the request."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from random import Random
from statistics import median
from typing import Any
from unittest.mock import patch

from composer.composing import critic, writer
from composer.composing.composer import Composer
from composer.composing.network import Network, Reader
from composer.composing.palette import Palette
from composer.contest.rules import MAX_TOPIC_LENGTH, POETS
from composer.evaluation.bench.samples import Figures, Job, Series, timed
from composer.russian.text import is_word

# A stage's time leaves out that of the stages which it calls.
STAGES: dict[str, list[tuple[object, str]]] = {
    "understand": [(writer, "read_brief")],
    "plan": [(writer, "make_plan")],
    "palette": [(Palette, "__init__")],
    "beam search": [(writer, "search")],
    "network inputs": [(Reader, "start"), (Reader, "step"), (Reader, "judge")],
    "network arithmetic": [(Network, "run")],
    "choose": [(critic, "measure"), (critic, "varied")],
    "render": [(writer, "finish")],
    "other": [(Composer, "answer")],
}
SENTENCE_WORDS = 10


def warm_up(composer: Composer) -> None:
    """Each poet's first poem loads his model, which is a cost of starting."""
    for poet in POETS:
        composer.write("море", poet, effort="fast")


def _seconds(composer: Composer, job: Job, **options: Any) -> float:
    return timed(composer.write, job.topic, job.poet, random_seed=job.seed, **options)


def latency(composer: Composer, jobs: Sequence[Job], effort: str) -> Series:
    return Series("process", effort, [_seconds(composer, job, effort=effort) for job in jobs])


class Stopwatch:
    """Charges each moment to the innermost wrapped call."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._open: list[str] = []
        self._since = 0.0

    def wrap(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapped(*arguments: Any, **options: Any) -> Any:
            self._charge()
            self._open.append(stage)
            try:
                return function(*arguments, **options)
            finally:
                self._charge()
                self._open.pop()

        return wrapped

    def _charge(self) -> None:
        now = time.perf_counter()
        if self._open:
            self.seconds[self._open[-1]] += now - self._since
        self._since = now


def stages(composer: Composer, jobs: Sequence[Job], effort: str) -> list[Figures]:
    watch = Stopwatch()
    with ExitStack() as patches:
        for stage, places in STAGES.items():
            for owner, name in places:
                wrapped = watch.wrap(stage, getattr(owner, name))
                patches.enter_context(patch.object(owner, name, wrapped))
        latency(composer, jobs, effort)
    total = sum(watch.seconds.values())
    return [
        {
            "effort": effort,
            "stage": stage,
            "mean_ms": 1000 * watch.seconds[stage] / len(jobs),
            "percent": 100 * watch.seconds[stage] / total,
        }
        for stage in STAGES
    ]


def growth(composer: Composer, jobs: Sequence[Job], effort: str) -> list[Figures]:
    """The cases take turns, in one meter, so that only the size of the request differs."""
    lexicon = composer.models.lexicon
    pairs = zip(lexicon.spellings, lexicon.popularity.tolist(), strict=True)
    vocabulary = {word: popularity for word, popularity in pairs if is_word(word)}
    seconds = defaultdict(list)
    for job in jobs:
        long = job._replace(topic=long_topic(job.topic, vocabulary, Random(f"{job.seed}{effort}")))
        for case, asked, scheme in (
            ("4 lines", job, "ABAB"),
            ("8 lines", job, "ABABCDCD"),
            (f"topic of {MAX_TOPIC_LENGTH:,} characters", long, "ABAB"),
        ):
            form = {"meter": "iamb", "feet": 4, "scheme": scheme}
            seconds[case].append(_seconds(composer, asked, effort=effort, **form))
    usual = median(seconds["4 lines"])
    return [
        {"effort": effort, "case": case, "p50_ms": 1000 * median(one), "ratio": median(one) / usual}
        for case, one in seconds.items()
    ]


def long_topic(start: str, popularity: dict[str, float], rng: Random) -> str:
    """Filled up with random words: the topics over again would be found in the caches."""
    words = rng.choices(list(popularity), list(popularity.values()), k=MAX_TOPIC_LENGTH // 2)
    sentences = (
        " ".join(words[first : first + SENTENCE_WORDS]).capitalize()
        for first in range(0, len(words), SENTENCE_WORDS)
    )
    return ". ".join([start, *sentences])[:MAX_TOPIC_LENGTH]
