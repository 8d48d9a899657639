import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from composer.prosody.rhyme import near_key, rhyme_key, rhymes, same_word
from composer.russian.reading import Reading

EXACT = """
моро́з/нос вода́/звезда́ ро́за/моро́за свет/отве́т све́та/приве́та сон/он сад/ад был/люби́л
смея́ться/бра́тца бои́тся/пти́ца сло́во/родно́го мно́го/доро́га его́/торжество́ стро́го/бо́га
ме́стный/чуде́сный по́здно/гро́зно се́рдце/две́рце со́лнце/око́нце чу́вство/иску́сство
ми́лый/си́лой далёкий/глубо́кой о́пыт/ро́пот по́ле/бо́ли стра́нный/тума́нной ночь/прочь
рожь/нож мяч/плачь моя́/семья́ мои́/соловьи́ души́/глуши́ плечо́/горячо́ лицо́/крыльцо́
ска́зка/ма́ска ло́дка/чётко любо́вь/кровь друг/звук сча́стье/нена́стье коне́чно/поспе́шно
вода́/да кого́-то/забо́та ло́жка/кро́шка но́вая/суро́вая
"""
NEAR = """
моя́/тебя́ люблю́/мою́ любви́/мои́ вода́/мечта́ ве́тер/све́те ро́за/моро́зом ми́лый/си́лы
го́ду/свобо́да путь/иду́т нос/мост дух/друг во́ля/по́ле коне́чно/ве́чно
"""
NONE = """
вода́/рука́ идёт/отве́т мечты́/пути́ ру́ки/реки́ сло́во/мно́го окно́/мой вода́/сад на́до/ра́на
земля́/была́ дом/сон тебе́/стране́
"""
SAME = """
шёл/пришёл пошёл/нашёл шёл/ушёл шёл/подошёл ве́ка/полве́ка де́лать/сде́лать игра́ть/сыгра́ть
люби́ть/разлюби́ть дари́ть/подари́ть бежа́ть/подбежа́ть сча́стье/несча́стье хо́дит/вхо́дит
стать/переста́ть проси́ть/спроси́ть е́хал/прие́хал е́хал/въе́хал свет/рассве́т пойти́/найти́
дру́га/подру́га гори́т/гори́т лете́л/взлете́л крыть/откры́ть был/забы́л
"""


def pairs(table):
    return pytest.mark.parametrize(
        ("first", "second"),
        [pytest.param(*map(Reading.parse, pair.split("/")), id=pair) for pair in table.split()],
    )


@pairs(EXACT)
def test_exact_rhymes(first, second):
    assert rhymes(first, second)
    assert near_key(first) == near_key(second)


@pairs(NEAR)
def test_near_rhymes(first, second):
    assert not rhymes(first, second)
    assert near_key(first) == near_key(second)


@pairs(NONE)
def test_words_that_do_not_rhyme(first, second):
    assert not rhymes(first, second)
    assert near_key(first) != near_key(second)


@pairs(SAME)
def test_a_word_does_not_rhyme_with_its_prefixed_form(first, second):
    assert rhyme_key(first) == rhyme_key(second)
    assert same_word(first, second)
    assert not rhymes(first, second)


@settings(derandomize=True)
@given(st.text("абвгдеёжзийклмнопрстуфхцчшщъыьэюя-", min_size=1), st.integers(0, 9))
def test_any_letters_have_keys(text, stress):
    syllables = Reading(text, 0).syllables
    reading = Reading(text, stress % syllables if syllables else -1)
    assert near_key(reading) == near_key(Reading.parse(reading.marked))
    assert not rhymes(reading, reading)
