"""Writes a trained network as the two int8 ONNX graphs that composing.network runs."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from composer.files import file_checksum, loading
from composer.training.model import BIT_SCALE, HEAD_WIDTH, RMS_EPSILON, VECTOR_SCALE, Network

STEP, EMBEDDER = "step.onnx", "embedder.onnx"
SCALES = ".scales"
# Matrices get seven bits: without VNNI, x86 sums pairs of 8-bit products in 16 bits and overflows.
MATRIX_RANGE, TABLE_RANGE = 63, 127
FLOAT, INT = TensorProto.FLOAT, TensorProto.INT64


def quantize(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Integers up to `limit`, and a scale for each row."""
    scales = (np.abs(matrix).max(axis=1) / limit + 1e-12).astype(np.float32)
    return np.round(matrix / scales[:, None]).astype(np.int8), scales


class _Graph:
    """Initializers keep their torch names, so that `load_weights` can read them back."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, np.ndarray] = {}

    def node(self, kind: str, *inputs: str | np.ndarray, name: str = "", **options: Any) -> str:
        return self.nodes_out(kind, inputs, [name or f"v{len(self.nodes)}"], options)[0]

    def nodes_out(
        self, kind: str, inputs: tuple[str | np.ndarray, ...], names: list[str], options: Any
    ) -> list[str]:
        named = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, named, names, **options))
        return names

    def split(self, value: str, sizes: list[int], axis: int) -> list[str]:
        names = [f"v{len(self.nodes)}.{part}" for part in range(len(sizes))]
        return self.nodes_out("Split", (value, np.array(sizes)), names, {"axis": axis})

    def constant(self, array: np.ndarray, name: str = "") -> str:
        name = name or f"c{len(self.constants)}"
        self.constants[name] = array
        return name

    def exact(self, name: str) -> str:
        return self.constant(self.weights[name].astype(np.float32), name)

    def quantized(self, name: str, limit: int) -> tuple[str, str]:
        """Stored transposed, as matrix products want it."""
        values, scales = quantize(self.weights[name], limit)
        return self.constant(values.T, name), self.constant(scales, name + SCALES)

    def product(self, value: str, name: str, *bias: str | np.ndarray) -> str:
        """Integer arithmetic: the activations are quantised on the fly."""
        extras = ("", *bias) if bias else ()
        inputs = (value, *self.quantized(name, MATRIX_RANGE), *extras)
        return self.node("DynamicQuantizeMatMul", *inputs, domain="com.microsoft")

    def float_product(self, value: str, matrix: str, name: str = "") -> str:
        return self.node("Gemm", value, matrix, transB=1, name=name)

    def look_up(self, name: str, rows: str, limit: int) -> str:
        """The rows of a quantised table, along the last axis of the result."""
        values, scales = self.quantized(name, limit)
        chosen = self.node("Cast", self.node("Gather", values, rows, axis=1), to=FLOAT)
        return self.node("Mul", chosen, self.node("Gather", scales, rows))

    def norm(self, value: str, width: int) -> str:
        gain = self.constant(np.ones(width, np.float32), "ones")
        return self.node("RMSNormalization", value, gain, epsilon=RMS_EPSILON)

    def save(
        self, path: Path, inputs: dict[str, tuple[Any, int]], outputs: dict[str, int], **sizes: int
    ) -> None:
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [
                helper.make_tensor_value_info(n, kind, [None] * rank)
                for n, (kind, rank) in inputs.items()
            ],
            [helper.make_tensor_value_info(n, FLOAT, [None] * rank) for n, rank in outputs.items()],
            [numpy_helper.from_array(array, name) for name, array in self.constants.items()],
        )
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        helper.set_model_props(model, {name: str(size) for name, size in sizes.items()})
        onnx.save(model, path)
        path.with_suffix(".crc32").write_text(f"{file_checksum(path)}\n", encoding="ascii")


def export(network: Network, vectors: np.ndarray, prior: np.ndarray, folder: Path) -> None:
    """`vectors` and `prior` are those of the lexicon's words."""
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    _export_embedder(_Graph(weights), folder / EMBEDDER)
    _export_step(_Graph(weights | {"lexicon": vectors}), network, prior, folder / STEP)


def load_weights(folder: Path) -> dict[str, torch.Tensor]:
    """The torch weights of an exported network, to go on training from."""
    arrays: dict[str, np.ndarray] = {}
    for name in (STEP, EMBEDDER):
        with loading(folder / name) as path:
            arrays |= {
                one.name: numpy_helper.to_array(one) for one in onnx.load(path).graph.initializer
            }
    return {
        name: torch.tensor((array * arrays[name + SCALES]).T if name + SCALES in arrays else array)
        for name, array in arrays.items()
        if name.endswith((".weight", ".bias"))
    }


