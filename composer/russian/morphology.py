"""Lemmas, grammar and paradigms of single words, from pymorphy3."""

from functools import cache

from pymorphy3 import MorphAnalyzer
from pymorphy3.analyzer import Parse

from composer.russian.text import without_yo

NAME_GRAMMEMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
CONTENT_PARTS = frozenset(
    {"NOUN", "ADJF", "ADJS", "COMP", "VERB", "INFN", "PRTF", "PRTS", "GRND", "ADVB", "NUMR"}
)
_ODD_GRAMMEMES = frozenset(
    {"Infr", "Arch", "Abbr", "Erro", "Dist", "Slng", "Supr", "Cmp2", "V-sh", "voct", "gen2"}
)


@cache
def analyzer() -> MorphAnalyzer:
    return MorphAnalyzer()


def parses(word: str) -> list[Parse]:
    """Every analysis of a word in Russian letters, likeliest first."""
    return list(analyzer().parse(word.lower()))


def lemma(parse: Parse) -> str:
    """The dictionary form, without ё. Every table is keyed by this."""
    return without_yo(parse.normal_form)


def lemmas(word: str) -> set[str]:
    """All that the word could be a form of."""
    return set(map(lemma, parses(word)))


def is_name(parse: Parse) -> bool:
    return bool(parse.tag.grammemes & NAME_GRAMMEMES)


def is_content(parse: Parse) -> bool:
    """Whether the word names a thing, an act or a quality, as pronouns and particles do not."""
    grammemes = parse.tag.grammemes
    return bool(grammemes & CONTENT_PARTS) and not grammemes & {"Apro", "Ques", "Dmns"}


def inflections(parse: Parse) -> list[str]:
    """The word, then its ordinary forms. A name keeps its gender and number."""
    kept = parse.tag.grammemes & {"masc", "femn", "sing", "plur"} if is_name(parse) else set()
    odd = _ODD_GRAMMEMES - parse.tag.grammemes
    if parse.tag.POS != "PRTF":
        odd |= {"PRTF"}  # a hundred forms of each verb, hardly ever wanted
    forms = [
        form.word
        for form in parse.lexeme
        if kept <= form.tag.grammemes and not odd & form.tag.grammemes
    ]
    return list(dict.fromkeys([parse.word, *forms]))
