"""What a request wants said: its topic together with the words to include and to avoid."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from composer.composing.given import avoided_spellings, included_keywords
from composer.composing.layout import MAX_TOPIC_TOKENS
from composer.composing.ngrams import spelling
from composer.composing.request import Request
from composer.composing.topic import NEGATION, Keyword, Topic, understand
from composer.errors import RequestError


class Brief(NamedTuple):
    topic: Topic  # its keywords begin with the included words
    included: int
    avoided: frozenset[str]  # spellings

    def required(self, count: int, fits: Callable[[Keyword], bool]) -> list[int]:
        """The included words, the topic's first `count` keywords that fit, and its negation."""
        keywords = self.topic.keywords
        numbers = [n for n, keyword in enumerate(keywords) if n < self.included or fits(keyword)]
        negations = [n for n in numbers[self.included :] if keywords[n].lemma == NEGATION]
        others = [number for number in numbers if number not in negations]
        return others[: max(self.included + 1, count) if self.included else count] + negations


def read_brief(request: Request) -> Brief:
    included = included_keywords(request.include)
    avoided = frozenset(map(spelling, avoided_spellings(request.avoid)))
    for keyword in included:
        if spelling(keyword.text) in avoided:
            raise RequestError(f"«{keyword.text}» is both included and avoided")
    topic = understand(request.topic)
    taken = {keyword.lemma for keyword in included}
    others = [
        keyword
        for keyword in topic.keywords
        if keyword.lemma not in taken and spelling(keyword.text) not in avoided
    ]
    # The network hears of the included words as it would in a list of key words.
    named = [keyword.forms[0] for keyword in included if keyword.forms[0] not in topic.tokens]
    tokens = list(topic.tokens[: MAX_TOPIC_TOKENS - 2 * len(named)])
    for word in named:
        tokens += [",", word] if tokens else [word]
    topic = replace(topic, tokens=tuple(tokens), keywords=(*included, *others))
    return Brief(topic, len(included), avoided)