def _export_embedder(graph: _Graph, path: Path) -> None:
    vectors = graph.node("Mul", "vectors", np.array(VECTOR_SCALE, np.float32))
    bits = graph.node("Mul", "bits", np.array(BIT_SCALE, np.float32))
    dense = graph.node("Concat", vectors, bits, "prior", axis=1)
    expand = graph.exact("embedder.expand.weight"), graph.exact("embedder.expand.bias")
    hidden = graph.node("Relu", graph.node("Gemm", dense, *expand, transB=1))
    rows = graph.look_up("embedder.table.weight", "rows", TABLE_RANGE)
    graph.node(
        "Sum",
        graph.node("Transpose", graph.node("ReduceSum", rows, np.array([2]), keepdims=0)),
        graph.float_product(dense, graph.exact("embedder.direct.weight")),
        graph.float_product(hidden, graph.exact("embedder.contract.weight")),
        name="words",
    )
    inputs = {"rows": (INT, 2), "vectors": (FLOAT, 2), "bits": (FLOAT, 2), "prior": (FLOAT, 2)}
    graph.save(path, inputs, {"words": 2})


def _export_step(graph: _Graph, network: Network, prior: np.ndarray, path: Path) -> None:
    """Rows come in groups. A group's rows attend to its path, a list of indexes into the past
    keys and values followed by the new ones; `mask` is added to their attention scores."""
    width, layers = network.size.width, network.size.layers
    places = graph.node("Gather", graph.exact("places.weight"), "places")
    hidden = graph.node(
        "Add",
        graph.float_product(_word_vectors(graph, len(prior)), graph.exact("word_in.weight")),
        graph.node("ReduceSum", places, np.array([1]), keepdims=0),
    )
    groups = graph.node("Shape", "paths", end=1)
    grouped = graph.node("Concat", groups, np.array([-1, HEAD_WIDTH]), axis=0)
    past = graph.split("past", [HEAD_WIDTH] * 2 * layers, axis=1)
    new = []
    for layer in range(layers):
        block = f"blocks.{layer}."
        projected = graph.product(graph.norm(hidden, width), block + "project.weight")
        queries, *fresh = graph.split(projected, [width, HEAD_WIDTH, HEAD_WIDTH], axis=1)
        keys, values = (
            graph.node("Gather", graph.node("Concat", past[2 * layer + part], one, axis=0), "paths")
            for part, one in enumerate(fresh)
        )
        new += fresh
        scores = graph.node(
            "FusedMatMul",
            graph.node("Reshape", queries, grouped),
            keys,
            transB=1,
            alpha=HEAD_WIDTH**-0.5,
            domain="com.microsoft",
        )
        shares = graph.node("Softmax", graph.node("Add", scores, "mask"))
        attended = graph.node(
            "Reshape", graph.node("MatMul", shares, values), np.array([-1, width])
        )
        hidden = graph.node("Add", hidden, graph.product(attended, block + "merge.weight"))
        active = graph.node(
            "Relu", graph.product(graph.norm(hidden, width), block + "expand.weight")
        )
        squared = graph.node("Mul", active, active)
        hidden = graph.node("Add", hidden, graph.product(squared, block + "contract.weight"))
    graph.node("Concat", *new, axis=1, name="new")
    hidden = graph.norm(hidden, width)
    graph.float_product(hidden, graph.exact("critic.weight"), name="verdicts")
    outputs = graph.float_product(hidden, graph.exact("word_out.weight"))
    listed = graph.product(outputs, "lexicon", prior.astype(np.float32))
    extra = graph.float_product(outputs, "extra_words")
    graph.node("LogSoftmax", graph.node("Concat", listed, extra, axis=1), name="log_probs")
    inputs = {"tokens": (INT, 1), "places": (INT, 2), "paths": (INT, 2), "mask": (FLOAT, 3)}
    inputs |= {"past": (FLOAT, 2), "extra_words": (FLOAT, 2)}
    sizes = {"heads": width // HEAD_WIDTH, "cache_width": 2 * layers * HEAD_WIDTH}
    graph.save(path, inputs, {"log_probs": 2, "verdicts": 2, "new": 2}, **sizes)


def _word_vectors(graph: _Graph, listed: int) -> str:
    """Tokens from `listed` up are rows of `extra_words`."""
    in_lexicon = graph.node("Min", "tokens", np.array(listed - 1))
    in_extras = graph.node("Max", graph.node("Sub", "tokens", np.array(listed)), np.array(0))
    return graph.node(
        "Where",
        graph.node("Unsqueeze", graph.node("Less", "tokens", np.array(listed)), np.array([1])),
        graph.node("Transpose", graph.look_up("lexicon", in_lexicon, MATRIX_RANGE)),
        graph.node("Gather", "extra_words", in_extras),
    )
