from collections import Counter
from itertools import product

from composer.russian.reading import Reading
from composer.russian.text import tokenize
from composer.training.corpus import Document
from composer.training.guesser import train_guesser
from composer.training.stress_evidence import count_beats, count_spellings, opinions, weigh

FIRST, SECOND = Reading("ланита", 0), Reading("ланита", 1)


def weighed(listed, beats, guessed=FIRST):
    evidence = opinions((guessed, 0.9), listed, [])
    evidence.beats = Counter(beats)
    evidence.verse = evidence.beats.total()
    return [one for one, share in weigh(evidence).items() if share]


def test_the_meter_overrules_a_guess():
    assert weighed([], {}) == [FIRST]
    assert weighed([], {(1,): 5}) == [SECOND]


def test_a_few_bad_lines_do_not_overrule_a_dictionary():
    assert weighed([FIRST], {(0, 2): 50, (1,): 2}) == [FIRST]
    assert weighed([FIRST], {(0, 2): 50, (1,): 20}) == [FIRST, SECOND]


def test_a_listed_reading_that_verse_never_has_is_obscure():
    assert weighed([FIRST, SECOND], {(1,): 100}) == [SECOND]


def test_beats_are_counted_in_strict_verse():
    marked = "бу́ря мгло́ю небо́ кро́ет ви́хри сне́жные крутя́".split()
    priors = {Reading.parse(word).text: {Reading.parse(word): 1.0} for word in marked}
    lines = ["Буря мглою небо кроет"] + ["Вихри снежные крутя"] * 7
    beats = count_beats([Document("poet", list(map(tokenize, lines)))], priors)
    assert beats["небо"] == {(0,): 1}
    assert beats["снежные"] == {(0, 2): 7}
    assert "буря" not in beats  # another word breaks its line


def test_only_texts_that_print_yo_count_for_spelling():
    priors = {"еще": {Reading("ещё", 1): 1.0}, "ее": {Reading("её", 1): 1.0}}
    texts = ["все ещё ждут её", "все еще ждет ее", "всё"]
    counts = count_spellings([Document("prose", [text.split()]) for text in texts], priors)
    assert (counts["все"], counts["всё"]) == (1, 0)


def test_the_guesser_learns_a_rule_and_is_measured_on_other_lemmas():
    stems = map("".join, product("бвгдзкп", "аиу", "лмнр", "аиу", "бвгд"))
    words = [
        Reading(stem + ending, stress)
        for stem in stems
        for ending, stress in (("ация", 2), ("ский", 1))
    ]
    _, report = train_guesser(words, [])
    assert 0 < report["words"] < len(words) / 10
    assert report["accuracy"] > 0.99
