"""Counts the forms that a poet uses."""

from collections import Counter
from collections.abc import Iterable, Sequence

from composer.composing.poets import Habit
from composer.composing.request import MAX_FEET
from composer.prosody.rhyme import near_key
from composer.prosody.rhythm import Line, best_meter

MIN_FEET = 3  # shorter lines leave no room for a topic
KEPT_HABITS = 12
_RHYMED_PAIRS = {"ABAB": ((0, 2), (1, 3)), "AABB": ((0, 1), (2, 3)), "ABBA": ((0, 3), (1, 2))}


def count_habits(poems: Iterable[Sequence[list[str]]]) -> tuple[Habit, ...]:
    """The commonest forms among the rhymed, metrical quatrains of tokenised poems."""
    counts: Counter[tuple[str, int, str]] = Counter()
    for lines in poems:
        start = 0
        while start + 4 <= len(lines):
            form = _form(list(lines[start : start + 4]))
            counts.update([form] if form else [])
            start += 4 if form else 1
    return tuple(Habit(*form, count) for form, count in counts.most_common(KEPT_HABITS))


def _form(quatrain: list[list[str]]) -> tuple[str, int, str] | None:
    rhythm = best_meter(quatrain)
    lines = rhythm.lines
    if not rhythm.meter or any(line.breaks or not line.feet or line.ending > 1 for line in lines):
        return None
    feet = [line.feet for line in lines]
    # Dolnik alternates longer and shorter lines as a matter of course.
    if not MIN_FEET <= max(feet) <= MAX_FEET or max(feet) - min(feet) > (rhythm.meter == "dolnik"):
        return None
    sounds = list(map(_sound, lines))
    for scheme, pairs in _RHYMED_PAIRS.items():
        if len(set(sounds)) == 2 and all(sounds[one] == sounds[other] for one, other in pairs):
            cased = (c if line.ending else c.lower() for c, line in zip(scheme, lines, strict=True))
            return rhythm.meter, max(feet), "".join(cased)
    return None


def _sound(line: Line) -> tuple[int, str]:
    return line.ending, near_key([one for one in line.readings if one and one.syllables][-1])
