"""The words open to one request: the lexicon and the topic's own, each with its standing."""

from collections.abc import Iterable, Sequence

import numpy as np

from composer.composing.features import describe, stable_hash
from composer.composing.layout import RHYTHMS, SPECIAL_TOKENS, Voice, reading_rows
from composer.composing.lexicon import Flag, spelling_hash, word_records
from composer.composing.models import Models
from composer.composing.network import Network, Reader
from composer.composing.ngrams import spelling
from composer.composing.poets import Poet
from composer.composing.topic import Keyword, Topic
from composer.composing.tuning import Tuning

NO_KEYWORD = -1

# The layout of `Choice` in ext/beam.pxd.
CHOICE = np.dtype(
    [
        *(("bonus", np.float32), ("rhyme_cost", np.float32), ("keyword", np.int32)),
        *(("poet_id", np.uint32), ("verse_id", np.uint32)),
    ]
)


class Palette:
    def __init__(
        self,
        models: Models,
        poet: Poet,
        topic: Topic,
        given_tokens: Iterable[str],
        tuning: Tuning,
    ) -> None:
        self.lexicon = lexicon = models.lexicon
        self.tuning = tuning
        forms = [form for keyword in topic.keywords for form in keyword.forms]
        # The padding token is there because the network's graph needs at least one extra word.
        wanted = dict.fromkeys([*topic.tokens, *forms, *given_tokens])
        self.extras = [*(token for token in wanted if token not in lexicon.ids), SPECIAL_TOKENS[0]]
        self.extra_ids = {token: len(lexicon.tokens) + n for n, token in enumerate(self.extras)}
        described = list(map(describe, self.extras))
        self.extra_vectors = models.network.embed(described)
        self.words = _join(lexicon.words, word_records(described))
        self.syllables = self.words["syllables"]
        self.topic = self.ids(topic.tokens)

        self.choices = np.zeros(len(self.words), CHOICE)
        spellings = list(map(spelling, self.extras))
        for field, ngrams in (("poet_id", poet.ngrams), ("verse_id", models.verse)):
            self.choices[field] = np.r_[models.ngram_ids(ngrams), ngrams.ids(spellings)]
        self.choices["bonus"][: len(lexicon.tokens)] = -tuning.doubtful_stress * lexicon.doubts
        self.choices["bonus"][len(lexicon.tokens) :] = -np.inf
        self.choices["bonus"][self.topic] = 0
        self.choices["bonus"][self.matching("lemma", map(stable_hash, topic.unwelcome))] = -np.inf
        self._mark_keywords(topic.keywords)
        self._price_rhymes()
        for keyword in topic.keywords:
            self._settle_stress(models.network, self.ids(keyword.forms[: keyword.typed_forms]))

    def ids(self, tokens: Iterable[str]) -> list[int]:
        return [self.lexicon.ids.get(token) or self.extra_ids[token] for token in tokens]

    def token(self, index: int) -> str:
        listed = len(self.lexicon.tokens)
        return self.lexicon.tokens[index] if index < listed else self.extras[index - listed]

    def matching(self, field: str, hashes: Iterable[int]) -> np.ndarray:
        """The words whose field has one of the hashes. Their low bits rule out most at once."""
        wanted = np.fromiter(hashes, np.uint32)
        if not len(wanted):
            return np.array([], int)
        seen = np.zeros(1 << 16, bool)
        seen[wanted.astype(np.uint16)] = True
        likely = np.flatnonzero(seen[self.words[field].astype(np.uint16)])
        return likely[np.isin(self.words[field][likely], wanted)]

    def keywords_in(self, lines: Iterable[list[int]]) -> set[int]:
        tokens = [token for line in lines for token in line]
        return set(self.choices["keyword"][tokens].tolist()) - {NO_KEYWORD}

    def forbid(self, spellings: Iterable[str]) -> None:
        self.choices["bonus"][self.matching("spelling", map(spelling_hash, spellings))] = -np.inf

    def discourage(self, used: Sequence[int]) -> None:
        """Make the content words among `used` dearer in every form. Keywords may come again."""
        content = self.words[list(used)]
        content = content[content["flags"] & Flag.CONTENT > 0]
        again = self.matching("lemma", content["lemma"])
        again = again[self.choices["keyword"][again] == NO_KEYWORD]
        self.choices["bonus"][again] = np.minimum(self.choices["bonus"][again], -self.tuning.reuse)

    def choices_for(self, rhyme_size: int, tried_rhymes: Iterable[int]) -> np.ndarray:
        """The choices, where a rhyme word must have partners enough for that many lines."""
        choices = self.choices.view(np.uint8).copy().view(CHOICE)
        choices["rhyme_cost"][self.rhyme_roots < 3 * (rhyme_size - 2)] = np.inf
        sounds = self.words["near_rhyme"][list(tried_rhymes)]
        choices["rhyme_cost"][self.matching("near_rhyme", sounds)] += self.tuning.tried_rhyme
        return choices

    def _mark_keywords(self, keywords: Sequence[Keyword]) -> None:
        self.choices["keyword"] = NO_KEYWORD
        for number, keyword in reversed(list(enumerate(keywords))):
            forms = self.ids(keyword.forms)
            self.choices["keyword"][forms] = number
            if len(forms) > keyword.typed_forms or describe(keyword.forms[0]).is_content:
                self.words["flags"][forms] |= Flag.CONTENT
                self.choices["bonus"][forms] = self.tuning.keyword_bonus
                self.choices["bonus"][forms[: keyword.typed_forms]] += self.tuning.typed_form_bonus
            else:  # «не» may come twice, so a bonus would invite it to
                self.choices["bonus"][forms] = 0

    def _settle_stress(self, network: Network, readings: list[int]) -> None:
        """Of a keyword's readings (мука́, му́ка), keep the one that the topic as prose suggests."""
        if len(readings) < 2 or readings[0] not in self.topic:
            return
        topics = [
            [one if token == readings[0] else token for token in self.topic] for one in readings
        ]
        prose = Voice(network.tables.authors.get("modern", 0), RHYTHMS.index("prose"), 1)
        passages = [reading_rows([topic], [], self.syllables) for topic in topics]
        scores = [one.poem for one in Reader(network, prose, self.extra_vectors).judge(passages)]
        best = scores.index(max(scores))
        self.topic = topics[best]
        self.choices["bonus"][readings[:best] + readings[best + 1 :]] = -np.inf

    def _price_rhymes(self) -> None:
        stock, listed = self.lexicon.rhyme_stock, len(self.lexicon.tokens)
        roots, mass = stock.of(self.words[listed:])
        self.rhyme_roots = np.r_[stock.partner_roots, roots]
        scarcity = np.log2(self.tuning.ample_rhymes / (np.r_[stock.partner_mass, mass] + 1))
        cost = self.tuning.scarce_rhyme * np.maximum(0, scarcity)
        cost[:listed] += self.tuning.doubtful_stress * self.lexicon.doubts
        self.choices["rhyme_cost"] = np.where(self.rhyme_roots > 0, cost, np.inf)


def _join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Concatenate records as bytes: field by field is ten times slower."""
    return np.concatenate([first.view(np.uint8), second.view(np.uint8)]).view(first.dtype)
