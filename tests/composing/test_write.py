"""The guarantees, checked on the finished text by the definitions of meter and rhyme."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from verse_ext import copying

from composer import Composer, ModelError, RequestError, UnknownPoetError
from composer.composing.lexicon import fingerprint
from composer.contest.rules import poem_fault
from composer.files import shipped_models
from composer.prosody.meter import METERS, fit, patterns, shape_of
from composer.prosody.rhyme import near_key, rhymes, same_word
from composer.russian.decency import is_indecent
from composer.russian.morphology import lemmas
from composer.russian.reading import Reading
from composer.training.shipped_poets import SHIPPED_POETS

TOPIC = "Старый маяк светит рыбакам"


def said(poem):
    lines = filter(None, poem.stressed.lower().replace("\n ", " ").split("\n"))
    return [
        list(map(Reading.parse, re.findall("[а-яё\u0301]+(?:-[а-яё\u0301]+)*", one)))
        for one in lines
    ]


def fits(line, pattern):
    start = 0
    for word in line:
        if fit(pattern, start, shape_of(word)) is None:
            return False
        start += word.syllables
    return start == len(pattern)


def assert_form(poem):
    lines = said(poem)
    for line, ending in zip(lines, poem.endings, strict=True):
        options = patterns(poem.meter, poem.feet, "mfd".index(ending))
        assert any(fits(line, pattern) for pattern in options), poem.stressed
    size = len(poem.scheme)
    for start in range(0, len(lines), size):
        ends = zip(poem.scheme, (line[-1] for line in lines[start : start + size]), strict=True)
        for (letter, word), (other_letter, other) in combinations(ends, 2):
            if letter == other_letter != "-":
                near = near_key(word) == near_key(other) and not same_word(word, other)
                assert near if poem.poet == "mayakovskij" else rhymes(word, other), poem.stressed


def lemmas_of(poem):
    return {lemma for line in said(poem) for word in line for lemma in lemmas(word.text)}


@pytest.fixture
def write(composer):
    return lambda topic=TOPIC, **options: composer.write(
        topic, **{"effort": "fast", "random_seed": 1, "deadline": 30} | options
    )


@pytest.mark.parametrize("poet", SHIPPED_POETS)
def test_each_poet_writes_in_a_form_of_his_own(composer, write, poet):
    poem = write(poet=poet)
    assert poem_fault(poem.text) is None
    assert poem.stressed.replace("\u0301", "") == poem.text
    assert_form(poem)
    assert (poem.meter, poem.feet) in {habit[:2] for habit in composer.models.poets[poet].habits}
    assert {"маяк", "рыбак"} <= lemmas_of(poem)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    meter=st.sampled_from(list(METERS)),
    feet=st.integers(2, 6),
    scheme=st.text("ABC-", min_size=3, max_size=8),
    poet=st.sampled_from(["blok", "mayakovskij"]),
)
def test_any_form_is_kept(composer, meter, feet, scheme, poet):
    form = {"meter": meter, "feet": feet, "scheme": scheme}
    poem = composer.write(TOPIC, poet, effort="fast", random_seed=2, deadline=30, **form)
    assert (poem.meter, poem.feet, poem.scheme) == (meter, feet, scheme)
    assert poem_fault(poem.text) is None
    assert_form(poem)


WORDS = "сука Дурак не в ё ъ ь МКС д'Арк кто-то 2018 5-й 0 , . — ж Аааааааааааа море <b>".split()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=9) | st.text("абвеёийя-", max_size=12)))
def test_any_topic_gives_a_decent_russian_poem(composer, words):
    poem = composer.write(" ".join(words)[:1000], effort="fast", random_seed=3, deadline=30)
    assert poem_fault(poem.text) is None
    assert re.fullmatch("[а-яёА-ЯЁ,.!?—:;… \n-]+", poem.text)
    assert not any(is_indecent(word.text) for line in said(poem) for word in line)
    assert_form(poem)


@pytest.mark.parametrize(
    ("options", "endings"),
    [({"scheme": "aBBa"}, "mffm"), ({"scheme": "ABAB", "endings": "dmdm"}, "dmdm")],
)
def test_endings(write, options, endings):
    poem = write(**options)
    assert poem.endings == endings
    assert_form(poem)


def test_unseen_words_keep_their_stress_and_capitals(write):
    stressed = write("Зульфия чинит коллайдер", effort="normal").stressed
    assert re.search("Зульфи[яиюеё]\u0301", stressed)
    assert "олла\u0301йдер" in stressed


def test_a_keyword_that_fits_no_line_is_reported_and_the_form_stands(write):
    poem = write("рентгеноэлектрокардиографический кабинет", meter="iamb", feet=3)
    assert (poem.keywords, poem.omitted) == (["кабинет"], ["рентгеноэлектрокардиографический"])
    assert_form(poem)


def test_a_topic_without_russian_words_is_noted(write):
    assert "no word" in write("falling snow").notes[0]
    assert write("").notes == []


def test_one_seed_gives_one_poem_on_any_thread(write):
    poem = write(random_seed=None)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: write(random_seed=poem.random_seed), range(3))) == [poem] * 3
    assert len({write(random_seed=seed).text for seed in range(5)}) > 2


def test_variants_differ_in_their_rhymes(write):
    ends = [frozenset(line[-1] for line in said(poem)) for poem in write(variants=3)]
    assert len(set(ends)) == 3


def test_a_deadline_already_past_still_gives_a_poem(write):
    assert_form(write(effort="best", deadline=1e-6))


def test_steps_stay_within_eight_printed_lines(write):
    for scheme, steps in (("ABAB", 4), ("AABCCB", 2), ("ABABCDCD", 0)):
        printed = write(poet="mayakovskij", scheme=scheme, feet=4).text.split("\n")
        indented = sum(line.startswith(" ") for line in printed)
        assert len(printed) - indented == len(scheme)
        assert min(1, steps) <= indented <= steps


def test_known_verse_is_recognised(composer):
    def is_copied(*lines):
        text = fingerprint(line.split() for line in lines)
        return copying.is_copied(composer.models.lexicon.known_verse, text)

    assert is_copied("Я помню чудное мгновенье")
    assert is_copied("он помню чудное мгновенье", "передо мной явилась кошка")
    assert not is_copied("Я помню чудное варенье")


def test_the_search_will_not_repeat_a_known_line(write):
    lines = write(scheme="ABABCDCD").lines
    fresh = Composer(threads=1)
    known = fresh.models.lexicon.known_verse = fresh.models.lexicon.known_verse.copy()
    copying.remember(known, fingerprint(re.findall(r"[\w-]+", line) for line in lines))
    again = fresh.write(TOPIC, scheme="ABABCDCD", effort="fast", random_seed=1, deadline=30).lines
    long_lines = {line for line in lines if len(re.findall(r"[\w-]+", line)) >= 4}
    assert long_lines and not long_lines & set(again)


def test_include_and_avoid(write):
    poem = write(include=["чайка", "Ольга"], avoid=["маяки", "свет"])
    assert {"чайка", "ольга"} <= lemmas_of(poem)
    assert not {"маяк", "свет"} & lemmas_of(poem)


def test_a_first_line_sets_the_form(write):
    poem = write(first_line="Буря мглою небо кроет,")
    assert (poem.lines[0], poem.meter, poem.feet) == ("Буря мглою небо кроет,", "trochee", 4)
    assert_form(poem)


def test_kept_lines_stay_and_the_rest_rhyme_with_them(write):
    first = write(scheme="ABAB")
    poem = write(keep={2: first.lines[1], 3: first.lines[2]}, scheme="ABAB", random_seed=9)
    assert poem.lines[1:3] == first.lines[1:3]
    assert_form(poem)


@pytest.mark.parametrize("word", ["кот", "Маяк", "весна", "Анастасия"])
def test_acrostic(write, word):
    assert "".join(line[0] for line in write(acrostic=word).lines) == word.upper()


@pytest.mark.parametrize(
    ("options", "scheme", "stanzas"),
    [
        ({"form": "sonnet"}, "ABBAABBACCDEED", [4, 4, 3, 3]),
        ({"form": "onegin"}, "ABABCCDDEFFEGG", [14]),
        ({"form": "couplets", "stanzas": 3}, "AABB", [4, 4, 4]),
    ],
)
def test_long_forms(write, options, scheme, stanzas):
    poem = write(**options)
    assert poem.scheme == scheme
    assert [len(stanza.split("\n")) for stanza in poem.text.split("\n\n")] == stanzas
    assert len(set(poem.lines)) == len(poem.lines)
    assert_form(poem)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": "а" * 1001}, "limit is 1,000"),
        ({"topic": None}, "topic must be a string"),
        ({"feet": 9}, "feet must be"),
        ({"scheme": "AB"}, "3 to 8 letters"),
        ({"scheme": "ABAB", "endings": "fmmm"}, "lines 1 and 3 rhyme"),
        ({"colour": "red"}, "unknown option 'colour'"),
        ({"include": ["дурак"]}, "obscene or insulting"),
        ({"include": ["море"], "avoid": ["моря"]}, "both included and avoided"),
        (
            {"include": ["достопримечательность"], "feet": 2, "meter": "iamb"},
            "достопримечательность",
        ),
        ({"acrostic": "мышь"}, "«ы»"),
        ({"acrostic": "весна", "scheme": "ABAB"}, "5 letters for 4 lines"),
        ({"first_line": "Буря мглою небо кроет", "meter": "iamb"}, "line 1 breaks the meter"),
        ({"first_line": "Вдали стоит зелёный тигр", "scheme": "AAA"}, "rhymes with «тигр»"),
        ({"keep": {9: "Шумит река"}}, "line 9 is kept"),
        ({"keep": {1: "Шумит река", 3: "Цветёт сирень"}, "scheme": "ABAB"}, "must rhyme"),
    ],
)
def test_an_impossible_request_names_its_cause(write, options, message):
    with pytest.raises(RequestError, match=message):
        write(**options)


def test_an_unknown_poet_lists_the_known(write):
    with pytest.raises(UnknownPoetError, match="lermontov"):
        write(poet="../poets/blok")


@pytest.mark.parametrize("damage", ["missing", "cut", "altered"])
@pytest.mark.parametrize(
    "name",
    "lexicon.npz known_verse.bin ngrams.arpa network/step.onnx network/embedder.onnx "
    "network/tables.json poets/blok/poet.json poets/blok/ngrams.arpa".split(),
)
def test_a_bad_model_file_is_named(tmp_path, name, damage):
    folder = shutil.copytree(
        shipped_models(),
        tmp_path / "lm",
        copy_function=lambda a, b: tmp_path.joinpath(b).symlink_to(a),
    )
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    half = len(content) // 2
    if damage != "missing":
        rest = b"" if damage == "cut" else bytes(64) + content[half + 64 :]
        (folder / name).write_bytes(content[:half] + rest)
    with pytest.raises(ModelError, match=name):
        Composer(folder, threads=1).write(TOPIC, "blok", effort="fast")


@pytest.mark.parametrize(
    ("topic", "stressed"),
    [("На двери висит ржавый замок", "замо́к"), ("На горе стоит старинный замок", "за́мок")],
)
def test_the_topic_settles_its_homograph(write, topic, stressed):
    poem = write(topic, include=["замок"], effort="normal")
    assert {one.marked for line in said(poem) for one in line if one.text == "замок"} == {stressed}
