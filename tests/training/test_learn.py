import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from verse_ext import copying

from composer import RequestError, learn
from composer.cli.main import main
from composer.composing.lexicon import fingerprint
from composer.composing.ngrams import Ngrams, sentence
from composer.composing.poets import Habit, Poet, Poets
from composer.contest.rules import poem_fault
from composer.training.kneser_ney import write_arpa
from composer.training.learn import MAX_CHARACTERS, nearest_poet
from composer.training.own_verse import read_verse
from composer.training.poet_folder import write_poet

VILLAGE_FILE = Path(__file__).parents[1] / "data" / "village.txt"
VILLAGE = VILLAGE_FILE.read_text(encoding="utf-8")
STANZAS = VILLAGE.strip().split("\n\n")
LONGER = VILLAGE + "\nНад рекой качается фонарик,\nА за ним качается другой.\n"


def verse(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_learned_poet_writes_in_his_own_forms_for_a_composer_that_was_already_running(composer):
    poet = learn("сельский", VILLAGE, full_name="Сельский поэт")
    assert {(habit.meter, habit.feet) for habit in poet.habits} == {("trochee", 5)}
    assert poet.voice in composer.models.network.tables.authors
    assert composer.poets()[-1].name == "Сельский поэт"
    poem = composer.write("Кот спит на окне", "сельский", effort="fast")
    assert (poem.poet, poem.meter, poem.feet) == ("сельский", "trochee", 5)
    assert poem_fault(poem.text) is None


def test_the_command_needs_no_torch_and_other_commands_see_the_poet():
    code = "import sys; sys.modules['torch'] = None; from composer.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", code, "learn", "village", VILLAGE_FILE], check=True)
    assert verse("poets").output.splitlines()[-1].split() == ["village", "village", "trochee", "5"]


def test_his_own_lines_are_added_to_the_filter_against_copying():
    poet, empty = learn("village", VILLAGE), np.zeros(100_000, np.uint8)
    own = [line for line in read_verse(VILLAGE).lines if sum(map(str.isalpha, line)) >= 4]
    assert len(own) > 50
    assert all(copying.is_copied(poet.known_verse(empty), fingerprint([line])) for line in own)
    assert not copying.is_copied(poet.known_verse(empty), fingerprint([own[0][::-1]]))
    assert not empty.any()
    assert Poets()["blok"].known_verse(empty) is empty


def test_the_nearest_poet_is_not_the_one_with_the_smallest_model(tmp_path):
    sea = [["море", "шумит"], ["шумит", "волна"]] * 5 + [[f"слово{n}"] for n in range(200)]
    tiny = [["поле"]]
    poets = []
    for name, lines in (("tiny", tiny), ("sea", sea)):
        habits = (Habit("iamb", 4, "AbAb", 1),)
        poets.append(Poet(name, tmp_path / name, name, name, 0.3, False, False, habits))
        write_poet(poets[-1], [lines])
    write_arpa(map(sentence, sea + tiny), tmp_path / "all.arpa", (1, 1))
    all_verse = Ngrams(tmp_path / "all.arpa")
    unseen = ["чайка", "над", "синей", "бездной"]
    assert nearest_poet([["море", "шумит"], unseen], poets, all_verse).id == "sea"
    assert nearest_poet([["поле"], unseen], poets, all_verse).id == "tiny"


def test_steps_are_noticed():
    stepped = "\n".join(line.replace(" ", "\n\u2003", 1) for line in VILLAGE.split("\n"))
    assert (learn("plain", VILLAGE).steps, learn("stepped", stepped).steps) == (False, True)


def test_unrhymed_verse_takes_the_forms_of_its_nearest_poet():
    poet = learn("blank", VILLAGE.splitlines())
    assert poet.habits == next(one for one in Poets().all() if one.voice == poet.voice).habits


