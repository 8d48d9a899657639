"""Runs the chosen parts of the benchmark, one at a time, and gathers their tables."""

import os
import platform
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from composer.contest.client import Client
from composer.contest.rules import POETS
from composer.evaluation.bench import over_http, processes
from composer.evaluation.bench.samples import Figures, Series, jobs_for, latency_rows

STARTS = 3
SERVER_EFFORT, MEMORY_EFFORT = "normal", "fast"  # unless only one effort is chosen


@dataclass(frozen=True)
class Settings:
    """docs/speed.md explains each, as an option of the command."""

    topics: Sequence[str]
    parts: Collection[str]
    efforts: Sequence[str]
    poems: int
    slow_poems: int
    clients: Sequence[int]
    seconds: float
    requests: int
    url: str | None = None
    baseline: Sequence[str] = ()
    workers: int | None = None
    threads: int | None = None
    models: Path | None = None

    def effort_or(self, usual: str) -> str:
        return usual if usual in self.efforts else self.efforts[0]


@dataclass
class Results:
    series: list[Series] = field(default_factory=list)
    tables: dict[str, list[Figures]] = field(default_factory=lambda: defaultdict(list))

    def to_json(self) -> dict[str, list[Figures]]:
        latency = [row for series in self.series for row in latency_rows(series)]
        return {name: rows for name, rows in (self.tables | {"latency": latency}).items() if rows}


class Benchmark:
    def __init__(self, settings: Settings, announce: Callable[[str], None]) -> None:
        self.settings, self.announce = settings, announce
        self.results = Results()
        self.tables = self.results.tables
        self.jobs = jobs_for(settings.topics, settings.poems)
        self.few_jobs = self.jobs[: settings.slow_poems]

    def run(self) -> Results:
        """The library comes last: once loaded here, it would take a share of the others' PSS."""
        self.tables["machine"].append(_machine())
        parts = {
            "start": self._start,
            "command": self._command,
            "http": self._http,
            "memory": self._memory,
        }
        baseline = self._baseline() if self.settings.baseline else None
        for name, part in parts.items():
            if name in self.settings.parts:
                self.announce(name)
                part()
        if {"process", "stages", "growth"} & set(self.settings.parts):
            self._library()
        if baseline:
            self.tables["against_baseline"] = against(baseline, self.results)
        return self.results

    def _baseline(self) -> processes.Baseline:
        self.announce("baseline")
        baseline = processes.baseline(self.settings.baseline, self.few_jobs)
        self.results.series.append(baseline.series)
        self.tables["baseline"].append(
            {"loading_ms": 1000 * baseline.loading_seconds, "total_mb": baseline.megabytes}
        )
        return baseline

    def _start(self) -> None:
        seconds = median(processes.loading_seconds(self.settings.models) for _ in range(STARTS))
        self.tables["start"].append({"what": "library loaded", "ready_ms": 1000 * seconds})

    def _command(self) -> None:
        for effort in self.settings.efforts:
            jobs = self.few_jobs[: len(POETS)]
            self.results.series.append(
                processes.command_latency(jobs, effort, self.settings.models)
            )

    def _http(self) -> None:
        settings = self.settings
        if settings.url:
            with over_http.reaching(settings.url) as client:
                self._load(client, None)
            return
        effort = settings.effort_or(SERVER_EFFORT)
        with over_http.own_server(effort, settings.workers, settings.models) as server:
            ready = {"what": "server ready", "ready_ms": 1000 * server.ready_seconds}
            self.tables["start"].append(ready)
            self._load(server.client, effort)

    def _load(self, client: Client, effort: str | None) -> None:
        over_http.warm_up(client)
        jobs = self.few_jobs if effort == "best" else self.jobs
        self.results.series.append(over_http.latency(client, jobs, effort))
        for clients in self.settings.clients:
            figures = over_http.throughput(client, self.jobs, clients, self.settings.seconds)
            self.tables["throughput"].append({"effort": effort} | figures)

    def _memory(self) -> None:
        """Growth shows with one worker. The cost of another shows after equal work for each."""
        settings, effort = self.settings, self.settings.effort_or(MEMORY_EFFORT)
        jobs = jobs_for(settings.topics, settings.requests)
        with over_http.own_server(effort, 1, settings.models) as server:
            one = over_http.memory(server, 1, jobs)
        compared = one[min(1, len(one) - 1)]
        with over_http.own_server(effort, 2, settings.models) as server:
            two = over_http.memory(server, 2, jobs_for(settings.topics, 2 * compared["requests"]))
        self.tables["memory"] += [*one, two[-1]]
        self.tables["memory_summary"].append(
            {
                "one_worker_mb": max(row["total_mb"] for row in one),
                "further_worker_mb": two[-1]["total_mb"] - compared["total_mb"],
                "growth_mb": one[-1]["total_mb"] - compared["total_mb"],
                "over_requests": one[-1]["requests"] - compared["requests"],
            }
        )

    def _library(self) -> None:
        from composer.composing.composer import Composer
        from composer.evaluation.bench import in_process

        settings = self.settings
        composer = Composer(settings.models, settings.threads)
        self.tables["machine"][0]["threads"] = composer.models.threads
        in_process.warm_up(composer)
        if "process" in settings.parts:
            for effort in settings.efforts:
                self.announce(f"process, {effort}")
                jobs = self.few_jobs if effort == "best" else self.jobs
                self.results.series.append(in_process.latency(composer, jobs, effort))
        # `best` repeats the same search, and its deadline would hide any growth.
        efforts = [effort for effort in settings.efforts if effort != "best"] or settings.efforts
        for name, part in (("stages", in_process.stages), ("growth", in_process.growth)):
            for effort in efforts if name in settings.parts else ():
                self.announce(f"{name}, {effort}")
                self.tables[name] += part(composer, self.few_jobs, effort)


def against(baseline: processes.Baseline, results: Results) -> list[Figures]:
    """Medians over just the topics that both sides wrote on, and the times to start."""
    pairs: list[tuple[str, float, float]] = []
    for ours in results.series:
        if ours.via in ("process", "http"):
            shared = min(len(ours.seconds), len(baseline.series.seconds))
            our, their = (median(one.seconds[:shared]) for one in (ours, baseline.series))
            pairs.append((", ".join(filter(None, (ours.via, ours.effort))), our, their))
    for row in results.tables.get("start", ()):
        pairs.append((row["what"], row["ready_ms"] / 1000, baseline.loading_seconds))
    return [
        {
            "what": what,
            "ours_ms": 1000 * our,
            "baseline_ms": 1000 * their,
            "times_as_fast": their / our,
        }
        for what, our, their in pairs
    ]


def _machine() -> Figures:
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "cpus": os.cpu_count(),
        "load_before": os.getloadavg()[0],
    }
