import json

import pytest

from composer.composing.rhyme_finder import rhymes
from composer.errors import RequestError, UnknownPoetError
from composer.prosody import rhyme
from composer.russian.reading import Reading


def exact(word, **filters):
    return [one.word for one in rhymes(word, **filters).readings[0].exact]


@pytest.mark.parametrize("word", "мороз вода моя ветер далёкий смеяться родного любовь".split())
def test_the_lists_agree_with_the_searchs_rhyme(word):
    (found,) = rhymes(word, limit=200).readings
    asked = Reading.parse(found.stressed)
    assert found.exact and found.near
    for one in found.exact + found.near:
        offered = Reading.parse(one.stressed.lower())
        assert rhyme.near_key(offered) == rhyme.near_key(asked)
        assert rhyme.rhymes(offered, asked) == (one in found.exact)


def test_rich_and_well_used_rhymes_come_first():
    found = exact("мороз", limit=1000)
    assert found.index("роз") < found.index("нос")
    assert found.index("нос") < found.index("абрикос")
    assert "роз" in found[:10]


def test_a_word_is_not_offered_its_prefixed_forms():
    assert not {"шёл", "пришёл", "нашёл", "пошёл"} & set(exact("ушёл", limit=1000))


def test_a_homograph_gets_both_readings_unless_one_is_marked():
    assert {one.stressed for one in rhymes("Замок").readings} == {"за́мок", "замо́к"}
    assert [one.stressed for one in rhymes(" замо́к ").readings] == ["замо́к"]


def test_an_unknown_word_has_rhymes():
    found = rhymes("куздрянка")
    assert found.guessed and not rhymes("мороз").guessed
    assert "цыганка" in exact("куздрянка")


def test_names_have_capitals_and_indecent_words_are_left_out():
    assert "Москва" in exact("трава", limit=100)
    assert "дурак" not in exact("мрак", limit=1000)


def test_filters():
    assert {one.syllables for one in rhymes("мороз", syllables=3).readings[0].exact} == {3}
    verbs, nouns = (exact("мороз", part_of_speech=part) for part in ("verb", "noun"))
    assert "принёс" in verbs and "вопрос" not in verbs
    assert "вопрос" in nouns and "принёс" not in nouns


def test_a_topic_brings_its_words_forward():
    assert "матрос" in exact("мороз", topic="Корабль в море", limit=5)
    assert "матрос" not in exact("мороз", topic="Фрукты и ягоды")


def test_a_poets_rhymes_are_his_own_words():
    assert "матрос" in exact("мороз", poet="mayakovskij", limit=1000)
    assert "паровоз" not in exact("мороз", poet="pushkin", limit=1000)
    assert "паровоз" in exact("мороз", limit=1000)
    with pytest.raises(UnknownPoetError):
        rhymes("мороз", poet="nobody")


def test_json():
    found = json.loads(json.dumps(rhymes("мороз", limit=1, syllables=1).to_json()))
    assert found["readings"][0]["exact"] == [
        {"word": "роз", "stressed": "ро́з", "syllables": 1, "richness": 1}
    ]


@pytest.mark.parametrize(
    ("word", "filters", "message"),
    [
        *((word, {}, "one word") for word in ("", "frost", "два слова", "вскр", "42")),
        ("я" * 101, {}, "limit is 100"),
        ("мороз", {"limit": 0}, "limit"),
        ("мороз", {"syllables": 0}, "syllables"),
        ("мороз", {"part_of_speech": "thing"}, "noun"),
        ("мороз", {"topic": "hello"}, "topic"),
        ("мороз", {"topic": "море " * 300}, "limit is 1000"),
    ],
)
def test_refusals(word, filters, message):
    with pytest.raises(RequestError, match=message):
        rhymes(word, **filters)
