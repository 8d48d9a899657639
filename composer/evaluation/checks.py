"""All that a program can check in a file of poems."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from statistics import fmean

from composer.composing.ngrams import spelling
from composer.composing.poets import Poets
from composer.composing.topic import NEGATION, understand
from composer.contest.rules import POETS, poem_fault
from composer.evaluation import form
from composer.evaluation.poems import Row, verse_lines
from composer.russian import morphology
from composer.russian.text import is_word, without_yo

COPIED_LINE, COPIED_RUN = 4, 6  # words

Lines = list[list[str]]


def check(rows: Sequence[Row], stress: form.Stresser, poets: Poets) -> dict[str, float]:
    """Shares from 0 to 1, by name."""
    shares: dict[str, list[bool]] = defaultdict(list)
    pairs: Counter[frozenset[str]] = Counter()
    words: list[str] = []
    for row in rows:
        shares["valid by the contest's rules"].append(poem_fault(row["poem"]) is None)
        if not (lines := verse_lines(row["poem"])):
            continue
        is_bold = poets[row["poet"]].near_rhymes
        said = stress(lines)
        ends = form.last_words(said)
        rhymed = {
            frozenset((one.text, other.text))
            for one, other in combinations(ends, 2)
            if form.do_rhyme(one, other, is_bold)
        }
        pairs.update(rhymed)
        shares["lines in meter"] += form.lines_in_meter(said, is_bold)
        shares["lines truly rhymed"] += [any(end.text in pair for pair in rhymed) for end in ends]
        shares["adjectives that agree"] += chain.from_iterable(map(form.agreements, lines))
        used, as_typed = _keywords(row["seed"], lines)
        shares["keywords used"] += used
        shares["used keywords in the topic's own form"] += as_typed
        shares["poems with two keywords, of those whose topic has two"] += [sum(used) >= 2] * (
            len(used) >= 2
        )
        if row["poet"] in POETS:
            shares["poet named by the KenLM models"].append(_likest(lines, poets) == row["poet"])
        words += _words(lines)
    figures = {name: fmean(values) for name, values in shares.items() if values}
    figures["poems with the commonest rhyme pair"] = max(pairs.values(), default=0) / len(rows)
    figures["distinct words, of all words"] = len(set(words)) / max(1, len(words))
    return figures


def copies(rows: Sequence[Row], sources: Iterable[Lines]) -> list[str]:
    """The lines and runs of words that the poems share with the sources."""
    wanted = {piece for row in rows for piece in _pieces(verse_lines(row["poem"]))}
    found = {piece for lines in sources for piece in _pieces(lines) if piece in wanted}
    return sorted(map(" ".join, found))


def unmet(case: Row, poem: str) -> list[str]:
    """Which of a hard topic's `has` and `lacks` patterns the poem fails."""
    text = without_yo(poem.lower())
    faults = [f"lacks /{one}/" for one in case.get("has", []) if not re.search(one, text)]
    faults += [f"has /{one}/" for one in case.get("lacks", []) if re.search(one, text)]
    return faults + list(filter(None, [poem_fault(poem)]))


def _words(lines: Lines) -> list[str]:
    return [spelling(token) for line in lines for token in line if token[0].isalpha()]


def _pieces(lines: Lines) -> Iterator[tuple[str, ...]]:
    spelled = [_words([line]) for line in lines]
    yield from (tuple(line) for line in spelled if len(line) >= COPIED_LINE)
    words = list(chain.from_iterable(spelled))
    yield from zip(*(words[skip:] for skip in range(COPIED_RUN)), strict=False)


def _keywords(topic: str, lines: Lines) -> tuple[list[bool], list[bool]]:
    """Whether the poem has each content word of the topic; and, of those, the typed form."""
    words = set(filter(is_word, _words(lines)))
    lemmas = set().union(*map(morphology.lemmas, words))
    keywords = [keyword for keyword in understand(topic).keywords if keyword.lemma != NEGATION]
    typed = [spelling(keyword.text) in words for keyword in keywords]
    used = [same or keyword.lemma in lemmas for keyword, same in zip(keywords, typed, strict=True)]
    return used, [same for same, is_used in zip(typed, used, strict=True) if is_used]


def _likest(lines: Lines, poets: Poets) -> str:
    """A small model's <unk> is far too likely, so only words that all five know have a say."""
    models = {poet: poets[poet].ngrams for poet in POETS}
    shared = [[t for t in line if all(t in model for model in models.values())] for line in lines]
    return max(POETS, key=lambda poet: sum(map(models[poet].log_prob, shared)))
