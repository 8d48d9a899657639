"""These need the `accents` extra."""

import json
import lzma
from importlib.util import find_spec

import pytest

from composer.prosody.rhyme_index import near_words
from composer.russian.accents import Accents
from composer.russian.reading import Reading
from composer.training import accents as building
from composer.training.readings import read_corpus

pytestmark = pytest.mark.skipif(not find_spec("silero_stress"), reason="needs the accents extra")

POEM = "Твоей руки коснулся ветер,\nИ руки тянутся к перу,\nНе слышно никого на свете"
PROSE = "Все люди пришли в старинный замок.\nОн повесил на дверь замок и всё забыл.\n"


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "prose").mkdir()
    poem = json.dumps({"author": "poet", "text": POEM, "split": "train"})
    (tmp_path / "poetry.jsonl.xz").write_bytes(lzma.compress(f"{poem}\n{poem}\n".encode()))
    prose = PROSE + "Он не знал, и не ждал, и не звал.\n" * 30 + "Он нё спал до утра.\n" + PROSE * 9
    (tmp_path / "prose" / "tales.txt.xz").write_bytes(lzma.compress(prose.encode()))
    return tmp_path


def test_a_corpus_is_read_aloud(corpus):
    poem, _, prose, *_ = read_corpus(corpus)
    assert (poem.meter, prose.meter) == ("iamb", "prose")
    assert [line[1] for line in poem.lines[:2]] == ["руки́", "ру́ки"]
    assert " ".join(prose.lines[0]) == "Все́ лю́ди пришли́ в стари́нный за́мок ."
    assert "замо́к" in prose.lines[1]


def test_a_dictionary_is_built(corpus, monkeypatch):
    monkeypatch.setattr(
        building, "wiktionary", dict
    )  # its million forms take minutes to learn from
    building.build_accents(corpus, corpus / "built")
    built = Accents(corpus / "built")
    assert set(built.readings("руки")) == {Reading("руки", 0), Reading("руки", 1)}
    assert built.readings("не") == (Reading("не", 0),)  # in spite of the misprint
    assert built.knows("старинными") and not built.knows("коллайдер")
    assert Reading("свете", 0) in [one.reading for one in near_words(Reading("ветер", 0), built)]
