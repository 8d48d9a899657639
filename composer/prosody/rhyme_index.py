"""The words that can be offered as rhymes, filed under their near keys in the stress dictionary.

The file is a ZIP of shelves, so that one look-up unpacks little. A shelf has a line for each near
key: the key, then its words as `stored_form`, each followed by a number for its uses and its case.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

from composer.prosody.rhyme import near_key
from composer.russian.accents import RHYMES, Accents, from_stored_form, stored_form
from composer.russian.reading import Reading

SHELVES = 64


class Entry(NamedTuple):
    reading: Reading
    uses: int  # in the corpus's verse; the index rounds it down to a power of two
    is_name: bool


def build_index(entries: Iterable[Entry]) -> bytes:
    """The content of the index file."""
    words = defaultdict(list)
    for reading, uses, is_name in sorted(entries):
        words[near_key(reading)].append(f"{stored_form(reading)} {2 * uses.bit_length() + is_name}")
    shelves: dict[str, list[str]] = {str(number): [] for number in range(SHELVES)}
    for key in sorted(words):
        shelves[_shelf(key)].append(" ".join([key, *words[key]]))
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, lines in shelves.items():
            archive.writestr(ZipInfo(name), "\n".join(lines), ZIP_DEFLATED, 9)
    return content.getvalue()


def near_words(reading: Reading, dictionary: Accents) -> list[Entry]:
    """Every indexed word with the reading's near key, which takes in its exact rhymes."""
    key = near_key(reading)
    with ZipFile(BytesIO(_content(dictionary))) as archive:
        lines = archive.read(_shelf(key)).decode().splitlines()
    fields = next((line.split() for line in lines if line.startswith(key + " ")), [key])
    return [
        Entry(from_stored_form(form), (1 << number // 2) // 2, bool(number % 2))
        for form, number in zip(fields[1::2], map(int, fields[2::2]), strict=True)
    ]


def _shelf(key: str) -> str:
    return str(crc32(key.encode()) % SHELVES)


@cache
def _content(dictionary: Accents) -> bytes:
    return dictionary.read(RHYMES)
