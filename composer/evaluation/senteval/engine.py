"""SE: gives a user's encoder the sentences of each task, and scores the vectors that come back."""

import random
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from composer.errors import RequestError
from composer.evaluation.senteval.scoring import Data, Probe, Result, features, retrieve
from composer.evaluation.senteval.tasks import (
    TASKS,
    Item,
    Splits,
    Task,
    read_splits,
    read_topics_and_poems,
)

DEFAULTS = {
    "task_path": ".",
    "teaching_path": "teaching",
    "seed": 1111,
    "kfold": 5,
    "batch_size": 128,
    "classifier": None,
    "max_rows": None,
}


class Params(dict[str, Any]):
    """Settings and the encoder's own state, as keys or as attributes; an absent one is None."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # copy and pickle look for their hooks this way
            raise AttributeError(name)
        return self.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


Sentences = list[list[str]]  # each split at white space
Batcher = Callable[[Params, Sentences], Any]
Prepare = Callable[[Params, Sentences], Any]


class SE:
    """`prepare` sees all of a task's sentences once; `batcher` gives a vector for each of a few."""

    list_tasks = list(TASKS)

    def __init__(
        self, params: Mapping[str, Any], batcher: Batcher, prepare: Prepare | None = None
    ) -> None:
        self.params = Params(DEFAULTS | dict(params))
        self.params.classifier = {"nhid": 0} | (self.params.classifier or {})
        self.batcher, self.prepare = batcher, prepare

    def eval(self, tasks: str | Iterable[str]) -> Result:
        """One task's figures, or several tasks' by name. Without files: {"missing": why}."""
        names = [tasks] if isinstance(tasks, str) else list(tasks)
        if unknown := [name for name in names if name not in TASKS]:
            raise RequestError(f"no task {unknown[0]!r}; the tasks are {', '.join(TASKS)}")
        results = {name: self._evaluate(name) for name in names}
        return results[tasks] if isinstance(tasks, str) else results

    def _evaluate(self, name: str) -> Result:
        task, params = TASKS[name], self.params
        try:
            splits = self._read(task)
        except FileNotFoundError as error:
            return {"missing": str(error)}
        params.current_task = name
        started = time.perf_counter()
        vectors = self._encode([t for items in splits.values() for i in items for t in i.texts])
        timing = {"encoding_seconds": time.perf_counter() - started, "nsentences": len(vectors)}
        columns = {split: _columns(items, vectors) for split, items in splits.items()}
        if task.kind == "retrieval":
            return retrieve(*columns["test"]) | timing
        data = {
            split: Data(features(columns[split]), np.array([item.target for item in items]))
            for split, items in splits.items()
        }
        probe = Probe(task.kind == "classes", params.classifier["nhid"], params.seed, params.kfold)
        try:
            return probe.score(data) | timing
        except ValueError as error:  # too few rows for the folds, a single class, and the like
            raise RequestError(f"{name} cannot be scored: {error}") from error

    def _read(self, task: Task) -> Splits:
        params = self.params
        if task.kind == "retrieval":
            splits = read_topics_and_poems(Path(params.teaching_path))
        else:
            splits = read_splits(task, Path(params.task_path))
        draw = random.Random(params.seed).sample
        return {
            split: draw(items, params.max_rows)
            if 0 < (params.max_rows or 0) < len(items)
            else items
            for split, items in splits.items()
        }

    def _encode(self, texts: list[str]) -> dict[str, np.ndarray]:
        if self.prepare:
            self.prepare(self.params, [text.split() for text in texts])
        by_length = sorted(dict.fromkeys(texts), key=len)  # so that a batch needs little padding
        vectors: dict[str, np.ndarray] = {}
        for start in range(0, len(by_length), self.params.batch_size):
            batch = by_length[start : start + self.params.batch_size]
            rows = np.array(self.batcher(self.params, [text.split() for text in batch]), np.float32)
            if rows.ndim != 2 or len(rows) != len(batch):
                raise RequestError(
                    f"the batcher gave shape {rows.shape} for {len(batch)} sentences"
                )
            if not np.isfinite(rows).all():
                raise RequestError("the batcher gave a vector with NaN or infinity")
            vectors.update(zip(batch, rows, strict=True))
        return vectors


def _columns(items: list[Item], vectors: dict[str, np.ndarray]) -> list[np.ndarray]:
    """The matrix of the items' first texts and, for pairs, that of their second ones."""
    places = range(len(items[0].texts))
    return [np.stack([vectors[item.texts[place]] for item in items]) for place in places]
