"""Reads topics, and what each asks for, from text, CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from composer.errors import RequestError

FORMATS = ("text", "csv", "jsonl")
TOPIC_COLUMNS = ("topic", "seed", "тема")
NUMBERS, LISTS = ("feet", "stanzas", "random_seed"), ("include", "avoid")
CHOICES = ("meter", "endings", "form", "effort")
OPTIONS = ("poet", "scheme", "first_line", "acrostic", *CHOICES, *NUMBERS, *LISTS)
HEADER_LINES = 20  # a title may stand above the header

_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"  # in a table of one column, a comma is part of the topic
_WHOLE_NUMBER = re.compile(r"(\d{1,20})(?:[.,]0+)?")


class Row(NamedTuple):
    """A topic, or the `error` that kept it from being read."""

    line: int  # where it begins in the input, from 1
    topic: Any = None
    options: dict[str, Any] = {}
    extra: dict[str, Any] = {}  # the other columns, which are passed on to the output
    error: str | None = None


def format_of(path: Path) -> str:
    return _SUFFIXES.get(path.suffix.lower(), "text")


def read_rows(
    text: str, kind: str, column: str | None = None, keep_blanks: bool = False
) -> list[Row]:
    """`column` names the topic's. With `keep_blanks`, a blank line of text is an empty topic."""
    lines = list(io.StringIO(text, newline=None))  # splitlines would also break at U+2028
    columns = (_plain(column),) if column else TOPIC_COLUMNS
    if kind == "csv":
        return list(_table_rows(lines, columns)) if text.strip() else []
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1)]
    if kind == "jsonl":
        if re.match(r"\s*\[", text):
            raise RequestError("the input is a JSON list; give JSON Lines, an object on each line")
        return [_json_row(number, line, columns) for number, line in numbered if line]
    if re.match(r'\s*\{\s*"', text):
        raise RequestError("the input looks like JSON Lines; pass --format jsonl")
    return [Row(number, line) for number, line in numbered if line or keep_blanks]


def _plain(name: str) -> str:
    """«Random seed » is random_seed."""
    return "_".join(name.lower().replace("-", " ").split())


def _row(line: int, record: dict[str, Any], columns: tuple[str, ...]) -> Row:
    names = {_plain(name): name for name in record}
    topic = next((names[column] for column in columns if column in names), None)
    if topic is None:
        return Row(line, extra=record, error=f'the row has no "{columns[0]}"')
    options, extra = {}, {}
    for name, value in record.items():
        if name != topic and _plain(name) not in OPTIONS:
            extra[name] = value
        elif name != topic and value not in (None, ""):
            options[_plain(name)] = _typed(_plain(name), value)
    return Row(line, record[topic], options, extra)


def _typed(option: str, value: Any) -> Any:
    """A cell's text as the option's type. What will not convert is left for Request to refuse."""
    if option in NUMBERS and (number := _WHOLE_NUMBER.fullmatch(str(value).strip())):
        return int(number[1])
    if not isinstance(value, str):
        return value
    if option in LISTS:
        return value.replace(",", " ").split()
    return value.strip().lower() if option in CHOICES else value.strip()


def _json_row(number: int, line: str, columns: tuple[str, ...]) -> Row:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")

    try:
        record = json.loads(line, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        return Row(number, error=f"not JSON: {getattr(error, 'msg', error)}")
    if not isinstance(record, dict):
        return Row(number, error='expected an object, such as {"topic": "…"}')
    return _row(number, record, columns)


def _table_rows(lines: list[str], columns: tuple[str, ...]) -> Iterator[Row]:
    start, delimiter, header = _find_header(lines, columns)
    while start < len(lines):
        # A reader for each row, so that a quote left open spoils that row and not the rest.
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            reason = str(error).replace(_NO_DELIMITER, ",")
            yield Row(start + 1, error=f"not CSV ({reason}); look at its quotation marks")
            start += 1
            continue
        if any(cells) and cells != header:  # joined tables repeat their header
            yield _table_row(start + 1, cells, header, columns)
        start += reader.line_num


def _table_row(line: int, cells: list[str], header: list[str], columns: tuple[str, ...]) -> Row:
    named = dict(zip(header, cells + [""] * len(header), strict=False))
    named.pop("", None)
    row = _row(line, named, columns)
    if any(cells[len(header) :]):
        advice = "put a topic with a comma in quotation marks"
        return row._replace(error=f"{len(cells)} cells under a header of {len(header)}; {advice}")
    return row if row.topic else row._replace(error="the topic's cell is empty")


def _find_header(lines: list[str], columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter that shows the topic's column, and the names."""
    for number, line in enumerate(islice(lines, HEADER_LINES), 1):
        for delimiter in _NO_DELIMITER + _DELIMITERS:
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            header = [cell.strip() for cell in next(cells)]
            names = list(filter(None, map(_plain, header)))
            if set(names) & set(columns):
                if twice := [name for name in names if names.count(name) > 1]:
                    raise RequestError(f"line {number}: the header has {twice[0]!r} twice")
                return number, delimiter, header
    raise RequestError(
        f"found no header with the column {' or '.join(columns)}; name the topic's column with "
        "--column, or pass --format text for a bare list of topics"
    )
