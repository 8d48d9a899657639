"""Runs the int8 network on ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from composer.composing import layout
from composer.composing.features import Tables, Word
from composer.composing.layout import READING, WRITING, Row, Voice
from composer.files import file_checksum, loading
from composer.russian.vectors import unit_vectors

# Its builds report usage to their maker unless this is set before they load; the thread that
# does so also hangs a forked worker at exit.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # noqa: E402

HIDDEN = np.float32(-1e9)  # added to the attention scores of what a row must not see
READING_ROWS = 100  # in one call: more would push its log-probabilities out of the CPU's cache


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures are raised; they need not be printed too
    # Or the arena would keep the room that the weights took before they were packed.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    options.enable_mem_pattern = False  # it would keep a plan for each of thousands of shapes
    with loading(path.with_suffix(".crc32")) as checksum_path:
        checksum = int(checksum_path.read_text(encoding="ascii"))
    with loading(path):
        if file_checksum(path) != checksum:  # spoiled weights would load, and write nonsense
            raise ValueError("wrong checksum")
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    """Create it after a fork: its threads do not survive one."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.tables = Tables.load(folder / "tables.json")
        self._embedder = _session(folder / "embedder.onnx", 1)
        self._step = _session(folder / "step.onnx", threads)
        sizes = self._step.get_modelmeta().custom_metadata_map
        self.heads, self.cache_width = int(sizes["heads"]), int(sizes["cache_width"])

    def embed(self, words: Sequence[Word]) -> np.ndarray:
        """Vectors for words outside the lexicon."""
        features = self.tables.features(words)
        inputs = {
            "rows": features.rows.astype(np.int64),
            "vectors": unit_vectors(features.vector_rows),
            "bits": features.bits.astype(np.float32),
            "prior": np.zeros((len(words), 1), np.float32),
        }
        return np.asarray(self._embedder.run(None, inputs)[0])

    def run(self, **inputs: np.ndarray) -> list[np.ndarray]:
        """Log-probabilities, verdicts, and new keys and values; training.export has the inputs."""
        return list(self._step.run(None, inputs))


class Judgement(NamedTuple):
    """What reading a finished stanza forward shows."""

    poem: float  # its log-probability, without sight of the topic
    topic: float  # the log-probability of the topic, given the stanza
    verdicts: np.ndarray  # logits, in the order of layout.VERDICTS


class Reader:
    """The network at work on one stanza: its voice, its extra words, and a cache of read rows."""

    def __init__(self, network: Network, voice: Voice, extra_words: np.ndarray) -> None:
        self.network, self.voice, self.extra_words = network, voice, extra_words
        self.cache = np.empty((256, network.cache_width), np.float32)
        self.slots = 0
        self.verdicts: list[np.ndarray] = []  # for each slot

    def start(self, rows: list[Row]) -> None:
        """Read what comes before the search's own rows, into the first slots."""
        self._store(*self._run_passages(np.array([rows]), WRITING)[1:])

    def step(self, rows: np.ndarray, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Read one more row after each path of slots; returns log-probabilities and verdicts."""
        used = np.zeros(self.slots + 1, bool)
        used[paths] = True  # the padding, -1, marks the spare last item
        live = np.flatnonzero(used[:-1])
        renumbered = np.r_[np.cumsum(used[:-1]) - 1, 0]
        own = len(live) + np.arange(len(rows))[:, None]
        full_paths = np.hstack([renumbered[paths], own])
        mask = np.zeros((len(rows), 1, full_paths.shape[1]), np.float32)
        mask[:, 0, :-1][paths < 0] = HIDDEN
        log_probs, verdicts, new = self._run(rows, WRITING, full_paths, mask, self.cache[live])
        self._store(verdicts, new)
        return log_probs, verdicts

    def judge(self, passages: list[list[Row]]) -> list[Judgement]:
        """Each passage is from layout.reading_rows."""
        judgements = []
        count = max(1, READING_ROWS // max(map(len, passages)))
        for start in range(0, len(passages), count):
            group = passages[start : start + count]
            rows = np.zeros((len(group), max(map(len, group)), 4), np.int64)
            for padded, passage in zip(rows, group, strict=True):
                padded[: len(passage)] = passage
            log_probs, verdicts, _ = self._run_passages(rows, READING)
            for index, passage in enumerate(group):
                first, tokens = index * rows.shape[1], rows[index, 1 : len(passage), 0]
                scores = log_probs[first + np.arange(len(tokens)), tokens]
                poem_end = int(np.flatnonzero(tokens == layout.TOPIC)[0]) + 1
                poem, topic = float(scores[:poem_end].sum()), float(scores[poem_end:].sum())
                judgements.append(Judgement(poem, topic, verdicts[first + len(tokens)]))
        return judgements

    def _run_passages(self, rows: np.ndarray, mode: int) -> list[np.ndarray]:
        """Passages of one length, each row seeing those before it."""
        count, length, _ = rows.shape
        paths = np.arange(count * length).reshape(count, length)
        causal = np.triu(np.full((length, length), HIDDEN), 1)
        mask = np.repeat(causal, self.network.heads, axis=0)[None]
        return self._run(rows.reshape(-1, 4), mode, paths, mask, self.cache[:0])

    def _run(
        self, rows: np.ndarray, mode: int, paths: np.ndarray, mask: np.ndarray, past: np.ndarray
    ) -> list[np.ndarray]:
        return self.network.run(
            tokens=rows[:, 0].copy(),
            places=layout.places(rows, self.voice, mode),
            paths=paths,
            mask=mask,
            past=past,
            extra_words=self.extra_words,
        )

    def _store(self, verdicts: np.ndarray, new: np.ndarray) -> None:
        self.verdicts.extend(verdicts)
        while self.slots + len(new) > len(self.cache):
            self.cache = np.concatenate([self.cache, np.empty_like(self.cache)])
        self.cache[self.slots : self.slots + len(new)] = new
        self.slots += len(new)
