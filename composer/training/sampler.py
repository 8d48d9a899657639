"""Cuts documents into passages and lays them out as batches of one fixed size."""

import math
from collections.abc import Collection, Iterator, Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from composer.composing import layout
from composer.composing.layout import FIRST_WORD, LINE, READING, WRITING, Row, Voice
from composer.russian.text import SENTENCE_ENDS
from composer.training.corruption import Corrupter, Lines
from composer.training.dataset import Dataset, Kind, Role
from composer.training.prompts import Prompter

LENGTHS = (24, 32, 40, 48, 60, 80, 120, 160)  # a batch's rows are a multiple of each
READING_SHARE = 0.3
SPOILED_WORD_SHARE = 0.13
FOREIGN_LINE_SHARE = 0.17
MADE_UP_TOPIC_SHARE = 0.1  # of teaching examples, which are then less easily learned by heart
ANONYMOUS_SHARE = 0.08
ANY_AUTHOR = 0
CONTEXT_TOKENS = 60

_ENDS = frozenset(map(layout.SPECIAL_TOKENS.index, SENTENCE_ENDS))

Verdicts = tuple[float, ...]  # in the order of layout.VERDICTS; NaN where nothing is known
SOUND, BROKEN, DISCONNECTED = (
    (*known, math.nan, math.nan, math.nan) for known in ((1, 1), (0, math.nan), (math.nan, 0))
)


class Sample(NamedTuple):
    rows: list[Row]
    targets: list[int]  # the token to predict at each row; <pad> for none
    voice: Voice
    mode: int
    verdicts: Mapping[int, Verdicts]  # by row


class Batch(NamedTuple):
    """Flat arrays with one item for each row; `length` rows make a passage."""

    length: int
    words: np.ndarray  # the batch's own words and a sample of the others
    log_chances: np.ndarray  # of each being in `words`
    tokens: np.ndarray  # indexes into `words`, as are the targets
    targets: np.ndarray
    places: np.ndarray
    verdicts: np.ndarray


