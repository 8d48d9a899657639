"""Counts the forms that a poet uses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_low

from composer.composing.poets import Habit
from composer.composing.request import MAX_FEET
from composer.prosody.rhythm import Line, Rhythm, best_meter
from composer.russian.sound import ending_of

MIN_FEET = 3  # shorter lines leave no room for a topic
MOST_DOLNIK_BEATS = 4  # the ear loses count of more
KEPT_HABITS = 12
DOLNIK = "dolnik"
_RHYMED_PAIRS = {"ABAB": ((0, 2), (1, 3)), "AABB": ((0, 1), (2, 3)), "ABBA": ((0, 3), (1, 2))}

Form = tuple[str, int, str]


def count_habits(poems: Iterable[Sequence[list[str]]]) -> tuple[Habit, ...]:
    """The commonest forms among the rhymed quatrains of tokenised poems.

    Accentual verse counts as dolnik, the nearest meter that we write. Dolnik is kept only where it
    is the poet's main meter: from anyone else it reads as a strict meter gone wrong.
    """
    counts: Counter[Form] = Counter()
    for lines in poems:
        start = 0
        while start + 4 <= len(lines):
            form = _form(best_meter(list(lines[start : start + 4])))
            counts.update([form] if form else [])
            start += 4 if form else 1
    loose = sum(count for (meter, _, _), count in counts.items() if meter == DOLNIK)
    mostly_loose = 2 * loose > counts.total()
    habits = (
        Habit(*form, n) for form, n in counts.most_common() if mostly_loose or form[0] != DOLNIK
    )
    return tuple(habits)[:KEPT_HABITS]


def _form(rhythm: Rhythm) -> Form | None:
    feet = [line.feet for line in rhythm.lines]
    if min(feet) < 2 or not (scheme := _scheme(rhythm.lines)):
        return None
    if rhythm.meter in (None, DOLNIK):
        return DOLNIK, max(MIN_FEET, min(MOST_DOLNIK_BEATS, median_low(sorted(feet)[1:]))), scheme
    is_regular = len(set(feet)) == 1 and not any(line.breaks for line in rhythm.lines)
    return (
        (str(rhythm.meter), feet[0], scheme)
        if is_regular and MIN_FEET <= feet[0] <= MAX_FEET
        else None
    )


def _scheme(lines: list[Line]) -> str | None:
    """By the stressed vowels and endings alone, so that the boldest rhymes count too."""
    ends = [[one for one in line.readings if one and one.syllables][-1] for line in lines]
    sounds = [(ending_of(end).vowel, end.stress < end.syllables - 1) for end in ends]
    for scheme, pairs in _RHYMED_PAIRS.items():
        if len(set(sounds)) == 2 and all(sounds[one] == sounds[other] for one, other in pairs):
            return "".join(
                c if is_feminine else c.lower()
                for c, (_, is_feminine) in zip(scheme, sounds, strict=True)
            )
    return None
