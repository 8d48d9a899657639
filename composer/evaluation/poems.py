"""Files of poems: JSON Lines of `seed` (the topic), `poet` and `poem`, as any system can write."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from composer.contest.rules import POETS
from composer.errors import RequestError
from composer.russian.text import tokenize

Row = dict[str, Any]


def parse_rows(
    text: str, source: object, fields: Sequence[str] = ("seed", "poet", "poem")
) -> list[Row]:
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError as error:
            raise RequestError(f"{source}, line {number}: not JSON ({error})") from error
        if not isinstance(row, dict) or not all(isinstance(row.get(name), str) for name in fields):
            raise RequestError(f"{source}, line {number}: needs the strings {', '.join(fields)}")
        rows.append(row)
    if not rows:
        raise RequestError(f"{source} is empty")
    return rows


def write_rows(
    topics: Sequence[str], write: Callable[[str, str], str], every_poet: bool
) -> Iterator[Row]:
    """The contest's five poets take turns, or each takes every topic."""
    for number, topic in enumerate(topics):
        for poet in POETS if every_poet else [POETS[number % len(POETS)]]:
            yield {"seed": topic, "poet": poet, "poem": write(topic, poet)}


def verse_lines(poem: str) -> list[list[str]]:
    """Tokenised lines of verse; an indented step belongs to the line above it."""
    return list(filter(None, map(tokenize, poem.replace("\n ", " ").splitlines())))
