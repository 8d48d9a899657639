"""A finished poem."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from composer.composing import render
from composer.composing.plan import Plan
from composer.composing.poets import Poet
from composer.composing.request import ENDINGS
from composer.composing.topic import Keyword
from composer.russian.text import ACUTE

NOT_UNDERSTOOD = "no word of the topic was understood, so the poem is on the poet's own themes"


@dataclass(frozen=True)
class Poem:
    text: str
    stressed: str  # the text with U+0301 on every word of two syllables or more
    lines: list[str]  # one for each line of verse, without steps or blank lines
    poet: str
    meter: str
    feet: int
    scheme: str  # of one stanza
    endings: str  # m, f or d for each line
    keywords: list[str]  # the topic's words that the poem has, in some form
    omitted: list[str]  # those that it had no room for
    random_seed: int  # the same request with this seed gives this poem again
    notes: list[str]

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def finish(
    tokens: Sequence[Sequence[str]],
    plan: Plan,
    poet: Poet,
    topic: str,
    keywords: Sequence[Keyword],
    used: Collection[int],
    random_seed: int,
) -> Poem:
    capitals = not poet.steps or bool(plan.lines[0].initial)
    lines = [
        render.set_given(planned.given) if planned.given else text
        for planned, text in zip(plan.lines, render.set_lines(tokens, capitals), strict=True)
    ]
    stressed = "\n".join(
        "\n" * (number > 0 and number in plan.stanza_starts) + text
        for number, text in enumerate(
            render.in_steps(lines) if poet.steps and not capitals else lines
        )
    )
    return Poem(
        text=stressed.replace(ACUTE, ""),
        stressed=stressed,
        lines=[line.replace(ACUTE, "") for line in lines],
        poet=poet.id,
        meter=plan.meter,
        feet=plan.feet,
        scheme=plan.scheme,
        endings="".join(ENDINGS[min(line.ending, 2)] for line in plan.lines),
        keywords=[keyword.text for number, keyword in enumerate(keywords) if number in used],
        omitted=[keyword.text for number, keyword in enumerate(keywords) if number not in used],
        random_seed=random_seed,
        notes=[NOT_UNDERSTOOD] if topic.strip() and not keywords else [],
    )
