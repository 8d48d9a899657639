import pytest

from composer.composing.ngrams import spelling
from composer.composing.topic import understand


def prompt(topic):
    return " ".join(understand(topic).tokens).replace("\u0301", "")


@pytest.mark.parametrize(
    ("topic", "read"),
    [
        ("Пёс не догнал кошку.", "пёс не догнал кошку"),
        ("ТУМАН НАД РЕКОЙ", "туман над рекой"),
        ("привет наташа", "привет Наташа"),
        ("Надежда не гаснет", "надежда не гаснет"),
        ("<i>снег</i> &amp; лёд", "снег лёд"),
        ("мне 7 лет, hello", "мне семь лет"),
        ("идиот, снова град", "снова град"),
        ("лес лес лес", "лес"),
        ("\ud83d 𘐐", ""),
    ],
)
def test_what_the_network_reads(topic, read):
    assert prompt(topic) == read


def test_a_long_topic_is_reduced_to_its_central_sentence():
    topic = (
        "Итак. Вулканы возникают над трещинами в земной коре. Лава вулкана остывает медленно, "
        "а пепел вулкана поднимается на много вёрст и ложится на окрестные поля, сады и дороги."
    )
    assert prompt(topic) == "вулканы возникают над трещинами в земной коре"


def test_nouns_come_first_and_requests_are_no_keywords():
    keywords = understand("напиши стих про весёлого бобра").keywords
    assert [keyword.text for keyword in keywords] == ["бобра", "весёлого"]


def test_a_feminine_surname_stays_feminine():
    [_, surname] = understand("Марина Цветаева").keywords
    assert "цветаев" not in set(map(spelling, surname.forms))
    assert all(form[0].isupper() for form in surname.forms)


@pytest.mark.parametrize(
    ("topic", "lemma", "unwelcome"),
    [
        ("поздравь деда с днём окончания войны", "кровь", True),
        ("тихий вечер", "смерть", True),
        ("война пришла в город", "смерть", False),
        ("Иван идёт домой", "жалкий", True),
        ("дырявый забор", "жалкий", False),
        ("тёте 70 лет", "двадцать", True),
        ("тёте 70 лет", "семьдесят", False),
    ],
)
def test_tone(topic, lemma, unwelcome):
    assert (lemma in understand(topic).unwelcome) == unwelcome


@pytest.mark.parametrize(
    ("topic", "stressed"),
    [
        ("шумят серые волны", "во́лны"),
        ("гребень высокой волны", "волны́"),
        ("огни большого города", "го́рода"),
        ("спят большие города", "города́"),
    ],
)
def test_grammar_settles_a_homograph(topic, stressed):
    [noun] = [one for one in understand(topic).keywords if one.text == topic.split()[-1]]
    assert [form for form in noun.forms if spelling(form) == noun.text] == [stressed]


def test_forms_that_read_as_another_word_are_left_out():
    forms = set(map(spelling, understand("Химики и физики спорят").keywords[1].forms))
    assert "физиков" in forms
    assert not forms & {"физика", "физике", "физику"}
