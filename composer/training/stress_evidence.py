"""Weighs the sources' opinions on a word against what the corpus shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from composer.prosody.meter import Weight, shape_of
from composer.prosody.rhythm import Line, best_rhythm, gives_up_stress, word_of, words_of
from composer.russian.accents import Shares, normalized
from composer.russian.reading import Reading
from composer.russian.text import FOREIGN, without_yo
from composer.training.corpus import Document

STRICT_METERS = ("iamb", "trochee", "dactyl", "amphibrach", "anapest")
STRICT_POEM = 0.15  # the share of broken lines in a poem that still counts as a witness
FEWEST_DOTTED = 2  # words with ё that show a text to print it
RIVAL, RIVAL_SPELLING = 0.3, 0.03  # the prior of a second stress, and of a second choice of е or ё
RAREST_LISTED = 0.03  # the share below which a source's reading is obscure
RAREST_SPELLING = 0.15  # the same for a second choice of е or ё, on which print is careless
# A reading that no source gives must be forced by the meter this often, and in this share of uses.
FEWEST_WITNESSES, RAREST_UNLISTED = 3, 0.1
NOISE = 0.02  # the chance that a line puts a word in a place that does not suit it

Beats = tuple[int, ...]  # the syllables of a word on which the meter allows its stress


@dataclass
class Evidence:
    """All that is known of one spelling."""

    prior: Shares  # what the sources say, in imagined occurrences
    listed: list[Reading]  # the readings that a dictionary vouches for
    verse: int = 0
    prose: int = 0
    beats: Counter[Beats] = field(default_factory=Counter)
    spelt: dict[str, int] = field(default_factory=dict)  # from `count_spellings`


def opinions(
    silero: tuple[Reading, float], listed: list[Reading], dotted: list[Reading]
) -> Evidence:
    """Combine Silero's reading, the dictionaries', and those that the corpus spells with ё."""
    guessed, confidence = silero
    vouched = listed or [one for one in dotted if one.stress == guessed.stress]
    prior = dict.fromkeys(vouched, 1.5 if len(vouched) == 1 else RIVAL)
    respelt = [one for one in vouched if one.stress == guessed.stress and one != guessed]
    if guessed in vouched:
        prior |= dict.fromkeys(respelt, RIVAL_SPELLING)
    if respelt and guessed not in vouched:
        prior[guessed] = RIVAL_SPELLING
    else:
        prior[guessed] = prior.get(guessed, 0.0) + max(confidence, 0.1) ** 2
    return Evidence(prior, listed)


def count_beats(poems: Iterable[Document], priors: dict[str, Shares]) -> dict[str, Counter[Beats]]:
    """Where the beats fall on each word, in strict poems and lines that no other word breaks."""
    look_up = cache(lambda token: word_of(normalized(priors[without_yo(token.lower())])))
    counts: dict[str, Counter[Beats]] = defaultdict(Counter)
    for poem in poems:
        lines = [line for line in poem.lines if FOREIGN not in line]
        words = [words_of(line, look_up) for line in lines]
        meter, read = best_rhythm(words, [True] * len(lines), STRICT_METERS)
        if meter and sum(bool(line.breaks) for line in read) <= STRICT_POEM * len(read):
            for line in read:
                for spelling, beats in _witnesses(line):
                    counts[spelling][beats] += 1
    return dict(counts)


def _witnesses(line: Line) -> Iterable[tuple[str, Beats]]:
    previous = ""
    for place, (reading, start) in enumerate(zip(line.readings, line.starts, strict=True)):
        if reading and reading.syllables > 1 and line.breaks in ([], [place]) and line.feet > 2:
            end = start + reading.syllables
            beats = tuple(at - start for at in range(start, end) if line.pattern[at])
            weak = shape_of(reading).weight == Weight.CLITIC
            if beats and not weak and not gives_up_stress(previous, reading.text):
                yield without_yo(reading.text), beats if True in line.pattern[end:] else beats[-1:]
        previous = reading.text if reading else ""


def count_spellings(documents: Iterable[Document], priors: dict[str, Shares]) -> Counter[str]:
    """The words of the documents that print every ё, so that е in them means е."""
    needs_yo = {word for word, prior in priors.items() if all("ё" in one.text for one in prior)}
    counts: Counter[str] = Counter()
    for document in documents:
        words = [token.lower() for line in document.lines for token in line]
        dotted = {without_yo(word) for word in words if "ё" in word}
        if len(dotted & needs_yo) >= FEWEST_DOTTED and needs_yo.isdisjoint(words):
            counts.update(words)
    return counts


def weigh(evidence: Evidence) -> Shares:
    """Each reading's share of the word's occurrences; 0 for one too obscure to list."""
    prior = evidence.prior | dict.fromkeys(_forced_by_meter(evidence), 0.05)
    if len(prior) == 1:
        return dict.fromkeys(prior, 1.0)
    in_verse = _split_by_spelling(_shares_in_verse(prior, evidence.beats), evidence.spelt)
    # Prose is silent on stress: it is read like verse, unless all sources give one reading.
    in_prose = (
        normalized(evidence.prior) if len(evidence.prior) == 1 and evidence.listed else in_verse
    )
    shares = normalized(
        {
            one: in_verse[one] * (evidence.verse + 1) + in_prose.get(one, 0) * evidence.prose
            for one in prior
        }
    )
    main = next(iter(shares))
    return {
        one: share if one == main or _deserves_a_place(one, share, evidence) else 0.0
        for one, share in shares.items()
        if one == main or one in evidence.prior or _witness_count(one.stress, evidence)
    }


def _split_by_spelling(shares: Shares, spelt: dict[str, int]) -> Shares:
    """The meter cannot tell все from всё; the texts that print ё can."""
    counts = {}
    for one, share in shares.items():  # «звезды» without dots is mostly звезды́, not зве́зды
        spelt_alike = sum(shares[other] for other in shares if other.text == one.text)
        counts[one] = spelt.get(one.text, 0) * share / spelt_alike
    split: Shares = {}
    for stress in {one.stress for one in shares}:
        alike = {one: share for one, share in shares.items() if one.stress == stress}
        parts = normalized({one: counts[one] + part for one, part in normalized(alike).items()})
        split |= {one: part * sum(alike.values()) for one, part in parts.items()}
    return split


def _witness_count(stress: int, evidence: Evidence) -> int:
    """The lines that allow this stress and none that a source gives, or allow it alone."""
    given = {one.stress for one in evidence.prior}
    return sum(
        count
        for beats, count in evidence.beats.items()
        if stress in beats and given.isdisjoint(set(beats) - {stress})
    )


def _forced_by_meter(evidence: Evidence) -> list[Reading]:
    """New readings. One line can overrule a guess; a dictionary takes several."""
    main = max(evidence.prior, key=evidence.prior.__getitem__)
    text = without_yo(main.text) if main.text[main.stressed_letter] == "ё" else main.text
    given = {one.stress for one in evidence.prior}
    fewest = FEWEST_WITNESSES if evidence.listed else 1
    fewest = max(fewest, round(RAREST_LISTED * evidence.beats.total()))
    stresses = [
        stress
        for stress in range(main.syllables)
        if stress not in given and _witness_count(stress, evidence) >= fewest
    ]
    stresses.sort(key=lambda stress: (-_witness_count(stress, evidence), abs(stress - main.stress)))
    return [Reading(text, stress) for stress in stresses[:1]]


def _shares_in_verse(prior: Shares, beats: Counter[Beats]) -> Shares:
    """Expectation maximisation: a line that suits several readings is split between them."""
    shares = normalized(prior)
    for _ in range(60 if beats else 0):
        counts = dict(prior)
        for allowed, count in beats.items():
            chances = {one: shares[one] * (1 if one.stress in allowed else NOISE) for one in shares}
            for one, chance in normalized(chances).items():
                counts[one] += count * chance
        shares = normalized(counts)
    return shares


def _deserves_a_place(reading: Reading, share: float, evidence: Evidence) -> bool:
    respelt = [one for one in evidence.prior if one.stress == reading.stress and one != reading]
    if any(evidence.prior[one] > evidence.prior.get(reading, 0) for one in respelt):
        return reading in evidence.listed and share >= RAREST_SPELLING
    if reading in evidence.listed:
        return share >= RAREST_LISTED
    fewest = FEWEST_WITNESSES if evidence.listed else 1
    return share >= RAREST_UNLISTED and _witness_count(reading.stress, evidence) >= fewest
