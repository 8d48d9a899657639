"""Decides which teaching examples are fit to learn from."""

from collections import defaultdict
from collections.abc import Iterable

from composer.composing.layout import MAX_LINES
from composer.prosody.rhythm import best_meter
from composer.russian import morphology
from composer.russian.accents import accents
from composer.russian.decency import is_indecent
from composer.russian.sound import ending_of
from composer.russian.text import FOREIGN, is_word, tokenize
from composer.training.shipped_poets import SHIPPED_POETS
from composer.training.teaching import Example

CLOSE_SHARE = 0.5  # of each topic's content words


def fault(example: Example) -> str | None:
    """What is wrong with the poem by our own checks, or None."""
    lines = list(map(tokenize, example.lines))
    if example.poet not in SHIPPED_POETS:
        return "poet"
    if not 3 <= len(lines) <= MAX_LINES or not all(any(map(is_word, line)) for line in lines):
        return "shape"
    if any(token == FOREIGN or is_indecent(token) for line in lines for token in line):
        return "words"
    if any(_is_made_up(token, example.topic) for line in lines for token in line):
        return "words"
    rhythm = best_meter(lines)
    if rhythm.meter is None or any(line.breaks for line in rhythm.lines):
        return "meter"
    ends = [[one for one in line.readings if one and one.syllables][-1] for line in rhythm.lines]
    sounds = [(ending_of(end).vowel, end.syllables - end.stress) for end in ends]
    return None if all(sounds.count(sound) > 1 for sound in sounds) else "rhyme"


def _is_made_up(token: str, topic: str) -> bool:
    """A form in no dictionary is most often a word bent for the rhyme."""
    if not is_word(token) or token[0].isupper() or token[:4] in topic.lower():
        return False
    return not all(
        morphology.analyzer().word_is_known(part) or accents().knows(part)
        for part in token.split("-")
    )


class HeldOutTopics:
    """Recognises topics that are close to those used for evaluation."""

    def __init__(self, topics: Iterable[str]) -> None:
        self.by_lemma: dict[str, list[frozenset[str]]] = defaultdict(list)
        for lemmas in map(_content_lemmas, topics):
            for lemma in lemmas:
                self.by_lemma[lemma].append(lemmas)

    def has_one_like(self, topic: str) -> bool:
        lemmas = _content_lemmas(topic)
        for other in {other for lemma in lemmas for other in self.by_lemma.get(lemma, [])}:
            shared = len(lemmas & other)
            if lemmas == other or shared >= max(
                2, CLOSE_SHARE * max(len(lemmas), min(len(other), 6))
            ):
                return True
        return False


def _content_lemmas(topic: str) -> frozenset[str]:
    parses = [morphology.parses(token)[0] for token in tokenize(topic) if is_word(token)]
    return frozenset(morphology.lemma(parse) for parse in parses if morphology.is_content(parse))
