"""Every number that steers the search and the choice among its poems.

Search scores are in nats. docs/quality.md tells how the numbers were fitted to ratings.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Effort(NamedTuple):
    width: int  # of the beam
    margin: float  # how far behind a finished line a hypothesis may fall
    judged: int  # finished stanzas of each search that the critic reads forward
    searches: int  # each draws its own form, and avoids the rhymes of those before it


DEFAULT_DEADLINE = 3.0  # seconds for each stanza
EFFORTS = {
    "fast": Effort(width=3, margin=1, judged=0, searches=1),
    "normal": Effort(width=30, margin=12, judged=6, searches=1),
    "best": Effort(width=32, margin=13, judged=6, searches=10),
}


@dataclass(frozen=True)
class SearchTuning:
    """Copied into `Tuning` of ext/beam.pxd."""

    expansions: int = 12  # words tried after each hypothesis, besides keywords and marks
    syllable_cost: float = 0.55  # what an unwritten syllable is expected to cost
    pending_rhyme_cost: float = 2.5  # the same for a rhyme that is still owed
    noise: float = 0.15
    style: float = 1.0  # times the poet's own weight
    repeated_word: float = 1.0  # for each syllable of a pronoun or a particle
    repeated_family: float = 3.0  # космический космонавт
    repeated_mark: float = 0.3
    verb_rhyme: float = 0.8
    empty_rhyme: float = 0.8
    near_rhyme: float = 0.0  # for the poets who use them


class Measures(NamedTuple):
    """What the critic knows of a finished stanza; or the weight of each in its score."""

    search: float  # its score there
    promise: float  # the network's guess at its rating, from writing it
    keywords: float  # the share that it has, by weight
    syllables: float  # makes up for what longer lines cost
    forward: float = 0  # its log-probability, read forward
    topic: float = 0  # the topic's log-probability, given the stanza
    intact: float = 0  # verdicts, from reading it
    connected: float = 0


@dataclass(frozen=True)
class Tuning:
    search: SearchTuning = SearchTuning()
    critic: Measures = Measures(0.017, 1.1, 0.45, 0.02, 0.025, 0.064, 0.06, 0.045)
    guidance: tuple[float, ...] = (0.5, 0.2, 1.0, 8.0, 2.0)  # of layout.VERDICTS, at line ends
    required_keywords: int = 2  # kept whenever the search can find a way
    required_urgency: float = 5.0
    other_urgency: float = 1.7
    insistence: float = 4.0  # multiplies a keyword's urgency after a search that missed it
    keyword_bonus: float = 1.1
    typed_form_bonus: float = 1.1  # the topic's own form keeps the word's role
    doubtful_stress: float = 4.0  # times homographs.doubt, and twice that in a rhyme
    scarce_rhyme: float = 0.8  # for each halving of the partners that a rhyme word has
    ample_rhymes: float = 300.0  # see RhymeStock
    tried_rhyme: float = 3.0  # of a sound that an earlier search or variant has had
    reuse: float = 3.0  # of a word from an earlier stanza or variant
    open_topic_noise: float = 0.8  # without keywords, only chance makes poems differ
    unfit_keyword: float = 0.05  # multiplies the chance of a form that has no place for one
    habit_power: float = 3.0  # favours a poet's commonest forms
