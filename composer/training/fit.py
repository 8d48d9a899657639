"""Fits the network to a Dataset, on a CPU or a GPU, with checkpoints to resume from."""

import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm

from composer.composing.layout import FIRST_WORD, PAD
from composer.training.dataset import Dataset, Kind
from composer.training.model import Network, Size
from composer.training.sampler import LENGTHS, Batch, Sampler

_PROGRESS = "{desc}: {percentage:3.0f}% {bar} {elapsed}<{remaining}{postfix}"
CHECKPOINT_SECONDS = 120
FORGET_SHARE = 0.1  # of words lose their own rows in a step, so that rare words are learned too
CRITIC_WEIGHT = 1.5  # one verdict counts as this many words


@dataclass(frozen=True)
class Stage:
    """One run of the learning rate: a short rise, a plateau, then a straight fall to zero."""

    name: str
    shares: Mapping[Kind, float]
    rows: float  # how many to train on, padding included
    rate: float
    warmup_steps: int = 100
    decay_share: float = 0.8
    weight_decay: float = 0.3
    seconds: float = float("inf")  # the schedule speeds up to end within this time


class _Batches(IterableDataset[Batch]):
    def __init__(self, sampler: Sampler, stage: Stage, rows: int, words: int, seed: float) -> None:
        self.sampler, self.stage, self.rows, self.words = sampler, stage, rows, words
        self.seed = seed

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = Random(f"{self.stage.name} {self.seed} {worker.id if worker else 0}")
        samples = self.sampler.samples(self.stage.shares, rng)
        return self.sampler.batches(samples, self.rows, self.words, rng)


def new_network(data: Dataset, size: Size, dropout: float) -> Network:
    dense_width = data.vectors.shape[1] + data.word_bits.shape[1] + 1
    return Network(size, int(data.table_rows.sum()), dense_width, dropout)


