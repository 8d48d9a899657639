"""Plans a poem: its meter, and each line's rhythm, rhyme and first letter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from composer.composing import automaton
from composer.composing.automaton import Rhythms
from composer.composing.features import describe
from composer.composing.given import GivenLine, read_given
from composer.composing.poets import Habit, Poet
from composer.composing.request import ENDINGS, MAX_FEET, NAMED_FORMS, UNRHYMED, Request
from composer.composing.topic import Keyword
from composer.composing.tuning import Tuning
from composer.errors import RequestError
from composer.prosody.meter import METERS, patterns, shape_of
from composer.prosody.rhyme import near_key
from composer.russian.text import clean, is_word, without_yo

NO_RHYME = -1
# Stanzas for an acrostic's last letters, by their number.
_SHORT_SCHEMES = {3: "aaa", 5: "AbAAb", 6: "AAbCCb", 7: "AbAbCCb"}


@dataclass(frozen=True)
class LinePlan:
    rhythms: Rhythms
    ending: int
    rhyme: int  # lines of one number rhyme
    rhyme_size: int  # how many lines of the poem have that number
    initial: str
    given: GivenLine | None

    @property
    def syllables(self) -> int:
        return len(self.rhythms[0])


@dataclass(frozen=True)
class Plan:
    meter: str
    feet: int
    scheme: str  # of one stanza
    lines: tuple[LinePlan, ...]
    parts: tuple[range, ...]  # the lines that are written together
    stanza_starts: frozenset[int]

    def fits(self, keyword: Keyword) -> bool:
        return _fits(keyword.forms, [line.rhythms for line in self.lines if not line.given])


def make_plan(
    request: Request, poet: Poet, keywords: Sequence[Keyword], tuning: Tuning, rng: Random
) -> Plan:
    """Whatever the request leaves open is drawn from the poet's habits."""
    named = NAMED_FORMS.get(request.form or "")
    meter, given = read_given(request.given_lines, request.meter or (named and named.meter))
    feet = request.feet or (named and named.feet) or _feet_of(given)
    acrostic = _acrostic_letters(request.acrostic)
    habit = _draw_habit(poet, meter, feet, keywords, given, tuning, rng)
    stanzas = _stanza_schemes(request, habit, len(acrostic))
    scheme = "".join(stanzas[0])
    if request.endings and len(request.endings) != len(scheme):
        raise RequestError(f"endings has {len(request.endings)} letters for {len(scheme)} lines")

    letters = [(index, letter) for index, one in enumerate(stanzas) for letter in "".join(one)]
    if acrostic and len(acrostic) != len(letters):
        raise RequestError(f"the acrostic has {len(acrostic)} letters for {len(letters)} lines")
    _check_given(given, len(letters), acrostic)
    rhymes = [letters.index(key) if _is_rhymed(key, letters) else NO_RHYME for key in letters]
    endings = _endings(request, habit, [letter for _, letter in letters], rhymes, given)
    lines = tuple(
        LinePlan(
            _rhythms(habit.meter, habit.feet, ending, rng),
            ending,
            rhyme,
            rhymes.count(rhyme),
            acrostic[number : number + 1],
            given.get(number),
        )
        for number, (rhyme, ending) in enumerate(zip(rhymes, endings, strict=True))
    )
    parts: list[range] = []
    starts = set()
    for stanza in stanzas:
        for index, part in enumerate(stanza):
            start = parts[-1].stop if parts else 0
            parts.append(range(start, start + len(part)))
            starts |= {start} if index == 0 or (named and named.spaced) else set()
    shown = request.scheme or scheme.upper()
    return Plan(habit.meter, habit.feet, shown, lines, tuple(parts), frozenset(starts))


def _feet_of(given: dict[int, GivenLine]) -> int | None:
    if not given:
        return None
    feet = Counter(line.feet for line in given.values()).most_common(1)[0][0]
    return max(2, min(MAX_FEET, feet))


def _acrostic_letters(acrostic: str | None) -> str:
    if acrostic is None:
        return ""
    letters = without_yo("".join(filter(str.isalnum, clean(acrostic))).lower())
    if not is_word(letters) or not 3 <= len(letters) <= 32:
        raise RequestError("the acrostic must have 3 to 32 Russian letters")
    if silent := sorted(set(letters) & set("ъыь")):
        raise RequestError(f"the acrostic has «{silent[0]}», which no Russian word begins with")
    return letters


