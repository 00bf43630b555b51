"""Times ten layers of RoBERTa in ONNX Runtime, with dynamic int8, on one thread. It prints the seconds for each file.

The graph is written in the fused operators that ONNX Runtime's transformer optimiser makes, since that finds them only
in the output of some versions of PyTorch. Windows do not overlap, and the tokenizer's time is left out.

Usage: onnx_encoder.py FOLDER TEXTS.jsonl...
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file
from tokenizers import Tokenizer

ENCODER, LAYERS, HEADS, WINDOW = "FacebookAI/roberta-base", 10, 12, 512


class Graph:
    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def weight(self, name: str) -> Any:
        return self.weights[f"roberta.{name}"]

    def add(self, operator: str, *inputs: Any, domain: str = "com.microsoft", **attributes: Any) -> str:
        """An input is an earlier node's name, or an array."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(
                    numpy_helper.from_array(numpy.ascontiguousarray(value), f"c{len(self.constants)}")
                )
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], output, domain=domain, **attributes))
        return output

    def product(self, states: str, name: str) -> str:
        return self.add("MatMul", states, self.weight(f"{name}.dense.weight").T, domain="")

    def output(self, inner: str, skipped: str, name: str) -> str:
        parts = (self.weight(f"{name}.{part}") for part in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias"))
        return self.add("SkipLayerNormalization", self.product(inner, name), skipped, *parts, epsilon=1e-5)

    def layer(self, states: str, name: str) -> str:
        def joined(part: str) -> Any:
            kinds = ("query", "key", "value")
            return numpy.concatenate([self.weight(f"{name}.attention.self.{kind}.{part}") for kind in kinds]).T

        attended = self.add("Attention", states, joined("weight"), joined("bias"), num_heads=HEADS)
        states = self.output(attended, states, f"{name}.attention.output")
        bias = self.weight(f"{name}.intermediate.dense.bias")
        return self.output(
            self.add("BiasGelu", self.product(states, f"{name}.intermediate"), bias), states, f"{name}.output"
        )

    def save(self, path: Path) -> None:
        words = self.add("Gather", self.weight("embeddings.word_embeddings.weight"), "ids", domain="")
        table = self.weight("embeddings.position_embeddings.weight") + self.weight(
            "embeddings.token_type_embeddings.weight"
        )
        norm = (self.weight(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias"))
        states = self.add("SkipLayerNormalization", words, self.add("Gather", table, "places", domain=""), *norm)
        for number in range(LAYERS):
            states = self.layer(states, f"encoder.layer.{number}")
        inputs = [
            helper.make_tensor_value_info(name, onnx.TensorProto.INT64, [1, "size"]) for name in ("ids", "places")
        ]
        output = helper.make_tensor_value_info(states, onnx.TensorProto.FLOAT, None)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        quantize_dynamic(model, path, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})


def main(folder: Path, paths: list[str]) -> None:
    model = folder / "roberta-int8.onnx"
    if not model.exists():
        Graph().save(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    for path in paths:
        documents = [tokenizer.encode(json.loads(line)["text"]).ids for line in Path(path).read_bytes().splitlines()]
        start = time.perf_counter()
        for ids in documents:
            for window in numpy.array_split(ids, -(-len(ids) // WINDOW)):
                session.run(None, {"ids": window[None], "places": numpy.arange(2, 2 + len(window))[None]})
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
