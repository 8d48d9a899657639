import json
import shutil
from pathlib import Path

import pytest

from composer import ModelError, UnknownPoetError
from composer.composing.poets import Poets

FORMAT_1 = Path(__file__).parents[1] / "data" / "format_1" / "poets" / "village"


@pytest.fixture
def village(data_folder):
    return shutil.copytree(FORMAT_1, data_folder / "poets" / "village")


def edit(folder, **fields):
    path = folder / "poet.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


def test_a_poet_of_format_1_opens_and_writes(village, composer):
    assert composer.models.poets["village"].name == "Сельский поэт"
    poem = composer.write("Кот спит на окне", "village", effort="fast")
    assert (poem.meter, poem.feet) == ("trochee", 5)


def test_a_poet_is_loaded_once_and_again_after_a_change(village):
    poets = Poets()
    assert poets["village"] is poets["village"]
    edit(village, name="Другой")
    assert poets["village"].name == "Другой"
    shutil.rmtree(village)
    with pytest.raises(UnknownPoetError, match="pushkin"):
        poets["village"]


def test_an_id_is_not_a_path(village):
    with pytest.raises(UnknownPoetError, match="village$"):
        Poets()["../poets/village"]


def test_a_shipped_poet_wins_a_clash(village):
    village.rename(village.with_name("blok"))
    assert [poet.name for poet in Poets().all() if poet.id == "blok"] == ["Александр Блок"]


@pytest.mark.parametrize("name", ["poet.json", "ngrams.arpa", "fingerprint.npy", "checksums.json"])
@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"\x00spoilt")])
def test_a_damaged_poet_names_his_file_and_leaves_the_others_alone(village, caplog, name, spoil):
    shutil.copytree(village, village.with_name("whole"))
    spoil(village / name)
    poets = Poets()
    assert [poet.id for poet in poets.all()] == [*poets.shipped, "whole"]
    assert name in caplog.text
    with pytest.raises(ModelError, match=name):
        poets["village"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 2}, "has format 2"),
        ({"habits": []}, "habits must be"),
        ({"habits": [["waltz", 4, "AbAb", 1]]}, "habits must be"),
        ({"habits": [["iamb", 40, "AbAb", 1]]}, "habits must be"),
        ({"voice": ["Блок"]}, "voice must be"),
        ({"style_weight": -1}, "style_weight must be"),
    ],
)
def test_a_slip_in_the_description_is_named(village, fields, message):
    edit(village, **fields)
    with pytest.raises(ModelError, match=message):
        Poets()["village"]


def test_an_unusable_data_folder_leaves_the_shipped_poets(data_folder):
    (data_folder / "poets").write_text("a file")
    assert Poets().all() == list(Poets().shipped.values())
