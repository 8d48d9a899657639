"""Understands a topic: the clause that the network reads, its keywords, and its tone."""

import html
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from pymorphy3.analyzer import Parse

from composer.composing.features import token_of
from composer.composing.layout import MAX_TOPIC_TOKENS
from composer.russian import decency, morphology
from composer.russian.accents import accents
from composer.russian.numbers import number_lemmas, spell_numbers
from composer.russian.reading import Reading
from composer.russian.tagging import has_own_capital, tag
from composer.russian.text import (
    SENTENCE_ENDS,
    VOWELLESS_WORDS,
    clean,
    count_syllables,
    is_word,
    tokenize,
)
from composer.russian.vectors import news_count

MAX_KEYWORDS = 10
MAX_WORD_LETTERS = 40
POINT_TOKENS = 16  # a long sentence is cut near here
MIN_READING_SHARE = 0.1  # a reader would not think of a rarer reading
NEGATION = "не"

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_PART_WEIGHTS = {"NOUN": 1.0, "VERB": 0.75, "INFN": 0.7, "PRTS": 0.7, "ADJS": 0.7, "ADVB": 0.45}
_OTHER_PART_WEIGHT = 0.55
_EMPTY_LEMMAS = frozenset(
    """быть являться представлять называться стать мочь иметь очень просто также пожалуйста
    обычно стих стишок стихотворение тема поздравление пожелание""".split()
)
_REQUESTS = frozenset("написать сочинить придумать поздравить пожелать поблагодарить".split())
_KIND_LEMMAS = frozenset(
    """поздравлять поздравить поздравление пожелать желать пожелание рождение рожденье юбилей
    свадьба праздник спасибо благодарить благодарность новоселье годовщина именины""".split()
)


@dataclass(frozen=True)
class Keyword:
    """A word of the topic. `forms` are the network's tokens for it, the typed ones first."""

    text: str
    lemma: str
    weight: float
    forms: tuple[str, ...]
    typed_forms: int


@dataclass(frozen=True)
class Topic:
    tokens: tuple[str, ...]
    keywords: tuple[Keyword, ...]  # the most important first
    unwelcome: frozenset[str]  # lemmas that would be out of place


def understand(text: str) -> Topic:
    tokens = _usable_tokens(text)
    lemmas = {
        word: morphology.lemma(morphology.parses(word)[0]) for word in tokens if is_word(word)
    }
    point = _point(tokens, lemmas)
    words = [
        (token, parse and _settle_name(parse, has_own_capital(point, index)))
        for index, (token, parse) in enumerate(zip(point, tag(point), strict=True))
        if not (parse and decency.is_indecent(token, morphology.lemma(parse)))
    ]
    mentions = Counter(lemmas.get(token) for token in tokens)
    prompt: list[str] = []
    keywords: dict[str, Keyword] = {}
    for index, (token, parse) in enumerate(words):
        if parse is None:
            prompt.append("." if token in SENTENCE_ENDS else ",")
            continue
        is_name = morphology.is_name(parse) or has_own_capital([word for word, _ in words], index)
        prompt.append(token_of(_readings(token, parse)[0], is_name))
        if weight := _weight(token, parse, mentions[lemmas[token]], is_name, index):
            keywords.setdefault(morphology.lemma(parse), keyword(token, parse, is_name, weight))
    ranked = sorted(keywords.values(), key=lambda keyword: -keyword.weight)[:MAX_KEYWORDS]
    has_people = any(parse and _is_person(parse) for _, parse in words)
    return Topic(_trim_marks(prompt), tuple(ranked), _unwelcome(set(lemmas.values()), has_people))


def keyword(text: str, parse: Parse, is_name: bool, weight: float) -> Keyword:
    typed = _readings(text, parse)
    readings = list(typed)
    for form in morphology.inflections(parse)[1:] if morphology.is_content(parse) else ():
        if is_word(form) and not decency.is_indecent(form) and _is_its_own(form, parse):
            readings += _inflected_readings(form, typed[0])
    forms = tuple(dict.fromkeys(token_of(reading, is_name) for reading in readings))
    shown = typed[0].text.capitalize() if is_name else typed[0].text
    return Keyword(shown, morphology.lemma(parse), weight, forms, len(typed))


def _is_its_own(form: str, parse: Parse) -> bool:
    """Whether a reader would take the form for this word: «физике» is the science, not the man."""
    chances: dict[str, float] = defaultdict(float)
    for other in morphology.parses(form):
        chances[morphology.lemma(other)] += other.score
    own = chances.pop(morphology.lemma(parse), None)
    return own is None or own > 2 * max(chances.values(), default=0)


def _usable_tokens(text: str) -> list[str]:
    """Marks and the Russian words that can be read aloud, without immediate repeats."""
    text = clean(_TAG.sub(" ", html.unescape(text)))
    tokens = tokenize(spell_numbers(text))
    words = [token for token in tokens if is_word(token)]
    if text.isupper() or (len(words) > 3 and all(word[0].isupper() for word in words)):
        tokens = [token.lower() for token in tokens]  # such capitals say nothing about names
    kept = [token for token in tokens if token in ",.!?—:;…" or _is_pronounceable(token)]
    return [token for token, _ in groupby(kept)]


def _is_pronounceable(token: str) -> bool:
    if not is_word(token) or len(token) > MAX_WORD_LETTERS:
        return False
    parts = token.split("-")
    if any(part.isupper() and 1 < len(part) <= 4 for part in parts):
        return False  # an abbreviation is often spelled out, with more syllables than it shows
    return token.lower() in VOWELLESS_WORDS or count_syllables(token.lower()) > 0


