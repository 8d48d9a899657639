"""Spells out the numbers of a sentence, in the case that their neighbours ask for."""

import re
from functools import cache

from num2words import num2words

from composer.russian.morphology import lemma, parses
from composer.russian.text import without_yo

MAX_DIGITS = 9  # a longer number is a code, not a quantity

_NUMBER = re.compile(
    r"(?:\b(?P<before>[а-яё]+)\s+)?(?<![\w.,:/=+-])(?P<digits>[0-9]+)"
    r"(?:-?(?P<suffix>[ыо]?й|го|му|м|ю|я|е|х|ти)|-?(?P<years>лет[ин][а-яё]+))?"
    r"(?![\w/=+]|[.,:]\d)(?=(?:\s+(?P<after>[а-яё]+))?)",
    re.IGNORECASE,
)
_MONTHS = frozenset(
    """января февраля марта апреля мая июня июля августа сентября октября ноября
    декабря""".split()
)
_COUNTED_IN_ORDER = frozenset({"класс", "век", "этаж", "курс", "место"})
_CASES = {"nomn": "n", "gent": "g", "datv": "d", "accs": "a", "ablt": "i", "loct": "p", "loc2": "p"}
_GENDERS = {"masc": "m", "femn": "f", "neut": "n"}
_CASE_AFTER = {
    **dict.fromkeys(("от", "до", "из", "для", "после", "около", "без", "у"), "g"),
    **{"к": "d", "с": "i", "со": "i", "перед": "i", "о": "p", "при": "p"},
}


@cache
def number_lemmas() -> frozenset[str]:
    """The words that name a number from two up, as counts and as ranks."""
    numbers = (*range(2, 20), *range(20, 100, 10), *range(100, 1000, 100))
    spelled = (
        num2words(n, lang="ru", to=kind) for n in numbers for kind in ("cardinal", "ordinal")
    )
    return frozenset(map(without_yo, spelled))


def spell_numbers(text: str) -> str:
    """Whole numbers as words. Decimals, times and codes stay as they are."""
    return _NUMBER.sub(_spell, text)


def _spell(found: re.Match[str]) -> str:
    if len(found["digits"]) > MAX_DIGITS:
        return found[0]
    before = found[0][: found.start("digits") - found.start()]
    return before + _words(int(found["digits"]), found)


def _words(number: int, found: re.Match[str]) -> str:
    case = _CASE_AFTER.get((found["before"] or "").lower())
    after = (found["after"] or "").lower()
    if found["years"]:
        return str(num2words(number, lang="ru", case="g")).replace(" ", "") + found["years"]
    if after in _MONTHS:
        return str(num2words(number, lang="ru", to="ordinal", gender="n", case=case or "n"))
    noun = parses(after)[0] if after else None
    if noun is None or noun.tag.POS != "NOUN":
        return str(num2words(number, lang="ru", case=case or "n"))
    gender = _GENDERS.get(noun.tag.gender, "m")
    is_year = lemma(noun) == "год" and (number > 150 or after == "году")
    is_rank = lemma(noun) in _COUNTED_IN_ORDER or found["suffix"] not in (None, "ти", "х")
    if (is_year or is_rank) and noun.tag.number == "sing":
        case = case or _CASES.get(noun.tag.case, "n")
        ordinal = num2words(
            number, lang="ru", to="ordinal", gender=gender, case=case, animate=False
        )
        return str(ordinal)
    return str(num2words(number, lang="ru", gender=gender, case=case or "n"))
