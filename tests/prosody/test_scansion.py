import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from composer.errors import RequestError
from composer.prosody.scansion import LONGEST_TEXT, scan
from composer.russian.text import ACUTE

STORM = """Буря мглою небо кроет,
Вихри снежные крутя;
То, как зверь, она завоет,
То заплачет, как дитя."""
UNCLE = "Мой дядя самых честных правил,\nКогда не в шутку занемог,\nОн уважать себя заставил\n"
CLOUD = """Вашу мысль,
мечтающую на размягченном мозгу,
как выжиревший лакей на засаленной кушетке,
буду дразнить об окровавленный сердца лоскут:
досыта изъиздеваюсь, нахальный и едкий."""
STEPS = """Светить всегда,
{0}светить везде,
До дней последних
{0}донца,
Светить —
{0}и никаких гвоздей!
Вот лозунг мой —
{0}и солнца!"""

PASTED = {
    "a title": "Зимний вечер\n\n" + STORM,
    "a title with no blank line": "Зимний вечер\n" + STORM,
    "an author and a title": "Пушкин\nЗимний вечер\n\n" + STORM,
    "a title in capitals": "ЗИМНИЙ ВЕЧЕР, ИЛИ БУРЯ!\n" + STORM,
    "stars and a date": "* * *\n" + STORM + "\n\n1825\n",
    "a date in words": STORM + "\n\nЗима 1825 года\n",
    "CRLF and a BOM": "\ufeff" + STORM.replace("\n", "\r\n") + "\r\n",
    "bare CR": STORM.replace("\n", "\r"),
    "double spacing": STORM.replace("\n", "\n\n"),
    "indents": STORM.replace("\nВ", "\n    В").replace("\nТо з", "\n\tТо з"),
    "numbered lines": "\n".join(f"{n}. {line}" for n, line in enumerate(STORM.split("\n"), 1)),
    "a footnote": STORM.replace("крутя", "крутя[1]"),
    "stress marks": STORM.replace("небо", "не́бо").replace("крутя", "крутя́"),
    "Latin look-alikes": STORM.translate(str.maketrans("аеорсТ", "aeopcT")),
    "invisible characters": STORM.replace("снеж", "снеж\u00ad").replace(" ", "\u00a0"),
    "capitals": STORM.upper(),
}
SCHEMES = """
ABAB мороз вода нос звезда
ABBA ветер плечо горячо свете
AABB моя тебя кровь любовь
A-A- вода идёт звезда ответ
---- вода рука стол окно
AA-A мороз нос река берёз
"""


def summary(scansion):
    return scansion.meter, scansion.feet, scansion.scheme


def faults(scansion):
    return [
        (line.number, line.stressed[word.start : word.end].replace(ACUTE, ""), word.fault)
        for line in scansion.lines
        for word in line.breaks
    ]


def test_a_quatrain():
    scansion = scan(STORM)
    assert summary(scansion) == ("trochee", 4, "ABAB")
    assert scansion.stressed.splitlines()[:2] == ["Бу́ря мгло́ю не́бо кро́ет,", "Ви́хри сне́жные крутя́;"]
    assert [line.ending for line in scansion.lines] == [1, 0, 1, 0]
    assert faults(scansion) == []


@pytest.mark.parametrize(
    ("text", "meter"),
    [
        ("Швед, русский — колет, рубит, режет", "iamb"),
        ("Тучки небесные, вечные странники", "dactyl"),
        ("Девушка пела в церковном хоре\nО всех усталых в чужом краю", "dolnik"),
        (CLOUD, "accentual"),
    ],
)
def test_meters(text, meter):
    assert scan(text).meter == meter


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_text_as_people_paste_it(text):
    scansion = scan(text)
    assert summary(scansion) == ("trochee", 4, "ABAB")
    assert faults(scansion) == []
    assert scansion.stressed.replace(ACUTE, "") == text.replace(ACUTE, "")
    assert scansion.stressed.count(ACUTE) == scan(STORM).stressed.count(ACUTE)


@pytest.mark.parametrize("indent", ["\u2003", "\t", " " * 12])
def test_steps_are_one_line(indent):
    scansion = scan(STEPS.format(indent))
    assert summary(scansion) == ("iamb", 4, "ABAB")
    assert [line.number for line in scansion.lines] == [1, 3, 5, 7]