SAVED = {
    "windows": lambda text: text.replace("\n", "\r\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "titles": lambda text: "СТИХИ\n\n" + text.replace("\n\n", "\n\n1915\n\n* * *\n\nОсень\n\n"),
    "numbered": lambda text: "\n".join(
        f"{n}. {line}" if line else "" for n, line in enumerate(text.split("\n"))
    ),
    "stress marks": lambda text: text.replace("ая ", "а\u0301я "),
    "look-alikes": lambda text: text.replace("ро", "po"),
    "a preface": lambda text: (
        "Эти стихи написаны давно, и автор их не помнит. " * 3 + "\n\n" + text
    ),
}


@pytest.mark.parametrize("saved", SAVED)
def test_text_as_people_save_it_gives_the_same_lines(saved):
    assert read_verse(SAVED[saved](VILLAGE)) == read_verse(VILLAGE)


def test_the_contests_json_gives_the_same_poet_as_text(tmp_path, data_folder):
    poems = [{"poet_id": "one", "title": "Заглавие", "content": stanza} for stanza in STANZAS]
    poems.append({"poet_id": "two", "title": "", "content": "Над рекой качается фонарик."})
    (tmp_path / "poems.json").write_text(json.dumps(poems), encoding="utf-8-sig")
    verse("learn", "text", VILLAGE_FILE)
    verse("learn", "json", tmp_path / "poems.json", "--poet-id", "one")
    text, chosen = (data_folder / "poets" / name / "ngrams.arpa" for name in ("text", "json"))
    assert text.read_bytes() == chosen.read_bytes()
    assert "blending the poets 'one', 'two'" in verse("learn", "x", tmp_path / "poems.json").stderr
    assert "фонарик" in Poets()["x"].ngrams
    wrong = verse("learn", "y", tmp_path / "poems.json", "--poet-id", "three")
    assert "the files have: 'one', 'two'" in wrong.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "too little text: 0 Russian words"),
        (STANZAS[0].encode(), "needs at least 500"),
        (" ".join(VILLAGE.split()).encode(), "prose do not count"),
        (b"The rain in Spain\n" * 500, "too little text: 0 Russian words"),
        (VILLAGE.encode("cp1251"), "--encoding"),
        (b'[{"content": "x"', "is not valid JSON"),
        (b'[{"content": "x"}, {"text": "y"}]', 'poem 2 has no "content"'),
        (b'{"content": "x"}', "must be a list"),
    ],
    ids=range(8),
)
def test_unusable_text_is_refused_and_nothing_is_stored(tmp_path, data_folder, content, message):
    (tmp_path / "in").write_bytes(content)
    result = verse("learn", "new", tmp_path / "in")
    assert result.exit_code == 2 and message in result.stderr
    assert not list(data_folder.iterdir())


def test_too_much_text_is_refused():
    with pytest.raises(RequestError, match="the limit is"):
        learn("big", "я" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize(
    "name", ["", ".", "..", "../up", "/abs", "a/b", "a\\b", "a b", "a\n", "a.replaced", "я" * 41]
)
def test_a_name_cannot_be_a_path(data_folder, name):
    with pytest.raises(RequestError, match="a poet's name is"):
        learn(name, VILLAGE)
    assert not list(data_folder.iterdir())


@pytest.mark.parametrize("name", ["pushkin", "Pushkin"])
def test_a_shipped_poet_is_never_replaced(name):
    with pytest.raises(RequestError, match="shipped"):
        learn(name, VILLAGE, replace=True)


def test_a_learned_poet_is_replaced_only_on_request(data_folder):
    poets = Poets()
    learn("village", VILLAGE)
    with pytest.raises(RequestError, match="--replace"):
        learn("village", LONGER)
    assert "фонарик" not in poets["village"].ngrams
    learn("village", LONGER, replace=True)
    assert "фонарик" in poets["village"].ngrams
    assert [path.name for path in (data_folder / "poets").iterdir()] == ["village"]


@pytest.mark.parametrize("renames_done", [0, 1])
def test_an_interrupted_replacement_leaves_the_old_poet(monkeypatch, renames_done):
    learn("village", VILLAGE)
    rename, done = Path.rename, []

    def interrupted(path, target):
        if len(done) == renames_done:
            raise KeyboardInterrupt
        done.append(rename(path, target))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", interrupted)
        learn("village", LONGER, replace=True)
    assert Poets().all()[-1].id == "village"
    assert "фонарик" not in Poets()["village"].ngrams
    learn("village", LONGER, replace=True)
    assert "фонарик" in Poets()["village"].ngrams


def test_his_own_lines_are_not_written_back(composer):
    options = {"effort": "fast", "meter": "trochee", "feet": 5, "random_seed": 1}
    topics = ["Кот спит на окне", "Снег идёт в саду", "Луна над рекой"]
    likeliest = [composer.write(topic, "esenin", **options).text for topic in topics]
    learn("echo", [VILLAGE, *likeliest * 3])

    def long_lines(poems):
        lines = (line for poem in poems for line in read_verse(poem).lines)
        words = (tuple(token.lower() for token in line if token[0].isalpha()) for line in lines)
        return {line for line in words if len(line) >= 4}

    echoes = [composer.write(topic, "echo", **options).text for topic in topics]
    assert long_lines(likeliest) and not long_lines(echoes) & long_lines(likeliest)
