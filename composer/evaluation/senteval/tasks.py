"""The table of tasks, and the reading of their files."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from composer.errors import RequestError
from composer.training.teaching import read_examples


class Item(NamedTuple):
    """One text or a pair, with its class or its score."""

    texts: tuple[str, ...]
    target: Any = None


Splits = dict[str, list[Item]]  # by "train", "dev" and "test"


def _labelled(line: str) -> Item:
    text, label = line.rsplit("\t", 1)  # some published texts have tabs in them
    return Item((text,), int(label))


def _labelled_pair(line: str) -> Item:
    first, second, label = line.split("\t")
    return Item((first, second), int(label))


def _question(line: str) -> Item:
    labels, question = line.split(" ", 1)
    label, _ = labels.split(":")
    return Item((question,), label)


def _sts_pair(line: str) -> Item:
    _, _, _, _, score, first, second, *_ = line.split("\t")
    return Item((first, second), _score(score))


def _sick_pair(line: str) -> Item:
    _, first, second, score, _ = line.split("\t")
    return Item((first, second), _score(score))


def _score(field: str) -> float:
    if not math.isfinite(score := float(field)):
        raise ValueError(field)
    return score


class Task(NamedTuple):
    """`metric` is the figure that a table shows. `files` are the train, dev and test splits."""

    kind: Literal["classes", "relatedness", "retrieval"]
    metric: str
    folder: str = ""
    parse: Callable[[str], Item] = _labelled
    files: tuple[str, str | None, str] = ("train.csv", "dev.csv", "test.csv")


_STS_FILES = ("sts_train.csv", "sts_dev.csv", "sts_test.csv")
_SICK_FILES = ("sick_train.csv", "sick_dev.csv", "sick_test.csv")

# Nine rows in ten of SST3 and of MRPC are of one class, so accuracy would say little there.
TASKS = {
    "SST2": Task("classes", "acc", "SST/binary"),
    "SST3": Task("classes", "macro_f1", "SST/dialog-2016"),
    "MRPC": Task("classes", "macro_f1", "MRPC", _labelled_pair),
    "ReadabilityCl": Task("classes", "acc", "Readability classifier"),
    "TagCl": Task("classes", "acc", "Tags classifier"),
    "PoemsCl": Task("classes", "acc", "Poems classifier"),
    "ProzaCl": Task("classes", "acc", "Proza classifier"),
    "TREC": Task("classes", "acc", "TREC", _question, ("train5500_ru.txt", None, "TREC_ru.txt")),
    "STS": Task("relatedness", "pearson", "STS", _sts_pair, _STS_FILES),
    "SICK": Task("relatedness", "pearson", "SICK", _sick_pair, _SICK_FILES),
    "TopicPoem": Task("retrieval", "recall_at_1"),
}


def read_splits(task: Task, task_path: Path) -> Splits:
    """The splits that are there. Short of train and test, all rows as one split, "all"."""
    folder = task_path / task.folder
    splits = {
        split: _read_file(folder / name, task.parse)
        for split, name in zip(("train", "dev", "test"), task.files, strict=True)
        if name and (folder / name).is_file()
    }
    if not splits:
        raise FileNotFoundError(f"none of {', '.join(filter(None, task.files))} is in {folder}")
    if "train" in splits and "test" in splits:
        return splits
    # A repeated text would be learned in one fold and tested in another.
    unique = {item.texts: item for items in splits.values() for item in items}
    return {"all": list(unique.values())}


def read_topics_and_poems(folder: Path) -> Splits:
    """One poem for each topic of the teaching examples."""
    poems = {example.topic: " ".join(example.lines) for example in read_examples(folder)}
    if not poems:
        raise FileNotFoundError(f"no teaching examples in {folder}")
    return {"test": [Item(pair) for pair in poems.items()]}


def _read_file(path: Path, parse: Callable[[str], Item]) -> list[Item]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise RequestError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    items = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                items.append(parse(line))
        except ValueError as error:
            message = f"{path}, line {number}: not this task's columns: {line[:80]!r}"
            raise RequestError(message) from error
    if not items:
        raise RequestError(f"{path} is empty")
    return items
