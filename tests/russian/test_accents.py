import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from composer.errors import ModelError
from composer.files import shipped_accents
from composer.russian.accents import Accents, accents
from composer.russian.reading import Reading
from composer.russian.text import ACUTE, without_yo

ONE_READING = """
не нет е лес лет не́бо моя́ ещё её идёт молоко́ му́зыка Москва́ МОСКВЕ́ звёздный трёхэта́жный
кто́-то по-мо́ему тёмно-си́ний всё-таки соверше́нный
"""
HOMOGRAPHS = "руки́/ру́ки все/всё слез/слёз за́мок/замо́к стои́т/сто́ит се́рдца/сердца́ му́ка/мука́"
UNLISTED = """
бозо́нность глокова́тый кракозя́бровый мегаваттиза́ция шмурдяко́вский куздря́нка шмяколо́гия
ярко-малахи́товый трёхпи́ксельный колла́йдер колла́йдер-то
"""


def typed(marked):
    return without_yo(marked.replace(ACUTE, ""))


def reading(marked):
    if "ё" in marked and ACUTE not in marked:
        marked = marked.replace("ё", "ё" + ACUTE)
    return Reading.parse(marked.lower())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(shipped_accents(), tmp_path / "accents")


@pytest.mark.parametrize("marked", ONE_READING.split())
def test_a_plain_word_has_one_reading(marked):
    assert accents().readings(typed(marked)) == (reading(marked),)
    assert accents().knows(typed(marked))


@pytest.mark.parametrize("pair", HOMOGRAPHS.split())
def test_a_homograph_keeps_its_readings(pair):
    both = pair.split("/")
    shares = accents().shares(typed(both[0]))
    assert set(shares) == set(map(reading, both))
    assert sum(shares.values()) == pytest.approx(1)
    assert list(shares.values()) == sorted(shares.values(), reverse=True)


def test_a_typed_yo_narrows_the_readings():
    assert accents().readings("Всё") == (Reading("всё", 0),)
    assert accents().readings("сёла") == (Reading("сёла", 0),)
    assert accents().readings("шмёндрик") == (Reading("шмёндрик", 0),)


def test_an_obscure_reading_is_kept_apart():
    assert accents().readings("потом") == (reading("пото́м"),)
    assert reading("по́том") in accents().obscure_readings("потом")


def test_a_corpus_word_comes_with_its_paradigm():
    for marked in ("интерне́тами", "бло́герами", "лани́тами"):
        assert accents().knows(typed(marked))
        assert accents().readings(typed(marked)) == (reading(marked),)


@pytest.mark.parametrize("marked", UNLISTED.split())
def test_an_unlisted_word_is_guessed(marked):
    assert not accents().knows(typed(marked))
    assert accents().readings(typed(marked)) == (reading(marked),)


@settings(derandomize=True)
@given(st.text("абвеёиклмнорстухъьяТРЁХ-", min_size=1, max_size=90))
def test_any_letters_get_a_reading(word):
    for text, stress in accents().readings(word) or [("none", 0)]:
        assert without_yo(text) == without_yo(word.lower())
        syllables = Reading(text, 0).syllables
        assert stress in (range(syllables) or [-1])


def test_corrections_replace_the_built_readings(folder):
    (folder / "corrections.txt").write_text(
        "\ufeffмузы́ка:3 му́зыка  # as Pushkin has it\r\n", "utf-8"
    )
    assert Accents(folder).shares("Музыка") == {reading("музы́ка"): 0.75, reading("му́зыка"): 0.25}


@pytest.mark.parametrize("line", ["ру́ки но́ги", "ру́ки:0", "ру́ки:many", "hands", "музыка"])
def test_a_bad_correction_is_named(folder, line):
    (folder / "corrections.txt").write_text(f"# fine\n{line}\n", "utf-8")
    with pytest.raises(ModelError, match=r"corrections\.txt.*line 2"):
        Accents(folder)


@pytest.mark.parametrize("name", ["manifest.json", "words.dawg", "guesser.bin"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=f"damaged.*{name}"):
        Accents(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"missing.*{name}"):
        Accents(folder)


def test_another_format_is_refused(folder):
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="format 99"):
        Accents(folder)
