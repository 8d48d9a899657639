"""Chooses each word's analysis in its sentence: slovnet's tags, checked against agreement."""

import math
import threading
from functools import cache

from pymorphy3.analyzer import Parse
from slovnet import Morph
from threadpoolctl import ThreadpoolController

from composer.files import loading
from composer.russian.morphology import is_name, parses
from composer.russian.text import SENTENCE_ENDS, is_word
from composer.russian.vectors import natasha_file, navec

# slovnet's Universal Dependencies tags in pymorphy3's terms.
_PARTS = {
    "NOUN": {"NOUN"},
    "PROPN": {"NOUN"},
    "ADJ": {"ADJF", "ADJS", "COMP"},
    "DET": {"ADJF"},
    "VERB": {"VERB", "INFN", "PRTF", "PRTS", "GRND"},
    "AUX": {"VERB", "INFN"},
    "ADV": {"ADVB", "COMP", "PRED"},
    "ADP": {"PREP"},
    "PRON": {"NPRO"},
    "NUM": {"NUMR"},
    "PART": {"PRCL"},
    "CCONJ": {"CONJ"},
    "SCONJ": {"CONJ"},
}
_FEATURES = {
    **{"Nom": "nomn", "Gen": "gent", "Dat": "datv", "Acc": "accs", "Ins": "ablt", "Loc": "loct"},
    **{"Sing": "sing", "Plur": "plur", "Masc": "masc", "Fem": "femn", "Neut": "neut"},
    **{"Anim": "anim", "Inan": "inan"},
}
PART_WEIGHT = 3.0
FEATURE_WEIGHT = 0.8
CAPITAL_WEIGHT = 6.0
LOCATIVE_WEIGHT = 6.0  # «на суку», «в лесу»: a case that the tagger does not have
PLAIN_NAME_PENALTY = 1.0
SUBJECT_WEIGHT = AGREEMENT_WEIGHT = 4.0
NO_SUBJECT_PENALTY = 8.0

_BLAS, _BLAS_LOCK = ThreadpoolController(), threading.Lock()


@cache
def tagger() -> Morph:
    with loading(natasha_file("model/slovnet_morph_news_v1.tar")) as path:
        return Morph.load(path).navec(navec())


def tag(tokens: list[str]) -> list[Parse | None]:
    """The likeliest analysis of each token; None for one that is not a word."""
    if not tokens:
        return []
    options = [parses(token) if is_word(token) else [] for token in tokens]
    chosen: list[Parse | None] = []
    # Woken BLAS threads would spin on the CPUs that the network is about to use.
    with _BLAS_LOCK, _BLAS.limit(limits=1, user_api="blas"):
        guesses = tagger()(tokens).tokens
    for index, guess in enumerate(guesses):
        grammemes = {_FEATURES.get(value) for value in guess.feats.values()}
        capital = has_own_capital(tokens, index)
        after_place = index > 0 and tokens[index - 1].lower() in ("в", "на")
        scores = [
            math.log(parse.score + 0.01)
            + PART_WEIGHT * (parse.tag.POS in _PARTS.get(guess.pos, ()))
            + FEATURE_WEIGHT * len(parse.tag.grammemes & grammemes)
            + (CAPITAL_WEIGHT if capital else -PLAIN_NAME_PENALTY) * is_name(parse)
            + SUBJECT_WEIGHT * _as_subject(parse, options[index + 1 : index + 2])
            + AGREEMENT_WEIGHT * _agrees_with_adjective(parse, options[max(0, index - 1) : index])
            + LOCATIVE_WEIGHT * (after_place and parse.tag.case == "loc2")
            - NO_SUBJECT_PENALTY * _lacks_subject(parse, index, options)
            for parse in options[index]
        ]
        chosen.append(options[index][scores.index(max(scores))] if scores else None)
    return chosen


def has_own_capital(tokens: list[str], index: int) -> bool:
    """Whether the token has a capital that its place in the sentence does not explain."""
    opens_sentence = index == 0 or tokens[index - 1] in SENTENCE_ENDS
    return tokens[index][0].isupper() and not opens_sentence


def _as_subject(parse: Parse, following: list[list[Parse]]) -> float:
    """A nominative that agrees with the verb right after it; a living one most of all."""
    verbs = [word[0].tag for word in following if word and word[0].tag.mood == "indc"]
    agrees = parse.tag.case == "nomn" and any(verb.number == parse.tag.number for verb in verbs)
    return agrees * (1.6 if parse.tag.animacy == "anim" else 1.0)


def _agrees_with_adjective(parse: Parse, preceding: list[list[Parse]]) -> bool:
    return parse.tag.POS == "NOUN" and any(
        (other.tag.case, other.tag.number) == (parse.tag.case, parse.tag.number)
        for word in preceding
        if word and word[0].tag.POS in ("ADJF", "PRTF")
        for other in word
    )


def _lacks_subject(parse: Parse, index: int, options: list[list[Parse]]) -> bool:
    """A verb right after a noun, with nothing that could be its subject, is likely a noun."""
    if parse.tag.POS != "VERB" or parse.tag.mood != "indc" or index == 0:
        return False
    if not any(other.tag.POS == "NOUN" for other in options[index - 1][:1]):
        return False
    return not any(
        other.tag.POS in ("NOUN", "NPRO")
        and other.tag.case == "nomn"
        and other.tag.number == parse.tag.number
        for place, others in enumerate(options)
        if place != index
        for other in others
        if other.score > 0.05 * others[0].score
    )
