import random
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from composer.cli.main import main
from composer.errors import RequestError
from composer.evaluation import senteval
from composer.evaluation.senteval.encoders import navec_idf, navec_mean
from composer.evaluation.senteval.engine import Params
from composer.evaluation.senteval.scoring import retrieve
from composer.evaluation.senteval.tasks import TASKS


def numbers(params, batch):
    """The encoder of these tests, whose sentences are their own vectors."""
    return np.array(batch, float)


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(("\ufeff" + "\r\n".join(lines) + "\r\n\r\n").encode())


def points(seed, count=120):
    """Points that keep clear of both axes."""
    draw = random.Random(seed)
    return [[draw.choice([-1, 1]) * draw.uniform(1, 2) for _ in "xy"] for _ in range(count)]


def evaluate(folder, task, batcher=numbers, prepare=None, **params):
    return senteval.engine.SE({"task_path": str(folder), **params}, batcher, prepare).eval(task)


ROWS = {
    "MRPC": lambda x, y: f"{x}\t{y}\t{int(x * y > 0)}",
    "TREC": lambda x, y: f"{'NUM:dist' if x > 0 else 'HUM:desc'} {x} {y}",
    "STS": lambda x, y: f"news\tsource\t2012\t1\t{5 - abs(x - y)}\t{x}\t{y}",
    "SICK": lambda x, y: f"1\t{x}\t{y}\t{5 - abs(x - y)}\tNEUTRAL",
}


@pytest.mark.parametrize("name", [name for name in TASKS if name != "TopicPoem"])
def test_each_task_tells_a_perfect_encoder_from_a_blind_one(tmp_path, name):
    task, row = TASKS[name], ROWS.get(name, lambda x, y: f"{x}\t{y}\t{int(x > 0)}")
    for file in filter(None, task.files):
        write(tmp_path / task.folder / file, [row(*point) for point in points(file)])
    perfect = evaluate(tmp_path, name)
    blind = evaluate(tmp_path, name, lambda params, batch: np.ones((len(batch), 2)))
    best = 1 if task.metric == "pearson" else 100
    assert perfect[task.metric] == pytest.approx(best, rel=0.01)
    assert blind[task.metric] < 0.65 * best
    assert (perfect["method"], perfect["ntest"]) == ("test split", 120)


def test_the_test_split_is_not_learned_from(tmp_path):
    for file, sign in [("train.csv", 1), ("dev.csv", 1), ("test.csv", -1)]:
        rows = [f"{x} {y}\t{int(sign * x > 0)}" for x, y in points(file)]
        write(tmp_path / "SST/binary" / file, rows)
    result = evaluate(tmp_path, "SST2")
    assert (result["devacc"], result["acc"]) == (100, 0)


def test_without_a_train_split_the_rows_are_cross_validated_once_each(tmp_path):
    draw = np.random.default_rng(0)
    rows = [" ".join(map(str, draw.normal(size=200))) + f"\t{n % 2}" for n in range(100)]
    write(tmp_path / "SST/binary/dev.csv", rows)
    write(tmp_path / "SST/binary/test.csv", rows)
    result = evaluate(tmp_path, "SST2", kfold=4)
    assert (result["method"], result["ntest"]) == ("4-fold cross-validation", 100)
    assert result["acc"] < 65  # noise: only a leak between folds could do better


def test_hidden_units_learn_what_a_line_cannot(tmp_path):
    rows = [f"{x} {y}\t{int(x * y > 0)}" for x, y in points(0)]
    write(tmp_path / "SST/binary/dev.csv", rows)
    linear, mlp = (
        evaluate(tmp_path, "SST2", kfold=2, classifier={"nhid": nhid, "optim": "rmsprop"})["acc"]
        for nhid in (0, 50)
    )
    assert linear < 75 < 95 < mlp


