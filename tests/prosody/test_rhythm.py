import pytest

from composer.prosody.meter import HEAVY_OFF_BEAT, fit, patterns, shape_of
from composer.prosody.rhythm import best_meter
from composer.russian.reading import Reading
from composer.russian.text import tokenize

METERS = """
iamb       4 1 Мой дядя самых честных правил
iamb       4 1 Швед, русский — колет, рубит, режет
iamb       4 0 Адмиралтейская игла
iamb       4 0 И не было у них детей
iamb       4 0 Стою перед тобой один
trochee    4 1 Буря мглою небо кроет
dactyl     4 2 Тучки небесные, вечные странники
amphibrach 4 1 Однажды, в студёную зимнюю пору
anapest    4 0 О, весна без конца и без края пришла
dolnik     4 1 Девушка пела в церковном хоре
"""


def rhythm_of(*lines, **options):
    return best_meter(list(map(tokenize, lines)), **options)


@pytest.mark.parametrize("row", METERS.strip().splitlines())
def test_meters(row):
    meter, feet, ending, text = row.split(maxsplit=3)
    rhythm = rhythm_of(text)
    (line,) = rhythm.lines
    assert (rhythm.meter, line.feet, line.ending, line.breaks) == (
        meter,
        int(feet),
        int(ending),
        [],
    )


def test_the_meter_chooses_a_homographs_reading():
    first, second = rhythm_of("Твоей руки коснулся ветер,", "И руки тянутся к перу").lines
    assert first.readings[1] == Reading("руки", 1)
    assert second.readings[1] == Reading("руки", 0)
    assert first.readings[-1] is None


def test_a_break_is_placed():
    good = "Когда не в шутку занемог"
    rhythm = rhythm_of(good, good, "И хорошо думать не мог", meters=["iamb"])
    assert [line.breaks for line in rhythm.lines] == [[], [], [2]]


def test_lines_that_break_the_meter_have_none():
    assert rhythm_of("Буря мглою небо кроет", meters=["iamb"]).meter is None
    assert best_meter([]).meter is None


def test_a_line_with_a_number_has_no_say():
    assert rhythm_of("Буря мглою небо кроет", "Пришла 2 зима").meter == "trochee"


@pytest.mark.parametrize(
    ("marked", "start", "cost"),
    [
        ("зима́", 0, 0),
        ("не́бо", 0, None),
        ("снег", 0, 0),
        ("снег", 2, HEAVY_OFF_BEAT),
        ("пе́ред", 0, 0),
        ("на", 3, None),
        ("зима́", 3, None),
    ],
)
def test_fit_in_two_iambs(marked, start, cost):
    (pattern,) = patterns("iamb", 2, 0)
    assert fit(pattern, start, shape_of(Reading.parse(marked))) == cost
