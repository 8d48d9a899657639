"""From a corpus and teaching examples to a whole model folder."""

import shutil
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import torch

from composer.composing.features import Tables
from composer.errors import RequestError
from composer.training import assemble
from composer.training.accents import Stages
from composer.training.dataset import Kind
from composer.training.encode import encode
from composer.training.export import load_weights
from composer.training.fit import Stage, Trainer, new_network
from composer.training.model import Network, Size
from composer.training.readings import read_corpus
from composer.training.shipped_poets import SHIPPED_POETS
from composer.training.teaching import read_examples
from composer.training.texts import corpus_texts, rated_texts, taught_text
from composer.training.vocabulary import Text, Vocabulary, settle_capitals

DROPOUT = 0.1
RATINGS = "ratings.jsonl"
CHECKPOINTS = "checkpoints"

READING = Stage("corpus", {Kind.VERSE: 0.36, Kind.PROSE: 0.55, Kind.MODERN: 0.09}, 9e8, 2e-3)


def _lesson(name: str, taught: float, rated: float, rows: float, rate: float) -> Stage:
    """The rest of each batch is corpus text, so that the network does not forget it."""
    rest = 1 - taught - rated
    corpus = {Kind.VERSE: 0.65 * rest, Kind.PROSE: 0.15 * rest, Kind.MODERN: 0.2 * rest}
    return Stage(name, {Kind.TAUGHT: taught, Kind.RATED: rated} | corpus, rows, rate, 30)


# Each starts from the same weights. Their mean is better than the best of them.
LESSONS = (
    _lesson("teaching-1", 0.35, 0.06, 3e7, 7e-4),
    _lesson("teaching-2", 0.35, 0.03, 5.5e7, 7e-4),
    _lesson("teaching-3", 0.45, 0.14, 1.6e7, 7e-4),
    _lesson("teaching-4", 0.4, 0.14, 1.4e7, 1.3e-3),
    _lesson("teaching-5", 0.6, 0.2, 1e7, 5e-4),
    _lesson("teaching-6", 0.65, 0.25, 1.1e7, 9e-4),
)


def gather_texts(corpus: Path, teaching: Path) -> list[Text]:
    texts = corpus_texts(read_corpus(corpus))
    texts += map(taught_text, read_examples(teaching))
    texts += rated_texts(teaching / RATINGS) if (teaching / RATINGS).exists() else []
    settle_capitals(texts)
    return texts


def train(
    corpus: Path,
    teaching: Path,
    output: Path,
    size: Size,
    start_from: Path | None = None,
    minutes: float | None = None,
    report: Callable[[str], None] = print,
) -> None:
    """With `start_from`, a model folder, its network only goes through the lessons.

    An interrupted run goes on from the checkpoints that it left in `output`.
    """
    work = output / CHECKPOINTS
    if output.exists() and any(output.iterdir()) and not work.exists():
        raise RequestError(f"{output} is not empty; name a new folder for the models")
    weights = load_weights(start_from / "network") if start_from else None
    work.mkdir(parents=True, exist_ok=True)
    report("reading the texts")
    texts = Stages(work).run("texts", lambda: gather_texts(corpus, teaching))
    vocabulary = Vocabulary.count(texts)
    if start_from:
        tables = Tables.load(start_from / "network" / "tables.json")
    else:
        tables = vocabulary.tables(texts, [poet.author for poet in SHIPPED_POETS.values()])
    data = encode(texts, vocabulary, tables)
    report(f"{len(data.tokens):,} tokens, {len(vocabulary.words):,} words")

    torch.manual_seed(0)
    network = (
        Network.from_weights(weights, DROPOUT) if weights else new_network(data, size, DROPOUT)
    )
    trainer = Trainer(network, data, "cuda" if torch.cuda.is_available() else "cpu")
    _fit(trainer, [] if start_from else [READING], work, minutes)
    for kind in (Kind.VERSE, Kind.TAUGHT):
        report(f"held-out {kind.name.lower()}: {trainer.heldout_loss(kind):.3f} nats a word")

    report("writing the models")
    assemble.write_network(network, data, tables, vocabulary.listed, output)
    assemble.write_lexicon(texts, vocabulary, output)
    assemble.write_ngrams(texts, output)
    shutil.rmtree(work)


def _fit(trainer: Trainer, first: list[Stage], work: Path, minutes: float | None) -> None:
    """The first stages in turn, then the lessons side by side. Time is shared out by their rows."""
    rows = sum(stage.rows for stage in (*first, *LESSONS))

    def run(stage: Stage) -> dict[str, torch.Tensor]:
        timed = replace(stage, seconds=60 * minutes * stage.rows / rows) if minutes else stage
        trainer.fit(timed, work / f"{stage.name}.pt")
        return deepcopy(trainer.network.state_dict())

    for stage in first:
        run(stage)
    start, taught = deepcopy(trainer.network.state_dict()), []
    for lesson in LESSONS:
        trainer.network.load_state_dict(start)
        taught.append(run(lesson))
    mean = {name: torch.stack([weights[name] for weights in taught]).mean(0) for name in start}
    trainer.network.load_state_dict(mean)
