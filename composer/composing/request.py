"""What can be asked of the composer, checked before any work is done."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from composer.composing.tuning import EFFORTS
from composer.contest.rules import MAX_LINE_LENGTH, MAX_LINES, MAX_TOPIC_LENGTH, MIN_LINES
from composer.errors import RequestError
from composer.prosody.meter import METERS

MIN_FEET, MAX_FEET = 2, 6
MAX_VARIANTS = 10
MAX_STANZAS = 8
MAX_INCLUDED, MAX_AVOIDED = 6, 100
MAX_RANDOM_SEED = 2**53 - 1  # JavaScript keeps whole numbers exact up to here
MAX_DEADLINE = 60.0
ENDINGS = "mfd"  # masculine, feminine, dactylic: 0, 1 and 2 syllables after the last stress
UNRHYMED = "-"


class NamedForm(NamedTuple):
    parts: tuple[str, ...]  # each is written with the one before it in view
    meter: str | None = None
    feet: int | None = None
    spaced: bool = False  # blank lines stand between the parts


NAMED_FORMS = {
    "couplets": NamedForm(("AAbb",)),
    "sonnet": NamedForm(("AbbA", "AbbA", "ccD", "eeD"), "iamb", 5, spaced=True),
    "onegin": NamedForm(("AbAb", "CCdd", "EffE", "gg"), "iamb", 4),
}


@dataclass(frozen=True)
class Request:
    """docs/writing.md explains each field. None leaves the choice to the poet's habits."""

    topic: str
    poet: str = "pushkin"
    meter: str | None = None
    feet: int | None = None
    scheme: str | None = None
    endings: str | None = None
    form: str | None = None
    stanzas: int = 1
    include: Sequence[str] = ()
    avoid: Sequence[str] = ()
    first_line: str | None = None
    keep: Mapping[int, str] = field(default_factory=dict)
    acrostic: str | None = None
    effort: str = "normal"
    variants: int | None = None
    random_seed: int | None = None
    deadline: float | None = None

    def __post_init__(self) -> None:
        _check_text("topic", self.topic, MAX_TOPIC_LENGTH)
        _check_text("poet", self.poet, 100)
        _check_choice("effort", self.effort, EFFORTS)
        _check_number("stanzas", self.stanzas, 1, MAX_STANZAS)
        _check_words("include", self.include, MAX_INCLUDED)
        _check_words("avoid", self.avoid, MAX_AVOIDED)
        for name, choices in (("meter", METERS), ("form", NAMED_FORMS)):
            if getattr(self, name) is not None:
                _check_choice(name, getattr(self, name), choices)
        for name, least, most in (
            ("feet", MIN_FEET, MAX_FEET),
            ("variants", 1, MAX_VARIANTS),
            ("random_seed", 0, MAX_RANDOM_SEED),
        ):
            if getattr(self, name) is not None:
                _check_number(name, getattr(self, name), least, most)
        for name in ("scheme", "endings", "first_line", "acrostic"):
            if getattr(self, name) is not None:
                _check_text(name, getattr(self, name), MAX_LINE_LENGTH)
        self._check_deadline()
        self._check_scheme()
        self._check_kept_lines()

    @property
    def given_lines(self) -> dict[int, str]:
        """The user's own lines, counted from 0."""
        first = {} if self.first_line is None else {0: self.first_line}
        return {number - 1: line for number, line in self.keep.items()} | first

    def _check_deadline(self) -> None:
        seconds = self.deadline
        if seconds is not None and not (
            type(seconds) in (int, float) and 0 < seconds <= MAX_DEADLINE
        ):
            raise RequestError(f"deadline must be above 0 and at most {MAX_DEADLINE:g} seconds")

    def _check_scheme(self) -> None:
        if self.endings is not None and not re.fullmatch(f"[{ENDINGS}]+", self.endings):
            raise RequestError("endings must be a letter for each line, m, f or d, such as fmfm")
        if self.scheme is None:
            return
        if self.form is not None:
            raise RequestError(f"the form {self.form!r} has its own scheme: give form or scheme")
        if not re.fullmatch(f"[A-Za-zА-Яа-я-]{{{MIN_LINES},{MAX_LINES}}}", self.scheme):
            raise RequestError(
                f"scheme must be {MIN_LINES} to {MAX_LINES} letters, with - for an unrhymed line, "
                f"such as ABAB; got {self.scheme!r}"
            )

    def _check_kept_lines(self) -> None:
        if not isinstance(self.keep, Mapping):
            raise RequestError("keep must map line numbers to lines")
        for number, line in self.keep.items():
            _check_number("a line number in keep", number, 1, 14 * MAX_STANZAS)
            _check_text(f"kept line {number}", line, MAX_LINE_LENGTH)
        if self.first_line is not None and 1 in self.keep:
            raise RequestError("line 1 is given twice: as first_line and in keep")


def _check_text(name: str, value: object, longest: int) -> None:
    if not isinstance(value, str):
        raise RequestError(f"{name} must be a string")
    if len(value) > longest:
        raise RequestError(f"{name} has {len(value):,} characters; the limit is {longest:,}")


def _check_choice(name: str, value: object, choices: Mapping[str, object]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise RequestError(f"{name} must be one of: {', '.join(choices)}")


def _check_number(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise RequestError(f"{name} must be a whole number from {least} to {most}")


def _check_words(name: str, words: object, most: int) -> None:
    if not isinstance(words, list | tuple) or len(words) > most:
        raise RequestError(f"{name} must be a list of at most {most} words")
    for word in words:
        _check_text(f"a word in {name}", word, 40)
