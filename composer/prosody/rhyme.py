"""The one definition of rhyme, for the search, the scanner and the rhyme finder.

Each relation is an equality of keys. Words with equal rhyme keys have equal near keys.
"""

import re
from functools import lru_cache

from composer.russian.reading import Reading
from composer.russian.sound import DEVOICED, REDUCED, SOFT, VOWEL_SOUNDS, Ending, ending_of
from composer.russian.text import without_yo

_WEAK_VOWEL = re.compile(f"[{VOWEL_SOUNDS}]")
_SOFT_VELAR = re.compile(f"(?<=[кгх]){SOFT}")  # soft only because of the next vowel
_LAST_CONSONANTS = re.compile(f"(?<={REDUCED})[^{REDUCED}]+$")

_PREFIX = re.compile(
    """(?:полу|пол(?=[вгдмнпстчш])|пере|пред(?=[вгзлмнпсчъы])|пре|при|про|бе[зс]|сверх|анти
    |(?:под|над)(?=[бгжзклмнпстхцчшъы]|в[еёо]|р[аеу][^гм])|[ви][зс](?=[^аеёиоуэюя])|во[зс]|ра[зс]
    |(?:от|об)(?=[^аеёиоуэюя])|(?:от|об|из|вз|раз)о|вы|до|за|на|не|по|со|во|[уо]
    |[св](?![аеиоуэюя]))ъ?""",
    re.VERBOSE,
)
# Beginnings that no reader splits into a prefix and a word: свет and ответ are a good rhyme.
_UNSPLIT = re.compile(
    """свет|совет|ответ|привет|завет|обет|обед|побед|природ|народ|пород|погод|свобод|сраз|слов
    |слав|слез|след|стран|страд|страст|страх|сторон|струн|стен|смерт|смех|снег|снов|скал|сред|власт
    |враг|врем|покой|поко[еяю]|порог|порок|пророк|урок|срок|восток|поток|закат|закон|простор|узор
    |позор|взор|собор|забот|досуг|недуг|наук|разлук|отрад|наград|отрав|сокол|окол|вопрос|вол[нк]""",
    re.VERBOSE,
)
_SHORT_VERB = re.compile("шел|шл[аио]|йти|.*ть|[бвджлмпш][аеиы]л|нес|вез|мог|лег|жег|йду|ехал")
_SHORTEST_ROOT = 3


def rhyme_key(reading: Reading) -> str:
    """Equal for exact rhymes: the sounds from the stress on, and the one before a final vowel."""
    support, vowel, tail = ending_of(reading)
    return vowel + tail if tail else support + vowel


def near_key(reading: Reading) -> str:
    """Equal for words that a reader still hears as a rhyme: ве́тер and све́те, моя́ and тебя́."""
    return _near_key(ending_of(reading))


@lru_cache(maxsize=1 << 17)
def _near_key(ending: Ending) -> str:
    support, vowel, tail = ending
    if not tail:
        glides = support.endswith(SOFT) and (vowel in "ау" or support[0] in "вл")
        return ("й" if glides else support.translate(DEVOICED)) + vowel
    if _WEAK_VOWEL.search(tail):
        blurred = _WEAK_VOWEL.sub(REDUCED, tail).replace("чн", "шн").replace(SOFT + "й", SOFT)
        return vowel + _SOFT_VELAR.sub("", _LAST_CONSONANTS.sub("", blurred))
    return vowel + tail.replace(SOFT, "").replace("ст", "с").replace("х", "к")


def root_key(reading: Reading) -> str:
    """The word without what looks like its prefixes; it tells apart only words that rhyme."""
    word, stressed = without_yo(reading.text), reading.stressed_letter
    start = word.rfind("-", 0, max(stressed, 0)) + 1
    while not _UNSPLIT.match(word, start) and (prefix := _PREFIX.match(word, start)):
        root = word[prefix.end() :]
        shortest = _SHORTEST_ROOT + (len(prefix[0]) == 1 and not _SHORT_VERB.fullmatch(root))
        if prefix.end() > stressed or len(root) < shortest:
            break
        start = prefix.end()
    root = word[start:]
    return "и" + root[1:] if root.startswith("ы") else root  # сыграть is с + играть


def same_word(first: Reading, second: Reading) -> bool:
    """Whether the two are one word, or differ only in prefixes: шёл, пошёл, нашёл."""
    return root_key(first) == root_key(second)


def rhymes(first: Reading, second: Reading) -> bool:
    """Whether the two are an exact rhyme, and not the same word."""
    return rhyme_key(first) == rhyme_key(second) and not same_word(first, second)
