"""Trains a tiny model on our own teaching poems, set out as a corpus."""

import json
import lzma
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from composer import Composer, RequestError
from composer.composing import layout
from composer.composing.network import Reader
from composer.contest.rules import poem_fault
from composer.training import pipeline
from composer.training.export import load_weights
from composer.training.fit import Trainer
from composer.training.model import Network, Size
from composer.training.screening import HeldOutTopics, fault
from composer.training.teaching import Example, read_file

TEACHING = Path(__file__).parents[2] / "teaching"
TINY = Size(layers=2, width=128, word_width=32)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    corpus, teaching = tmp_path_factory.mktemp("corpus"), tmp_path_factory.mktemp("teaching")
    examples = read_file(TEACHING / "nature.txt")[:700]
    with lzma.open(corpus / "poetry.jsonl.xz", "wt", encoding="utf-8") as file:
        for example in examples[100:]:
            poem = {"author": "Пушкин", "text": "\n".join(example.lines), "split": "train"}
            print(json.dumps(poem), file=file)
    (teaching / "few.txt").write_text("\n".join(map(str, examples[:100])), encoding="utf-8")
    return corpus, teaching


@pytest.fixture(scope="module", autouse=True)
def short_stages():
    with pytest.MonkeyPatch.context() as patch:
        short = {"rows": 10_000, "warmup_steps": 2}
        patch.setattr(pipeline, "READING", replace(pipeline.READING, **short))
        patch.setattr(pipeline, "LESSONS", [replace(one, **short) for one in pipeline.LESSONS[:2]])
        yield


@pytest.fixture(scope="module")
def tiny(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    pipeline.train(*sources, folder, TINY)
    return folder


def test_a_tiny_model_composes(tiny):
    poem = Composer(tiny, threads=1).write("Туман над рекой", effort="fast", random_seed=0)
    assert poem_fault(poem.text) is None
    assert set(poem.keywords) == {"туман", "рекой"}


def test_the_graph_agrees_with_torch_row_by_row_and_whole(tiny):
    network, weights = Composer(tiny, threads=1).models.network, load_weights(tiny / "network")
    words = np.random.default_rng(0).normal(0, 0.3, (6, TINY.word_width)).astype(np.float32)
    voice = layout.Voice(author=1, rhythm=0, line_count=4)
    first_extra = len(Composer(tiny).models.lexicon.tokens)
    rows = np.array([(first_extra + n, layout.POEM_START + n, 8 - n, 0) for n in range(6)])
    places = torch.tensor(layout.places(rows, voice, layout.WRITING))
    with torch.no_grad():
        outputs, _ = Network.from_weights(weights).eval()(torch.tensor(words), places, len(rows))
    expected = outputs[-1].numpy() @ words.T

    reader = Reader(network, voice, words)
    reader.start(rows[:4].tolist())
    reader.step(rows[4:5], np.array([[0, 1, 2, 3]]))
    log_probs, _ = reader.step(rows[[5, 5]], np.array([[0, 1, 2, 3, 4], [0, -1, -1, -1, -1]]))
    centred = log_probs[:, first_extra:] - log_probs[:, first_extra:].mean(axis=1, keepdims=True)
    errors = np.abs(centred - (expected - expected.mean())).max(axis=1)
    assert errors[0] < 0.02 < errors[1]


def test_an_interrupted_run_resumes_and_can_start_from_weights(
    sources, tiny, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(pipeline.assemble, "write_network", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            pipeline.train(*sources, tmp_path, TINY, start_from=tiny)
    monkeypatch.setattr(Trainer, "_step", lambda *_: pytest.fail("the finished stage ran again"))
    pipeline.train(*sources, tmp_path, TINY, start_from=tiny)
    before, after = (load_weights(one / "network")["word_out.weight"] for one in (tiny, tmp_path))
    assert 0 < (after - before).norm() < 0.5 * before.norm()
    with pytest.raises(RequestError, match="not empty"):
        pipeline.train(*sources, tmp_path, TINY)


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [
        ("Тени бродят по стене", None),
        ("Бродят тени по двору", "rhyme"),
        ("По стене ходят тени во сне", "meter"),
        ("Тени бродют по стене", "words"),
    ],
)
def test_screening(last_line, expected):
    lines = ["Кот уснул на тёплой крыше", "Дремлет солнце в тишине", "Ветер дует тише, тише"]
    assert fault(Example("fet", "Кот спит", [*lines, last_line])) == expected


def test_topics_like_a_test_topic_are_recognised():
    held_out = HeldOutTopics(["Пчела собирает мёд на лугу"])
    assert held_out.has_one_like("Пчёлы собирают мёд")
    assert not held_out.has_one_like("Конь пасётся на лугу")
