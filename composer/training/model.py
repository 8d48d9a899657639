"""The network in torch: a causal transformer over words that are embedded from their features."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from composer.composing import layout

HEAD_WIDTH = 64
RMS_EPSILON = 1e-6
VECTOR_SCALE = 4.0  # unit vectors would be drowned by the bits
BIT_SCALE = 0.7


class Size(NamedTuple):
    layers: int = 10
    width: int = 512
    word_width: int = 256


def rms_norm(hidden: Tensor) -> Tensor:
    return functional.rms_norm(hidden, hidden.shape[-1:], eps=RMS_EPSILON)


def _linear(inputs: int, outputs: int, zero: bool = False) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    if zero:
        nn.init.zeros_(layer.weight)
    return layer


def _table(rows: int, width: int, deviation: float) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=deviation)
    return table


class Embedder(nn.Module):
    """A word's features to its vector, which serves as both input and output embedding."""

    def __init__(self, table_rows: int, dense_width: int, width: int) -> None:
        super().__init__()
        self.table = _table(table_rows, width, 0.02)
        self.direct = _linear(dense_width, width)
        self.expand = nn.Linear(dense_width, 3 * width)
        self.contract = _linear(3 * width, width)

    def forward(self, rows: Tensor, vectors: Tensor, bits: Tensor, prior: Tensor) -> Tensor:
        dense = torch.hstack([VECTOR_SCALE * vectors, BIT_SCALE * bits, prior[:, None]])
        mixed = self.direct(dense) + self.contract(self.expand(dense).relu())
        return self.table(rows).sum(1) + mixed


class Block(nn.Module):
    """Attention and a squared-ReLU layer. The halves around attention see flat rows, so they
    compile once for passages of every length."""

    def __init__(self, size: Size, dropout: float) -> None:
        super().__init__()
        # All heads share one key and one value, which keeps a beam's cache small.
        self.widths = [size.width, HEAD_WIDTH, HEAD_WIDTH]
        self.project = _linear(size.width, sum(self.widths))
        self.merge = _linear(size.width, size.width, zero=True)
        self.expand = _linear(size.width, 4 * size.width)
        self.contract = _linear(4 * size.width, size.width, zero=True)
        self.dropout = nn.Dropout(dropout)

    def before_attention(self, hidden: Tensor) -> Tensor:
        return self.project(rms_norm(hidden))

    def attend(self, projected: Tensor, mask: Tensor) -> Tensor:
        """Plain products, with a passage's heads as extra rows: fused kernels waste their large
        tiles on passages this short."""
        passages = len(projected) // mask.shape[1]
        queries, keys, values = (
            part.reshape(passages, -1, HEAD_WIDTH) for part in projected.split(self.widths, dim=-1)
        )
        scores = torch.baddbmm(mask, queries, keys.mT, alpha=HEAD_WIDTH**-0.5)
        return (scores.softmax(-1, dtype=scores.dtype) @ values).reshape(len(projected), -1)

    def after_attention(self, hidden: Tensor, attended: Tensor) -> Tensor:
        hidden = hidden + self.dropout(self.merge(attended))
        return hidden + self.dropout(self.contract(self.expand(rms_norm(hidden)).relu().square()))


class Network(nn.Module):
    def __init__(self, size: Size, table_rows: int, dense_width: int, dropout: float = 0) -> None:
        super().__init__()
        self.size = size
        self.embedder = Embedder(table_rows, dense_width, size.word_width)
        self.word_in = _linear(size.word_width, size.width)
        self.places = _table(layout.PLACE_ROWS, size.width, 0.05)
        self.blocks = nn.ModuleList(Block(size, dropout) for _ in range(size.layers))
        self.word_out = _linear(size.width, size.word_width)
        self.critic = _linear(size.width, len(layout.VERDICTS), zero=True)
        self.dropout = nn.Dropout(dropout / 2)
        self.before_attention, self.after_attention = Block.before_attention, Block.after_attention

    @classmethod
    def from_weights(cls, weights: dict[str, Tensor], dropout: float = 0) -> "Network":
        """A network of whatever size the weights have."""
        width, word_width = weights["word_in.weight"].shape
        layers = sum(name.endswith(".merge.weight") for name in weights)
        table_rows = len(weights["embedder.table.weight"])
        dense_width = weights["embedder.direct.weight"].shape[1]
        network = cls(Size(layers, width, word_width), table_rows, dense_width, dropout)
        network.load_state_dict(weights)
        return network

    def fuse_kernels(self) -> None:
        """Twice as fast on a GPU, after half a minute of compiling."""
        self.before_attention = torch.compile(Block.before_attention, dynamic=False)
        self.after_attention = torch.compile(Block.after_attention, dynamic=False)

    def forward(self, words: Tensor, places: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """For each row, a vector to multiply with word vectors, and the critic's logits."""
        # A product, not a lookup: the gradient of a few hot table rows is slow to gather.
        chosen = words.new_zeros(len(places), layout.PLACE_ROWS).scatter_(1, places, 1)
        hidden = self.dropout(self.word_in(words).float() + chosen @ self.places.weight)
        mask = chosen.new_full((length, length), -torch.inf).triu(1)
        mask = mask.repeat_interleave(self.size.width // HEAD_WIDTH, dim=0)
        for block in self.blocks:
            assert isinstance(block, Block)
            attended = block.attend(self.before_attention(block, hidden), mask)
            hidden = self.after_attention(block, hidden, attended)
        hidden = rms_norm(hidden)
        return self.word_out(hidden), self.critic(hidden)