@pytest.mark.parametrize("row", SCHEMES.strip().splitlines())
def test_schemes(row):
    scheme, *words = row.split()
    assert scan("\n".join(f"Вот {word}" for word in words)).scheme == scheme


def test_inexact_rhymes_count_and_are_told_apart():
    assert [(line.rhyme, line.exact_rhyme) for line in scan(CLOUD).lines][1:] == [
        (letter, False) for letter in "ABAB"
    ]
    assert all(line.exact_rhyme for line in scan(STORM).lines)


def test_letters_start_again_unless_a_rhyme_ties_two_stanzas():
    assert scan(STORM + "\n\n" + STORM).scheme == "ABAB ABAB"
    tercets = (
        "Шумит вода,\nГорит звезда,\nСтоит мороз.\n\nТечёт река,\nДрожит рука,\nИ мёрзнет нос."
    )
    assert scan(tercets).scheme == "AAB CCB"


@pytest.mark.parametrize(
    ("line", "word", "fault"),
    [
        ("И хорошо думать не мог", "думать", "stress"),
        ("И лучше придумать ничего", "придумать", "extra syllable"),
        ("Лучше выдумать не мог", "Лучше", "missing syllable"),
    ],
)
def test_one_bad_line_is_a_break_not_another_meter(line, word, fault):
    scansion = scan(UNCLE + line)
    assert scansion.meter == "iamb"
    assert faults(scansion) == [(4, word, fault)]


@pytest.mark.parametrize(
    "stressed",
    [
        "Твое́й руки́ косну́лся ве́тер,\nИ ру́ки тя́нутся к перу́",
        "Стои́т стари́нный за́мок,\nВиси́т на не́м замо́к",
        "И не́ было у ни́х дете́й",
        "Шуми́т высо́кая река́,\nВдали́ темне́ют берега́",
    ],
)
def test_meter_and_rhyme_choose_the_stress(stressed):
    assert scan(stressed.replace(ACUTE, "")).stressed == stressed


def test_the_writers_mark_overrules_the_dictionary():
    scansion = scan(UNCLE + "И лу́чше выду́мать не мог")
    assert scansion.stressed.endswith("И лу́чше выду́мать не мо́г")
    assert [word for _, word, _ in faults(scansion)] == ["выдумать"]


def test_a_song_inside_a_poem_keeps_its_own_meter():
    iambs = UNCLE + "И лучше выдумать не мог."
    scansion = scan("\n\n".join([iambs, STORM, iambs]))
    assert [line.meter for line in scansion.lines[::4]] == ["iamb", "trochee", "iamb"]
    assert (scansion.meter, faults(scansion)) == ("iamb", [])


def test_json_gives_what_a_page_needs_to_draw():
    line = json.loads(json.dumps(scan(STORM).to_json()))["lines"][1]
    word = line["words"][1]
    assert line["stressed"][word["start"] : word["end"]] == "сне́жные"
    assert [line["stressed"][at] for at in word["vowels"]] == ["е", "ы", "е"]
    assert (word["stress"], word["beats"], word["fault"], line["rhyme"]) == (0, [0, 2], None, "B")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no Russian"),
        ("Only a Latin line, 42", "no Russian"),
        ("я" * (LONGEST_TEXT + 1), "limit"),
    ],
    ids=["empty", "English", "too long"],
)
def test_refusals(text, message):
    with pytest.raises(RequestError, match=message):
        scan(text)


PIECES = [*"аеёиоуяйбвкнстьъЯoyz7-—.,' \t\n\r", "\n\n", "не было ", "на ", "тся", "трех"]
PIECES += ["\u0301", "\u0300", "\u0306", "\u0308", "\u00ad", "\u2003", "\u200b"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
@example("ма" * 5000)
@example(" " * 100_000 + "нет")
@example("мама мыла раму " * 2000)
def test_only_stress_marks_are_added(text):
    scansion = scan("Да " + text)
    assert scansion.stressed.replace(ACUTE, "") == "Да " + text.replace(ACUTE, "")
    assert len(scansion.scheme.replace(" ", "")) == len(scansion.lines)