def _word_losses(outputs: Tensor, vectors: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
    logits = (outputs @ vectors.T).float() + bias
    return functional.cross_entropy(logits, targets, ignore_index=PAD, reduction="sum")


class Trainer:
    def __init__(self, network: Network, data: Dataset, device: str) -> None:
        self.device = torch.device(device)
        self.network = network.to(self.device)
        self.sampler = Sampler(data)
        self.word_rows = self._tensor(data.word_rows).long()
        self.word_bits = self._tensor(data.word_bits)
        self.word_vector = self._tensor(data.word_vector).long()
        self.vectors = self._tensor(data.vectors).float()
        self.prior = self._tensor(data.prior).float()
        self.any_form_and_lemma = self._tensor(np.array([0, data.table_rows[0]]))
        self.word_losses = _word_losses
        self.rows, self.words, self.workers = 960, 2048, 0
        if self.device.type == "cuda":
            self.rows, self.words, self.workers = 61_440, 20_480, (os.cpu_count() or 2) - 2
            self.word_losses = torch.compile(_word_losses, dynamic=False)
            network.fuse_kernels()

    def fit(self, stage: Stage, checkpoint: Path | None = None) -> None:
        """Run the stage, or what a checkpoint has left of it."""
        optimizers = self._optimizers(stage)
        resumed = self._resume(checkpoint, optimizers) if checkpoint and checkpoint.exists() else 0
        batches = _Batches(self.sampler, stage, self.rows, self.words, seed=resumed)
        pinned = self.device.type == "cuda"
        loader = DataLoader(batches, None, num_workers=self.workers, pin_memory=pinned)
        started = saved = time.monotonic()
        self.network.train()
        with tqdm(desc=stage.name, total=1, bar_format=_PROGRESS, mininterval=10) as bar:
            for step, batch in enumerate(loader):
                elapsed = time.monotonic() - started
                done = resumed + max(step * self.rows / stage.rows, elapsed / stage.seconds)
                if done >= 1:
                    break
                rate = min((step + 1) / stage.warmup_steps, (1 - done) / stage.decay_share, 1)
                loss = self._step(batch, optimizers, rate * stage.rate)
                if step % 100 == 0:
                    bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
                bar.update(done - bar.n)
                if checkpoint and time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self._save(checkpoint, optimizers, done)
                    saved = time.monotonic()
        if checkpoint:
            self._save(checkpoint, optimizers, 1.0)

    @torch.no_grad()
    def heldout_loss(self, kind: Kind) -> float:
        """Nats a word on held-out passages, marks included; for ratings, the critic's loss."""
        self.network.eval()
        samples = self.sampler.heldout(kind)
        count = self.rows // LENGTHS[-1]
        generator = np.random.default_rng(0)
        nats = units = 0.0
        for start in range(0, len(samples), count):
            part = samples[start : start + count]
            blanks = [part[0]._replace(rows=part[0].rows[:1], targets=[PAD], verdicts={})]
            part += blanks * (count - len(part))  # one shape, so that nothing compiles again
            batch = self.sampler.batch(part, LENGTHS[-1], self.words, generator)
            with torch.enable_grad():  # else the kernels would compile once more
                nats += sum(loss.item() for loss in self._losses(batch))
            units += (batch.targets >= FIRST_WORD).sum() + np.isfinite(batch.verdicts).sum()
        return float(nats / units) if units else float("nan")

    def _tensor(self, array: np.ndarray | Tensor) -> Tensor:
        return torch.as_tensor(array).to(self.device, non_blocking=True)

    def _losses(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The summed losses of words and of verdicts."""
        words, log_chances, tokens, targets, places, verdicts = map(self._tensor, batch[1:])
        rows = self.word_rows[words]
        if self.network.training:
            forgotten = (torch.rand(len(words), 1, device=self.device) < FORGET_SHARE) & (
                words[:, None] > 1000
            )
            rows[:, :2] = torch.where(forgotten, self.any_form_and_lemma, rows[:, :2])
        with torch.autocast(self.device.type, torch.bfloat16, self.device.type == "cuda"):
            prior = self.prior[words]
            navec = self.vectors[self.word_vector[words]]
            vectors = self.network.embedder(rows, navec, self.word_bits[words], prior)
            outputs, logits = self.network(
                functional.embedding(tokens, vectors), places, batch.length
            )
            word_loss = self.word_losses(outputs, vectors, prior - log_chances, targets)
        verdict_loss = functional.binary_cross_entropy_with_logits(
            logits.float(), verdicts.nan_to_num(), verdicts.isfinite().float(), reduction="sum"
        )
        return word_loss, verdict_loss

    @torch.enable_grad()  # loading Silero turns gradients off for the whole process
    def _step(self, batch: Batch, optimizers: list[torch.optim.Optimizer], rate: float) -> Tensor:
        word_loss, verdict_loss = self._losses(batch)
        ((word_loss + CRITIC_WEIGHT * verdict_loss) / self.rows).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return word_loss.detach() / max(1, int((batch.targets != PAD).sum()))

    def _optimizers(self, stage: Stage) -> list[torch.optim.Optimizer]:
        named = dict(self.network.named_parameters())
        others = [weight for name, weight in named.items() if not name.startswith("blocks.")]
        blocks = self.network.blocks.parameters()
        decay = stage.weight_decay
        return [
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=decay / 3, fused=True),
            torch.optim.Muon(blocks, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        ]

    def _save(self, path: Path, optimizers: list[torch.optim.Optimizer], done: float) -> None:
        states = [optimizer.state_dict() for optimizer in optimizers]
        partial = path.with_suffix(".partial")
        torch.save({"weights": self.network.state_dict(), "states": states, "done": done}, partial)
        partial.replace(path)

    def _resume(self, path: Path, optimizers: list[torch.optim.Optimizer]) -> float:
        saved = torch.load(path, map_location=self.device)
        self.network.load_state_dict(saved["weights"])
        for optimizer, state in zip(optimizers, saved["states"], strict=True):
            optimizer.load_state_dict(state)
        return float(saved["done"])
