"""Every number that steers the search and the choice among its poems. Scores are in nats."""

from dataclasses import dataclass
from typing import NamedTuple

Verdicts = tuple[float, ...]  # a weight for each of layout.VERDICTS


class Effort(NamedTuple):
    width: int  # of the beam
    judged: int  # finished stanzas of each search that the critic reads
    searches: int  # each with its own form, noise and order of lines


DEFAULT_DEADLINE = 3.0  # seconds for each stanza
EFFORTS = {
    "fast": Effort(width=8, judged=3, searches=1),
    "normal": Effort(width=32, judged=12, searches=1),
    "best": Effort(width=40, judged=16, searches=6),
}


@dataclass(frozen=True)
class SearchTuning:
    """Copied into `Tuning` of ext/beam.pxd."""

    expansions: int = 16  # words tried after each hypothesis, besides keywords and marks
    margin: float = 7.0  # how far behind a finished line a hypothesis may fall
    syllable_cost: float = 1.2  # what an unwritten syllable is expected to cost
    pending_rhyme_cost: float = 1.5  # the same for a rhyme that is still owed
    noise: float = 0.2
    style: float = 1.0  # times the poet's own weight
    repeated_word: float = 1.0  # for each syllable of a pronoun or a particle
    repeated_family: float = 3.0  # космический космонавт
    repeated_mark: float = 0.3
    verb_rhyme: float = 0.7
    empty_rhyme: float = 0.7
    near_rhyme: float = 0.0  # for the poets who use them


@dataclass(frozen=True)
class CriticWeights:
    """A finished stanza's score is the sum of these times what the critic measures."""

    search: float = 0.5
    forward: float = 0.3
    weakest_word: float = 0.0
    topic: float = 0.3
    reading_verdicts: Verdicts = (1, 0, 0, 0, 0)
    writing_verdicts: Verdicts = (0, 0, 0, 0, 0)
    syllables: float = 1.0


@dataclass(frozen=True)
class Tuning:
    search: SearchTuning = SearchTuning()
    critic: CriticWeights = CriticWeights()
    guidance: Verdicts = (0, 0, 0, 0, 0)  # steers the search at the end of each line
    in_couplets: bool = True  # the order of lines in the first search; the others alternate
    required_keywords: int = 2  # kept whenever the search can find a way
    required_urgency: float = 5.0
    other_urgency: float = 1.0
    insistence: float = 4.0  # multiplies the urgency after a search that missed a keyword
    keyword_bonus: float = 0.5
    typed_form_bonus: float = 0.5  # the topic's own form keeps the word's role
    scarce_rhyme: float = 0.7  # for each halving of the partners that a rhyme word has
    ample_rhymes: float = 300.0  # see RhymeStock
    reuse: float = 3.0  # of a word from another stanza, or a rhyme from another variant
    open_topic_noise: float = 0.8  # without keywords, only chance makes poems differ
    unfit_keyword: float = 0.05  # multiplies the chance of a form that has no place for one
    habit_power: float = 2.0  # favours a poet's commonest forms
