"""Reads a corpus folder (poetry.jsonl.xz and prose/*.txt.xz) into tokenised documents."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from composer.errors import RequestError
from composer.russian.text import SENTENCE_ENDS, tokenize

CLASSIC_PROSE, MODERN_PROSE = "prose", "modern"
PROSE_DOCUMENT_TOKENS = 200


class Document(NamedTuple):
    """A poem as lines, or a run of prose as paragraphs. Tokens keep their capitals."""

    author: str
    lines: list[list[str]]
    heldout: bool = False

    @property
    def is_verse(self) -> bool:
        return self.author not in (CLASSIC_PROSE, MODERN_PROSE)


def verse_lines(text: str) -> list[list[str]]:
    """Tokenised lines; a step, which begins with an em space, joins the line above it."""
    lines: list[str] = []
    for line in filter(str.strip, text.splitlines()):
        if lines and line.startswith("\u2003"):
            lines[-1] += " " + line
        else:
            lines.append(line)
    return list(filter(None, map(tokenize, lines)))


def read_poems(corpus: Path) -> Iterator[Document]:
    """One document for each poem."""
    path = corpus / "poetry.jsonl.xz"
    if not path.is_file():
        raise RequestError(f"{corpus} is not a corpus folder: it has no {path.name}")
    with lzma.open(path, "rt", encoding="utf-8") as records:
        for poem in map(json.loads, records):
            yield Document(poem["author"], verse_lines(poem["text"]), poem["split"] == "heldout")


def read_prose(corpus: Path) -> Iterator[Document]:
    """The paragraphs that are whole sentences, joined into short documents."""
    for path in sorted(corpus.glob("prose/*.txt.xz")):
        author = MODERN_PROSE if path.name.startswith("modern_") else CLASSIC_PROSE
        paragraphs: list[list[str]] = []
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for tokens in map(tokenize, lines):
                if len(tokens) >= 4 and tokens[-1] in SENTENCE_ENDS:
                    paragraphs.append(tokens)
                if sum(map(len, paragraphs)) > PROSE_DOCUMENT_TOKENS:
                    yield Document(author, paragraphs)
                    paragraphs = []