def test_an_encoder_written_for_senteval_runs_unchanged(tmp_path):
    rows = [f"кот номер {n}\t0" for n in range(20)] + [f"пёс номер {n}\t1" for n in range(20)]
    write(tmp_path / "SST/binary/dev.csv", rows)
    sizes = []

    def prepare(params, samples):
        assert params.current_task == "SST2" and params.vocabulary is None
        params.vocabulary = sorted({word for sample in samples for word in sample})

    def batcher(params, batch):
        sizes.append(len(batch))
        return np.vstack([[word in words for word in params["vocabulary"]] for words in batch])

    results = evaluate(tmp_path, ["SST2", "TagCl"], batcher, prepare, batch_size=16)
    assert (results["SST2"]["acc"], sizes) == (100, [16, 16, 8])
    assert str(tmp_path / "Tags classifier") in results["TagCl"]["missing"]


def test_the_seed_decides_the_sample(tmp_path):
    write(tmp_path / "STS/sts_dev.csv", [ROWS["STS"](*point) for point in points(0)])
    first, again, other = (evaluate(tmp_path, "STS", max_rows=50, seed=s) for s in (1, 1, 2))
    assert first["ntest"] == 50
    assert list(first["yhat"]) == list(again["yhat"]) != list(other["yhat"])


@pytest.mark.parametrize(
    ("rows", "batcher", "message"),
    [
        (["1\t0", "2;1"], numbers, "dev.csv, line 2"),
        ([], numbers, "dev.csv is empty"),
        (["1\t0", "2\t1"], numbers, "SST2 cannot be scored"),
        (["1\t0", "nan\t1"], numbers, "NaN"),
        (["1\t0", "2\t1"], lambda params, batch: np.ones((1, 3)), "shape (1, 3) for 2 sentences"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, rows, batcher, message):
    write(tmp_path / "SST/binary/dev.csv", rows)
    with pytest.raises(RequestError, match=re.escape(message)):
        evaluate(tmp_path, "SST2", batcher)


def test_ranks_are_by_cosine_and_ties_count_against():
    queries = np.array([[1, 0], [1, 0.1], [0, 0]])
    documents = np.array([[1, 0], [9, 9], [0, 1]])
    assert retrieve(queries, documents)["mrr"] == pytest.approx((1 + 1 / 2 + 1 / 3) / 3)
    assert retrieve(np.eye(600), np.eye(600))["recall_at_1"] == 100


def test_idf_favours_the_rare_word_and_unknown_words_are_ignored():
    params, weighted = Params(), navec_idf()
    weighted.prepare(params, [["и", "море"]] + [["и"]] * 50)
    sea, noisy, plain, nothing = navec_mean().batcher(
        params, [["море"], ["Море,", "ъъъ", "42"], ["и", "море"], ["?"]]
    )
    assert np.allclose(sea, noisy) and sea.any() and not nothing.any()
    assert weighted.batcher(params, [["и", "море"]])[0] @ sea > plain @ sea + 0.2


@pytest.fixture
def embeddings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    return lambda *words: CliRunner().invoke(main, ["embeddings", *words], catch_exceptions=False)


def test_the_command_prints_a_table_and_what_it_left_out(embeddings, tmp_path):
    examples = [
        "blok|Корабль в океане|Плывёт по морю пароход / Матросы смотрят на волну",
        "blok|Зимняя погода|Мороз и снег / Метёт метель",
        "blok|Футбольный матч|Вратарь поймал у штанги мяч / Забит в ворота гол",
    ]
    write(tmp_path / "teaching/examples.txt", examples)
    result = embeddings()
    assert result.exit_code == 0
    assert result.stdout.startswith("| encoder | TopicPoem | ms a sentence |\n")
    assert "| navec-mean | 100.0 |" in result.stdout and "| navec-idf | 100.0 |" in result.stdout
    assert "- SICK: not run: none of sick_train.csv" in result.stdout
    assert "minilm is left out: it needs" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "nothing could be scored"),
        (["--encoder", "minilm"], "nothing could be scored"),
        (["--encoder", "bert"], "the encoders are navec-mean"),
        (["--task", "SST5"], "the tasks are SST2"),
    ],
)
def test_the_command_fails_when_it_has_nothing_to_show(embeddings, words, message):
    result = embeddings(*words)
    assert (result.exit_code, message in result.stderr) == (2, True)
