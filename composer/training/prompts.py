"""Makes up a topic for a real passage: one of its clauses, stated plainly, or its key words."""

from collections import defaultdict
from random import Random

from composer.composing.layout import FIRST_MARK, MAX_TOPIC_TOKENS
from composer.training.dataset import Dataset, Role

COMMA = FIRST_MARK
EMPTY_SHARE = 0.08
LIST_SHARE = 0.2
PLAIN_ORDER_SHARE = 0.6
DROP_SHARE = 0.25  # of phrases, and of adjectives and adverbs inside the others
INFLECT_SHARE = 0.15
STRAY_SHARE = 0.2  # of topics get a word that the passage lacks, as real topics have

_MODIFIERS = (Role.ADJECTIVE, Role.ADVERB)
_HEADS = (Role.SUBJECT, Role.NOUN, Role.VERB, Role.PRONOUN)
_CONTENT = (Role.SUBJECT, Role.NOUN, Role.VERB, Role.ADJECTIVE)
_PLAIN_ORDER = {Role.SUBJECT: 0, Role.PRONOUN: 0, Role.VERB: 1}


class Prompter:
    def __init__(self, data: Dataset) -> None:
        self.role: list[int] = data.role.tolist()
        self.lemma: list[int] = data.lemma.tolist()
        self.dictionary_form: list[int] = data.dictionary_form.tolist()
        self.forms: dict[int, list[int]] = defaultdict(list)
        for token, lemma in enumerate(self.lemma):
            self.forms[lemma].append(token)

    def topic(self, passage: list[int], context: list[int], rng: Random) -> list[int]:
        """`context` is the text around the passage, where stray words come from."""
        draw = rng.random()
        if draw < EMPTY_SHARE:
            return []
        strays = [token for token in context if self.role[token] in _CONTENT]
        stray = [rng.choice(strays)] if strays and rng.random() < STRAY_SHARE else []
        if draw < EMPTY_SHARE + LIST_SHARE:
            return self._key_words(passage, stray, rng)
        return self._clause(passage, stray, rng)[:MAX_TOPIC_TOKENS]

    def _key_words(self, passage: list[int], stray: list[int], rng: Random) -> list[int]:
        nouns = [token for token in passage if self.role[token] in (Role.SUBJECT, Role.NOUN)]
        words = rng.sample(nouns, min(len(nouns), rng.randint(1, 4))) + stray
        return [token for word in words for token in (self.dictionary_form[word], COMMA)][:-1]

    def _clause(self, passage: list[int], stray: list[int], rng: Random) -> list[int]:
        phrases = self._phrases(passage, rng)
        count = rng.choice((2, 3, 3, 4, 4, 5, 6, 8))
        start = 0 if rng.random() < 0.6 else rng.randint(0, max(0, len(phrases) - count))
        kept = [phrase for phrase in phrases[start : start + count] if rng.random() > DROP_SHARE]
        if rng.random() < PLAIN_ORDER_SHARE:
            kept.sort(key=self._plain_rank)
        elif rng.random() < 0.5:
            rng.shuffle(kept)
        kept.insert(rng.randint(0, len(kept)), stray)
        return [self._inflect(token, rng) for phrase in kept for token in phrase]

    def _phrases(self, passage: list[int], rng: Random) -> list[list[int]]:
        """Each noun or verb with the preposition, negation and modifiers before it."""
        phrases: list[list[int]] = []
        phrase: list[int] = []
        for token in passage:
            role = self.role[token]
            if role == Role.OTHER or (role in _MODIFIERS and rng.random() < 2 * DROP_SHARE):
                continue
            phrase.append(token)
            if role in _HEADS:
                phrases.append(phrase)
                phrase = []
        return phrases

    def _plain_rank(self, phrase: list[int]) -> int:
        """Subject, verb, objects, then whatever has a preposition."""
        if self.role[phrase[0]] == Role.PREPOSITION:
            return 3
        return _PLAIN_ORDER.get(Role(self.role[phrase[-1]]), 2)

    def _inflect(self, token: int, rng: Random) -> int:
        if self.role[token] in _CONTENT and rng.random() < INFLECT_SHARE:
            return rng.choice(self.forms[self.lemma[token]][:6])
        return token
