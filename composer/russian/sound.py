"""How the end of a word sounds.

A transcription uses Russian letters: а о у э и for the stressed vowel, ə for a reduced one,
й for [j], and an apostrophe after a soft consonant. Hard and soft vowel letters are one sound.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from composer.russian.reading import Reading

SOFT = "'"
REDUCED = "ə"
VOWEL_SOUNDS = "аоуэиы" + REDUCED
DEVOICED = str.maketrans("бвгджз", "пфктшс")
_VOICED = str.maketrans("пфктшс", "бвгджз")
_PLAIN_VOWELS = str.maketrans("яёюе", "аоуэ")

# Spellings that depend on the whole word. Each keeps the number of vowels.
_RESPELLINGS = (
    (r"(?<=[оеё])г(?=о(?:$|-|ся$))|(?<=^се)г(?=одн)", "в"),
    (r"(?:(?<=^коне)|(?<=^наро))ч(?=но$)|(?<=ску)ч(?=н)|^ч(?=то)", "ш"),
    (r"ть?ся$", "ца"),
)
_RESPELT = [(re.compile(pattern), sound) for pattern, sound in _RESPELLINGS]
_MAY_BE_RESPELT = re.compile("[оеё]го|чн|^что|ся$")
_TRUE_G = re.compile(
    "(?:не|на|пре|по)?(?:много|строго|убого|дорого|полого|отлого)(?:-.*)?|ого|лого|пего|эго|лего|диего"
)
_CLUSTERS = {
    **{"стн": "сн", "здн": "зн", "стл": "сл", "лнц": "нц", "рдц": "рц", "рдч": "рч"},
    **{"увств": "уств", "стск": "ск", "нтск": "нск", "ндск": "нск", "гк": "хк", "гч": "хч"},
    **{"сч": "щ", "зч": "щ", "жч": "щ", "сш": "ш", "зш": "ш", "зж": "ж", "сж": "ж"},
    **{"тс": "ц", "дс": "ц", "тц": "ц", "дц": "ц", "тч": "ч", "дч": "ч", "ньч": "нч", "ньщ": "нщ"},
}
_CLUSTER = re.compile("|".join(_CLUSTERS))
_GLIDE = re.compile("(?:^|(?<=[аеёиоуыэюяьъ]))(?=[еёюя])|(?<=[аеёиоуыэюяь])(?=и)|(?<=ь)(?=о)")
_SOFTENED = re.compile("(?<=[бвгдзклмнпрстфх])(?:ь|(?=[еёиюя]))")
_VOICELESS = re.compile("[бвгджз'пфктшс]+(?=[пфктшсхцчщ]|$)")
_BEFORE_VOICED = re.compile("[пфктшс']+(?=[бгджз])")
_DOUBLE = re.compile(r"([^аоуэиы'])\1")
_VOWEL = re.compile("[аоуэиы]")
_REDUCTIONS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"(?<=[кгх])'и(?=й$)", REDUCED),  # далёкий rhymes with глубокой
        (r"(?<=[жшц])[эи]", "ы"),
        (r"(?<=['йчщ])(?:[эо]|а(?!$))", "и"),
        (r"[аоэ]|ы(?!$)", REDUCED),
    )
]


class Ending(NamedTuple):
    """The sounds of a word around its stress."""

    support: str  # the consonant right before the stressed vowel, if there is one
    vowel: str
    tail: str


def ending_of(reading: Reading) -> Ending:
    """A word without a vowel has only a tail."""
    text, stressed = reading.text, reading.stressed_letter
    if stressed < 0:
        return Ending("", "", transcribe(text))
    if _MAY_BE_RESPELT.search(text):
        text = respell(text)
        stressed = Reading(text, reading.stress).stressed_letter
    return _ending(text[max(0, stressed - 2) : stressed], text[stressed:])


def respell(word: str) -> str:
    """Write -ого, -тся and the like as they are said."""
    for pattern, sound in _RESPELT[1:] if _TRUE_G.fullmatch(word) else _RESPELT:
        word = pattern.sub(sound, word)
    return word


def transcribe(letters: str) -> str:
    """The sounds of a run of letters that ends a word, with every vowel as if stressed."""
    sounds = _CLUSTER.sub(lambda found: _CLUSTERS[found[0]], letters.replace("-", ""))
    sounds = _SOFTENED.sub(SOFT, _GLIDE.sub("й", sounds))
    sounds = sounds.replace("ь", "").replace("ъ", "").translate(_PLAIN_VOWELS)
    sounds = _VOICELESS.sub(lambda found: found[0].translate(DEVOICED), sounds)
    sounds = _BEFORE_VOICED.sub(lambda found: found[0].translate(_VOICED), sounds)
    return _DOUBLE.sub(r"\1", sounds)


@lru_cache(maxsize=1 << 17)
def _ending(before: str, from_stress: str) -> Ending:
    sounds = transcribe(before + from_stress)
    skipped = len(_VOWEL.findall(before.translate(_PLAIN_VOWELS)))
    stressed = [vowel.start() for vowel in _VOWEL.finditer(sounds)][skipped]
    support = sounds[:stressed][-2:] if sounds[:stressed].endswith(SOFT) else sounds[:stressed][-1:]
    tail = sounds[stressed + 1 :]
    for pattern, sound in _REDUCTIONS:
        tail = pattern.sub(sound, tail)
    return Ending(support.strip(VOWEL_SOUNDS), sounds[stressed].replace("ы", "и"), tail)