def _point(tokens: list[str], lemmas: dict[str, str]) -> list[str]:
    """All of a short topic; of a long one, the main clause of its most central sentence."""
    if len(tokens) <= MAX_TOPIC_TOKENS:
        return tokens
    sentences: list[list[str]] = [[]]
    for index, token in enumerate(tokens):
        sentences[-1].append(token)
        if token in SENTENCE_ENDS and len(sentences[-1]) <= 3 < len(tokens) - index:
            sentences[-1].clear()  # a heading, or an initial
        elif token in SENTENCE_ENDS:
            sentences.append([])
    mentions = Counter(lemmas.get(token) for token in tokens)

    def centrality(number: int) -> float:
        opening = sentences[number][:POINT_TOKENS]
        content = {lemmas[token] for token in opening if len(token) > 3}
        return sum(mentions[lemma] ** 0.5 for lemma in content) / (1 + number)

    sentence = sentences[max(range(len(sentences)), key=centrality)]
    if len(sentence) <= MAX_TOPIC_TOKENS:
        return sentence
    pauses = [index for index in range(8, MAX_TOPIC_TOKENS) if not is_word(sentence[index])]
    return sentence[: min(pauses, key=lambda at: abs(at - POINT_TOKENS), default=POINT_TOKENS)]


def _settle_name(parse: Parse, has_capital: bool) -> Parse:
    """Without a telling capital, «лев» and «надежда» are plain nouns."""
    if has_capital or not morphology.is_name(parse):
        return parse
    for other in morphology.parses(parse.word):
        same_form = (other.tag.case, other.tag.number) == (parse.tag.case, parse.tag.number)
        if same_form and not morphology.is_name(other) and other.score >= 0.1 * parse.score:
            return other
    return parse


def _readings(text: str, parse: Parse) -> list[Reading]:
    """How a reader could say the typed word; its analysis settles ё, and a noun's stress."""
    shares = accents().shares(text)
    fitting = [reading for reading in shares if reading.text == parse.word] or list(shares)
    fitting = [one for one in fitting if shares[one] >= MIN_READING_SHARE * shares[fitting[0]]]
    if parse.tag.POS == "NOUN" and parse.word != parse.normal_form:
        # Where the stress moves, the singular has the lemma's: волны́ and го́рода, во́лны and города́.
        home = accents().readings(parse.normal_form)[0].stress
        stays = parse.tag.number == "sing" and parse.tag.case != "loc2"
        fitting = [one for one in fitting if (one.stress == home) == stays] or fitting
    return fitting[:1] if morphology.is_name(parse) else fitting


def _inflected_readings(form: str, typed: Reading) -> list[Reading]:
    """A form of unsure stress is left out, unless it keeps the stress of the typed word."""
    shares = accents().shares(form)
    if accents().knows(form):
        fitting = [reading for reading in shares if reading.text == form] or list(shares)
        return fitting if len(fitting) == 1 else []
    stem = typed.text[: typed.stressed_letter + 2]
    return [Reading(form, typed.stress)] if form.startswith(stem) else []


def _weight(text: str, parse: Parse, mentions: int, is_name: bool, position: int) -> float:
    """Nouns before the rest, and the rare, the repeated, the early and the short before others."""
    lemma = morphology.lemma(parse)
    if lemma == NEGATION:
        return 8.0
    is_request = lemma in _REQUESTS and parse.tag.mood != "indc"
    if not morphology.is_content(parse) or {lemma, text.lower()} & _EMPTY_LEMMAS or is_request:
        return 0.0
    rarity = min(8.0, math.log(2e8 / (news_count(lemma) + 1000)))
    part = "NOUN" if is_name else parse.tag.POS  # Новый год, Тихий океан
    weight = (rarity + 4) * _PART_WEIGHTS.get(part, _OTHER_PART_WEIGHT)
    weight *= 1.25 if is_name or parse.tag.case == "nomn" and parse.tag.POS == "NOUN" else 1
    weight *= mentions**0.25 / (1 + 0.02 * position)
    return float(weight * 0.75 ** max(0, count_syllables(text.lower()) - 4))


def _is_person(parse: Parse) -> bool:
    return morphology.is_name(parse) or "anim" in parse.tag.grammemes and parse.tag.POS == "NOUN"


def _unwelcome(lemmas: set[str], has_people: bool) -> frozenset[str]:
    """Death only where the topic is dark, no scorn of people, and no number but the topic's."""
    is_kind = bool(lemmas & _KIND_LEMMAS)
    is_dark = bool(lemmas & decency.DARK_LEMMAS) and not is_kind
    grim = frozenset() if is_dark else decency.GRIM_LEMMAS
    scornful = decency.SCORNFUL_LEMMAS if is_kind or has_people else frozenset()
    wrong_numbers = number_lemmas() if lemmas & number_lemmas() else frozenset()
    return (grim | scornful | wrong_numbers) - lemmas


def _trim_marks(prompt: list[str]) -> tuple[str, ...]:
    """Keep only the marks that stand between words."""
    kept = [
        token
        for index, token in enumerate(prompt)
        if token not in ".," or (index and prompt[index - 1] not in ".,")
    ]
    return tuple(kept[:-1] if kept and kept[-1] in ".," else kept)
