"""Blind rating sheets: shuffle the poems of several systems, then score the raters' answers."""

import json
import random
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from composer.contest.rules import POETS
from composer.errors import RequestError

SCALES = ("verse", "topic", "grammatical", "poet named")
_RATING_HEADER = """Rate each poem by the rubric. Answer with one line a poem:
NUMBER VERSE TOPIC GRAMMATICAL, such as `7 3 4 no`.
"""
_GUESS_HEADER = f"""Name the poet that each poem imitates: one of {", ".join(POETS)}.
Answer with one line a poem: NUMBER POET, such as `7 blok`.
"""


class Estimate(NamedTuple):
    """A mean over poems, with its standard error."""

    mean: float
    error: float


def write_sheet(systems: dict[str, list[dict[str, Any]]], folder: Path, seed: int = 0) -> None:
    """Write rate.txt and guess-N.txt for the raters, and key.json, which they must not see.

    Each row has `seed` (the topic), `poet` and `poem`. Poems on one topic by one poet would give
    each other away, so they go on different guess sheets, each for a rater of its own.
    """
    rows = [{**row, "system": name} for name, poems in systems.items() for row in poems]
    shuffler = random.Random(seed)
    rated, guessed = shuffler.sample(rows, len(rows)), shuffler.sample(rows, len(rows))
    sheets = {"rate.txt": [_RATING_HEADER]}
    for number, row in enumerate(rated, 1):
        topic = " ".join(row["seed"].split())
        sheets["rate.txt"].append(f"# {number} {row['poet']}: {topic}\n{row['poem']}\n")
    seen: Counter[tuple[str, str]] = Counter()
    for number, row in enumerate(guessed, 1):
        seen[row["seed"], row["poet"]] += 1
        name = f"guess-{seen[row['seed'], row['poet']]}.txt"
        sheets.setdefault(name, [_GUESS_HEADER]).append(f"# {number}\n{row['poem']}\n")
    contents = {name: "\n".join(parts) for name, parts in sheets.items()}
    contents["key.json"] = json.dumps({"rate": rated, "guess": guessed}, ensure_ascii=False)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_text(content, encoding="utf-8", errors="replace")


def score_sheet(folder: Path, answers: dict[str, str]) -> dict[str, dict[str, Estimate]]:
    """Each system's scales, from each answer file's text. A poem's raters are averaged first."""
    key = json.loads((folder / "key.json").read_text(encoding="utf-8"))
    marks: dict[tuple[str, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for path, text in answers.items():
        for line_number, line in enumerate(text.splitlines(), 1):
            try:
                for system, scale, poem, mark in _marks(line.replace(",", " ").split(), key):
                    marks[system, scale][poem].append(mark)
            except (ValueError, KeyError) as error:
                raise RequestError(
                    f"{path}, line {line_number}: {line!r} is not an answer to this sheet"
                ) from error
    scores: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for (system, scale), poems in sorted(marks.items()):
        means = [statistics.fmean(poem) for poem in poems.values()]
        spread = statistics.stdev(means) if len(means) > 1 else 0.0
        scores[system][scale] = Estimate(statistics.fmean(means), spread / len(means) ** 0.5)
    return dict(scores)


def _marks(fields: list[str], key: dict[str, Any]) -> Iterator[tuple[str, str, int, float]]:
    if not fields:
        return
    number = int(fields[0])
    if not 1 <= number <= len(key["rate"]):
        raise ValueError(number)
    if len(fields) == 2:
        row = key["guess"][number - 1]
        if fields[1].lower() not in POETS:
            raise ValueError(fields[1])
        yield row["system"], "poet named", number, fields[1].lower() == row["poet"]
        return
    _, verse, topic, grammatical = fields
    if not {verse, topic} <= set("12345"):
        raise ValueError(fields)
    marks = (int(verse), int(topic), {"yes": 1, "no": 0}[grammatical.lower()])
    for scale, mark in zip(SCALES, marks, strict=False):
        yield key["rate"][number - 1]["system"], scale, number, mark
