import pytest

from composer.russian.decency import is_indecent
from composer.russian.morphology import lemma
from composer.russian.numbers import spell_numbers
from composer.russian.reading import Reading
from composer.russian.tagging import tag
from composer.russian.text import tokenize


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("— Мороз и солнце; день!..", "Мороз и солнце ; день !"),
        ("любо\u0301вь и е\u0308лка и мои\u0306", "любовь и ёлка и мой"),
        ("oсень, snow 5", "осень , # #"),
        ("кто-то - там...", "кто-то — там …"),
    ],
)
def test_tokens(line, tokens):
    assert tokenize(line) == tokens.split()


@pytest.mark.parametrize("marked", ["вода́", "ё́лка", "в", "Ростов-на-дону́".lower()])
def test_a_reading_survives_marking(marked):
    assert Reading.parse(marked).marked == marked


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("папе 60 лет", "папе шестьдесят лет"),
        ("с 8 марта", "с восьмым марта"),
        ("от 4 класса", "от четвёртого класса"),
        ("в 2018 году", "в две тысячи восемнадцатом году"),
        ("2 кошки", "две кошки"),
        ("с 50-летием", "с пятидесятилетием"),
        ("5G и 3,5 кг", "5G и 3,5 кг"),
    ],
)
def test_numbers(typed, spelled):
    assert spell_numbers(typed) == spelled


@pytest.mark.parametrize(
    ("sentence", "word", "expected"),
    [
        ("цех по закалке стали", "стали", "сталь"),
        ("дни стали короче", "стали", "стать"),
        ("Физики спорят о времени", "Физики", "физик"),
        ("ворона сидит на суку", "суку", "сук"),
    ],
)
def test_context_settles_the_lemma(sentence, word, expected):
    tokens = tokenize(sentence)
    assert lemma(tag(tokens)[tokens.index(word)]) == expected


@pytest.mark.parametrize("word", "сука Дурак блядь заебал жиды идиот-сосед охуел говном".split())
def test_indecent(word):
    assert is_indecent(word)


@pytest.mark.parametrize(
    "word", "себе страх сухую оскорблять хлеба сук жидкий дурман мандарин".split()
)
def test_lookalikes_of_indecent_words_are_fine(word):
    assert not is_indecent(word)
