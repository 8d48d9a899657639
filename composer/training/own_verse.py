"""Reads the verse that a user brings: plain text as people save it, or the contest's JSON."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from composer.errors import RequestError
from composer.prosody.page import VerseLine, stanzas_of
from composer.russian.text import MARKS, tokenize

LONGEST_LINE = 22  # syllables; a longer one is prose
_JSON_START = re.compile(r'\s*(\[\s*\{|\{\s*")')


class Source(NamedTuple):
    poet_id: str | None  # only the contest's JSON has one
    text: str


class Verse(NamedTuple):
    lines: list[list[str]]  # tokenised
    stepped: int  # how many of them are set in steps


def sources_in(content: str, file: Path) -> list[Source]:
    """Each poem of the contest's JSON, or else the whole text."""
    if file.suffix.lower() != ".json" and not _JSON_START.match(content):
        return [Source(None, content)]
    try:
        records = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"{file} is not valid JSON: {error}") from error
    if not isinstance(records, list):
        raise RequestError(f'{file} must be a list of poems: [{{"content": "…"}}, …]')
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not isinstance(record.get("content"), str):
            raise RequestError(f'{file}: poem {number} has no "content" string')
    return [Source(str(one.get("poet_id") or "") or None, one["content"]) for one in records]


def read_verse(text: str) -> Verse:
    """The lines of verse, without titles, numbering and prose."""
    lines = [line for stanza in stanzas_of(text) for line in stanza]
    lines = [line for line in lines if line.syllables <= LONGEST_LINE]
    stepped = sum(len(text[line.start : line.end].splitlines()) > 1 for line in lines)
    return Verse([_tokens(line, text) for line in lines], stepped)


def _tokens(line: VerseLine, text: str) -> list[str]:
    tokens = []
    gap_ends = [span.start for span in line.spans[1:]] + [line.end]
    for span, gap_end in zip(line.spans, gap_ends, strict=True):
        tokens += [span.word.token, *_mark(text[span.end : gap_end])]
    return tokens


@lru_cache(maxsize=1024)
def _mark(gap: str) -> list[str]:
    """The one mark, if any, that the models would see after a word."""
    return [token for token in tokenize("а" + gap) if token in MARKS][:1]
