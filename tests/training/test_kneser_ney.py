import math
import random

import kenlm
import pytest

from composer.training.kneser_ney import write_arpa

ROUNDING = 0.005  # the file keeps two decimals of each log10


def model_of(sentences, min_counts, folder):
    write_arpa(sentences, folder / "model.arpa", min_counts)
    return kenlm.Model(str(folder / "model.arpa"))


# «а б» and «а в». The discounts fall back to 0.5 and 1. а, б and в each follow one word, and </s>
# two, so half of the mass is left to share among five words, <unk> included:
# P(а) = 0.5/5 + 0.1 = 0.2 and P(</s>) = 1/5 + 0.1 = 0.3. Every context keeps back a half, too.
# `lmplz -o 2 --discount_fallback` gives the same figures.
@pytest.mark.parametrize(
    ("line", "chances"),
    [
        ("а б", [1 / 2 + 0.5 * 0.2, 0.5 / 2 + 0.5 * 0.2, 0.5 / 1 + 0.5 * 0.3]),
        ("б а", [0.5 * 0.2, 0.5 * 0.2, 0.5 * 0.3]),
        ("я", [0.5 * 0.1, 0.3]),
    ],
)
def test_scores_worked_out_by_hand(tmp_path, line, chances):
    model = model_of([["а", "б"], ["а", "в"]], (1, 1), tmp_path)
    scores = [score for score, _, _ in model.full_scores(line)]
    assert scores == pytest.approx(list(map(math.log10, chances)), abs=2 * ROUNDING)


def test_a_word_that_follows_many_words_beats_a_commoner_one_that_follows_one(tmp_path):
    sentences = [["сан", "франциско"]] * 9 + [[word, "город"] for word in "абв"]
    model = model_of(sentences, (1, 1), tmp_path)
    assert model.score("город", False, False) > model.score("франциско", False, False)


@pytest.mark.parametrize("min_counts", [(1, 1, 1), (1, 2, 2), (3, 7, 7)])
def test_chances_sum_to_one_after_any_history(tmp_path, min_counts):
    rng = random.Random(1)
    words, weights = [f"w{n}" for n in range(400)], [1 / (n + 1) for n in range(400)]
    sentences = [rng.choices(words, weights, k=rng.randint(1, 6)) for _ in range(800)]
    model = model_of(sentences, min_counts, tmp_path)
    vocabulary = [*(word for word in words if word in model), "</s>", "<unk>"]
    for history in [[], ["unseen"], *sentences[:40]]:
        before = model.score(" ".join(history), eos=False)
        after = (model.score(" ".join([*history, word]), eos=False) for word in vocabulary)
        total = sum(10 ** (score - before) for score in after)
        assert math.log10(total) == pytest.approx(0, abs=3 * ROUNDING)


def test_rare_ngrams_are_left_out(tmp_path):
    model = model_of([["а", "б"], ["а", "б"], ["а", "в"]], (1, 2), tmp_path)
    matched = {word: list(model.full_scores(f"а {word}"))[1][1] for word in "бв"}
    assert matched == {"б": 2, "в": 1}
