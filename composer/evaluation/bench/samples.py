"""What is asked in a benchmark, and how its times are summed up."""

import math
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from composer.contest.rules import POETS

ALL_POETS = "all"
PERCENTILES = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0}

Figures = dict[str, Any]  # a row of one of the report's tables


class Job(NamedTuple):
    topic: str
    poet: str
    seed: int


class Series(NamedTuple):
    """The seconds that the first jobs took, asked for in one way."""

    via: str  # "process", "command", "http" or "baseline"
    effort: str | None  # None where it is not ours to choose
    seconds: list[float]


def jobs_for(topics: Sequence[str], count: int) -> list[Job]:
    """The topics in order, over again if need be, with the contest's poets taking turns."""
    turns = zip(cycle(topics), cycle(POETS))
    return [Job(topic, poet, seed) for seed, (topic, poet) in enumerate(islice(turns, count))]


def timed(action: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def percentiles(seconds: Sequence[float]) -> Figures:
    """By nearest rank, so that each figure is a time that was seen."""
    ranked = sorted(seconds)
    return {
        f"{name}_ms": 1000 * ranked[math.ceil(share * len(ranked)) - 1] if ranked else None
        for name, share in PERCENTILES.items()
    }


def latency_rows(series: Series) -> list[Figures]:
    """One for all poets, and one for each."""
    groups = {poet: series.seconds[turn :: len(POETS)] for turn, poet in enumerate(POETS)}
    return [
        {"via": series.via, "effort": series.effort, "poet": poet, "poems": len(seconds)}
        | percentiles(seconds)
        for poet, seconds in ({ALL_POETS: series.seconds} | groups).items()
        if seconds
    ]