def _draw_habit(
    poet: Poet,
    meter: str | None,
    feet: int | None,
    keywords: Sequence[Keyword],
    given: dict[int, GivenLine],
    tuning: Tuning,
    rng: Random,
) -> Habit:
    """A form that he used, as near as may be to what was asked, with room for the keywords."""
    habits = [one for one in poet.habits if meter in (None, one.meter) and feet in (None, one.feet)]
    if not habits:
        usual_feet = feet or (3 if METERS[meter or "iamb"].gaps == (2,) else 4)
        habits = [one._replace(meter=meter or one.meter, feet=usual_feet) for one in poet.habits]
    habits = [one for one in habits if not _clash(one.scheme, given)] or habits
    room = {}
    for form in {(one.meter, one.feet) for one in habits}:
        lines = [_rhythms(*form, ending, Random(0)) for ending in (0, 1)]
        unfit = sum(not _fits(one.forms[: one.typed_forms], lines) for one in keywords[:4])
        room[form] = tuning.unfit_keyword**unfit
    weights = [one.quatrains**tuning.habit_power * room[one.meter, one.feet] for one in habits]
    return rng.choices(habits, weights)[0]


def _clash(scheme: str, given: dict[int, GivenLine]) -> bool:
    """Whether the scheme disagrees with the way that the given lines rhyme."""
    lines = [(scheme[number], line) for number, line in given.items() if number < len(scheme)]
    return any(
        (first == second) != (near_key(one.last_word) == near_key(other.last_word))
        for (first, one), (second, other) in combinations(lines, 2)
    )


def _fits(forms: Sequence[str], lines: Sequence[Rhythms]) -> bool:
    return any(automaton.has_place(shape_of(describe(form).reading), lines) for form in forms)


def _stanza_schemes(request: Request, habit: Habit, letters: int) -> list[tuple[str, ...]]:
    """Each stanza as the schemes of its parts."""
    if request.form:
        return [NAMED_FORMS[request.form].parts] * request.stanzas
    if request.scheme or not letters:
        return [(request.scheme or habit.scheme,)] * request.stanzas
    whole, rest = divmod(letters, 4)
    if rest == 0:
        return [(habit.scheme,)] * whole
    last = 3 if rest == 3 else rest + 4
    schemes = [habit.scheme] * ((letters - last) // 4) + [_SHORT_SCHEMES[last]]
    return [(scheme,) for scheme in schemes]


def _is_rhymed(key: tuple[int, str], letters: list[tuple[int, str]]) -> bool:
    return key[1] != UNRHYMED and letters.count(key) > 1


def _check_given(given: dict[int, GivenLine], count: int, acrostic: str) -> None:
    for number, line in given.items():
        if number >= count:
            raise RequestError(f"line {number + 1} is kept, but the poem has {count} lines")
        if acrostic and without_yo(line.readings[0].text[0]) != acrostic[number]:
            raise RequestError(f"line {number + 1} does not begin with the acrostic's letter")
    if len(given) == count:
        raise RequestError("every line is kept, so there is nothing to write")


def _endings(
    request: Request,
    habit: Habit,
    letters: list[str],
    rhymes: list[int],
    given: dict[int, GivenLine],
) -> list[int]:
    """As asked; else by the letters' case; else alternating from rhyme to rhyme."""
    groups = [number if rhyme == NO_RHYME else rhyme for number, rhyme in enumerate(rhymes)]
    scheme = request.scheme or ""
    if request.endings:
        asked = [
            ENDINGS.index(request.endings[n % len(request.endings)]) for n in range(len(groups))
        ]
    elif scheme.isupper() or scheme.islower() or scheme == UNRHYMED * max(1, len(scheme)):
        first = int(habit.scheme[0].isupper())
        asked = []
        for number, group in enumerate(groups):
            asked.append(asked[group] if group < number else 1 - asked[-1] if asked else first)
    else:
        asked = [int(letter.isupper() or letter == UNRHYMED) for letter in letters]
    if given and not request.endings and given[min(given)].ending == 1 - asked[min(given)]:
        asked = [1 - ending for ending in asked]  # keep the alternation, starting the other way
    endings: dict[int, int] = {}
    last_words: dict[int, int] = {}
    for number, line in given.items():
        other = last_words.setdefault(groups[number], number)
        if near_key(given[other].last_word) != near_key(line.last_word):
            raise RequestError(f"by the scheme, lines {other + 1} and {number + 1} must rhyme")
        if request.endings and line.ending != asked[number]:
            raise RequestError(f"line {number + 1} does not have the ending that endings gives it")
        endings[groups[number]] = line.ending
    for number, group in enumerate(groups):
        if endings.setdefault(group, asked[number]) != asked[number] and request.endings:
            raise RequestError(f"lines {group + 1} and {number + 1} rhyme, so need one ending")
    return [endings[group] for group in groups]


def _rhythms(meter: str, feet: int, ending: int, rng: Random) -> Rhythms:
    """A strict meter has one pattern. Dolnik gets all the patterns of one of its fuller lengths."""
    options = patterns(meter, feet, ending)
    lengths = sorted(map(len, options))
    length = rng.choice(lengths[len(lengths) // 3 : max(1, len(lengths) - 1)])
    return tuple(pattern for pattern in options if len(pattern) == length)