class Sampler:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.syllables: list[int] = data.syllables.tolist()
        self.starts = np.r_[0, np.cumsum(data.length)]
        self.prompter = Prompter(data)
        self.corrupter = Corrupter(data)
        self.appeal = data.popularity.astype(np.float32) ** 0.6

    def samples(self, shares: Mapping[Kind, float], rng: Random) -> Iterator[Sample]:
        """An endless mix of the kinds. A longer document is drawn more often."""
        generator = np.random.default_rng(rng.getrandbits(32))
        weights = np.zeros(len(self.data.kind))
        for kind, share in shares.items():
            chosen = (self.data.kind == kind) & ~self.data.heldout
            size = chosen * (1 if kind >= Kind.TAUGHT else self.data.length)
            weights += share * size / max(1, size.sum())
        while True:
            for document in generator.choice(len(weights), 20_000, p=weights / weights.sum()):
                if sample := self._training_sample(document, rng):
                    yield sample

    def heldout(self, kind: Kind) -> list[Sample]:
        """Always the same passages, written in couplets or, if rated, read."""
        rng = Random(0)
        samples = []
        for document in np.flatnonzero((self.data.kind == kind) & self.data.heldout).tolist():
            topic, lines = self._passage(document, rng)
            voice = self._voice(document, lines)
            if kind == Kind.RATED:
                verdicts = tuple(self.data.verdicts[document])
                samples.append(self._read(topic, lines, voice, verdicts, imitate=False))
            elif lines:
                sample = self._written(topic, lines, voice, layout.couplet_order(len(lines)))
                samples.append(sample._replace(verdicts={}))
        return [sample for sample in samples if len(sample.rows) <= LENGTHS[-1]]

    def batches(
        self, samples: Iterator[Sample], rows: int, words: int, rng: Random
    ) -> Iterator[Batch]:
        """Group samples of like length."""
        generator = np.random.default_rng(rng.getrandbits(32))
        waiting: dict[int, list[Sample]] = {length: [] for length in LENGTHS}
        for sample in samples:
            length = next(length for length in LENGTHS if length >= len(sample.rows))
            waiting[length].append(sample)
            if len(waiting[length]) == rows // length:
                yield self.batch(waiting[length], length, words, generator)
                waiting[length] = []

    def batch(
        self, samples: list[Sample], length: int, word_count: int, generator: np.random.Generator
    ) -> Batch:
        rows = np.zeros((len(samples), length, 4), np.int64)
        targets = np.zeros((len(samples), length), np.int64)
        verdicts = np.full((len(samples), length, len(layout.VERDICTS)), np.nan, np.float32)
        for index, sample in enumerate(samples):
            rows[index, : len(sample.rows)] = sample.rows
            targets[index, : len(sample.rows)] = sample.targets
            for row, verdict in sample.verdicts.items():
                verdicts[index, row] = verdict
        flat = rows.reshape(-1, 4)
        voices = np.repeat([sample.voice for sample in samples], length, axis=0)
        modes = np.repeat([sample.mode for sample in samples], length)
        words, log_chances = self._softmax_words(flat[:, 0], word_count, generator)
        return Batch(
            length,
            words,
            log_chances,
            np.searchsorted(words, flat[:, 0]),
            np.searchsorted(words, targets.ravel()),
            layout.places(flat, voices, modes),
            verdicts.reshape(len(flat), -1),
        )

    def _softmax_words(
        self, needed: np.ndarray, count: int, generator: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Priority sampling: a fixed number of words whose weighted sum estimates the full one."""
        if count >= len(self.appeal):
            return np.arange(len(self.appeal)), np.zeros(len(self.appeal), np.float32)
        appeal = self.appeal.copy()
        appeal[:FIRST_WORD] = appeal[needed] = np.inf
        priority = appeal / (1 - generator.random(len(appeal), np.float32))
        order = np.argpartition(-priority, count)
        words = np.sort(order[:count])
        return words, np.log(np.minimum(1, appeal[words] / priority[order[count]]))

    def _training_sample(self, document: int, rng: Random) -> Sample | None:
        topic, lines = self._passage(document, rng)
        if not lines or sum(map(len, lines)) + len(lines) > layout.MAX_POEM_ROWS:
            return None
        kind, voice = self.data.kind[document], self._voice(document, lines)
        if kind == Kind.VERSE and rng.random() < ANONYMOUS_SHARE:
            voice = voice._replace(author=ANY_AUTHOR)
        if kind == Kind.TAUGHT and rng.random() < MADE_UP_TOPIC_SHARE:
            topic = self.prompter.topic([token for line in lines for token in line], topic, rng)
        if kind == Kind.RATED:
            verdicts, flawed = tuple(self.data.verdicts[document]), set(range(len(lines)))
        else:
            spoiled, verdicts = self._spoil(lines, topic, kind, voice, rng)
            flawed = {number for number, line in enumerate(lines) if line != spoiled[number]}
            lines = spoiled
        if rng.random() < READING_SHARE:
            return self._read(topic, lines, voice, verdicts, imitate=not flawed)
        return self._written(topic, lines, voice, _line_order(len(lines), rng), flawed, verdicts)

    def _spoil(
        self, lines: Lines, topic: list[int], kind: Kind, voice: Voice, rng: Random
    ) -> tuple[Lines, Verdicts]:
        """Now and then, the lines with a fault; and what the critic should say of them."""
        draw = rng.random()
        if draw < SPOILED_WORD_SHARE and (spoiled := self.corrupter.spoil_word(lines, rng)):
            return spoiled, BROKEN
        if draw > 1 - FOREIGN_LINE_SHARE and (
            spoiled := self.corrupter.swap_line(lines, topic, kind, voice.rhythm, rng)
        ):
            return spoiled, DISCONNECTED
        return lines, SOUND

    def _written(
        self,
        topic: list[int],
        lines: Lines,
        voice: Voice,
        order: list[int],
        flawed: Collection[int] = (),
        verdicts: Verdicts = SOUND,
    ) -> Sample:
        """Each line ends with a verdict on all so far. From the first flawed line on, that is
        `verdicts`, and the words are no longer imitated."""
        rows = layout.topic_rows(topic)
        poem = layout.poem_rows(lines, order, self.syllables, WRITING)
        targets = [layout.PAD] * len(rows)
        judged, is_sound = {}, True
        for line in order:
            is_sound &= line not in flawed
            targets += [token * is_sound for token in (*lines[line][::-1], LINE)]
            judged[len(targets) - 1] = SOUND if is_sound else verdicts
        return Sample(rows + poem, targets, voice, WRITING, judged)

    def _read(
        self, topic: list[int], lines: Lines, voice: Voice, verdicts: Verdicts, imitate: bool
    ) -> Sample:
        rows = layout.reading_rows(lines, topic, self.syllables)
        targets = [row[0] * imitate for row in rows[1:]] + [layout.PAD]
        return Sample(rows, targets, voice, READING, {len(rows) - 1: verdicts})

    def _voice(self, document: int, lines: Lines) -> Voice:
        return Voice(int(self.data.author[document]), int(self.data.rhythm[document]), len(lines))

    def _passage(self, document: int, rng: Random) -> tuple[list[int], Lines]:
        """A topic and up to eight lines."""
        start, end = self.starts[document], self.starts[document + 1]
        kind = self.data.kind[document]
        if kind >= Kind.TAUGHT:
            tokens = self.data.tokens[start:end].tolist()
            topic_length = self.data.topic_length[document]
            return tokens[:topic_length], _split_lines(tokens[topic_length:])
        # Start at the first sentence after a random point; the opening gets its fair share.
        point = max(start, rng.randint(start - 20, max(start - 20, end - 25)))
        window = self.data.tokens[point : min(end, point + 200)].tolist()
        opening = 0 if point == start else _next_opening(window, kind == Kind.VERSE)
        cut = _stanza if kind == Kind.VERSE else self._prose_lines
        lines = cut(window[opening:], rng)
        passage = [token for line in lines for token in line]
        context = window[:opening] + window[opening + len(passage) :][:CONTEXT_TOKENS]
        return self.prompter.topic(passage, context, rng), lines

    def _prose_lines(self, tokens: list[int], rng: Random) -> Lines:
        """Sentences cut into lines of a verse's length, so that prose teaches the same task."""
        wanted, width = rng.randint(12, 32), rng.randint(7, 12)
        lines: Lines = [[]]
        count = syllables = 0
        leans = False
        for token in tokens:
            if token == LINE:
                continue
            if token >= FIRST_WORD and syllables >= width and not leans:
                if len(lines) == layout.MAX_LINES:
                    break
                lines.append([])
                syllables = 0
            lines[-1].append(token)
            count, syllables = count + 1, syllables + self.syllables[token]
            leans = self.prompter.role[token] in (Role.PREPOSITION, Role.NEGATION)
            if token in _ENDS and count >= wanted:
                break
        return lines if count >= 4 else []


def _split_lines(tokens: list[int]) -> Lines:
    """The whole lines among the tokens."""
    lines: Lines = [[]]
    for token in tokens:
        if token == LINE:
            lines.append([])
        else:
            lines[-1].append(token)
    return lines[:-1]


def _next_opening(tokens: list[int], whole_lines: bool) -> int:
    for index, (token, following) in enumerate(zip(tokens, tokens[1:], strict=False)):
        if token in _ENDS and (following == LINE or not whole_lines):
            return index + 1 + (following == LINE)
    return len(tokens)


def _stanza(tokens: list[int], rng: Random) -> Lines:
    """Lines up to the end of a sentence."""
    lines = _split_lines(tokens)[: layout.MAX_LINES]
    wanted = rng.choice((2, 3, 4, 4, 4, 4, 4, 4, 5, 6, 8))
    ends = (count for count in range(wanted, len(lines)) if lines[count - 1][-1] in _ENDS)
    lines = lines[: next(ends, len(lines))]
    return lines if len(lines) > 1 else []


def _line_order(count: int, rng: Random) -> list[int]:
    draw = rng.random()
    if draw < 0.55:
        return layout.couplet_order(count)
    if draw < 0.8:
        return list(range(count))
    return list(range(count))[::-1] if draw < 0.9 else rng.sample(range(count), count)
