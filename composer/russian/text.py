"""Letters, syllables and tokens."""

import re
import unicodedata

VOWELS = "аеёиоуыэюя"
ACUTE = "\u0301"
MARKS = (",", ".", "!", "?", "—", ":", ";", "…")
SENTENCE_ENDS = (".", "!", "?", "…")
FOREIGN = "#"  # the token for a number or a word that is not Russian
VOWELLESS_WORDS = ("в", "к", "с", "ж", "б", "ль")

_LOOKALIKES = str.maketrans("aceopxykABCEHKMOPTXëË", "асеорхукАВСЕНКМОРТХёЁ")
_INVISIBLE = re.compile("[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff]")
_LETTERS = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[а-яёА-ЯЁ]")
_WORD = re.compile("[а-яёА-ЯЁ]+(?:-[а-яёА-ЯЁ]+)*")
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\d+|\.{2,}|[,.!?—–:;…]|(?<!\w)-+(?!\w)")


def without_yo(text: str) -> str:
    """Spell ё as е."""
    return text.replace("ё", "е").replace("Ё", "Е")


def count_syllables(word: str) -> int:
    """One syllable per vowel of a lower-case word."""
    return sum(map(word.count, VOWELS))


def is_word(token: str) -> bool:
    """Whether the token is a word in Russian letters."""
    return _WORD.fullmatch(token) is not None


def clean(text: str) -> str:
    """Drop stress marks and invisible characters; mend Latin look-alikes in Russian words."""
    bare = _INVISIBLE.sub("", unicodedata.normalize("NFD", text)).replace("\u2011", "-")
    return _LETTERS.sub(_mend_lookalikes, unicodedata.normalize("NFC", bare))


def _mend_lookalikes(letters: re.Match[str]) -> str:
    return letters[0].translate(_LOOKALIKES) if _CYRILLIC.search(letters[0]) else letters[0]


def tokenize(line: str) -> list[str]:
    """Words as typed, FOREIGN, and at most one mark after each; opening marks are dropped."""
    tokens: list[str] = []
    for token in _TOKEN.findall(clean(line)):
        if token[0].isalnum():
            tokens.append(token if is_word(token) else FOREIGN)
        elif tokens:
            mark = "…" if token.startswith("..") else "—" if token[0] in "-–" else token
            if tokens[-1] not in MARKS:
                tokens.append(mark)
            elif mark in SENTENCE_ENDS and tokens[-1] not in SENTENCE_ENDS:
                tokens[-1] = mark
    return tokens
