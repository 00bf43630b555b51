"""The lower layers of a pretrained BERT or RoBERTa, with low-rank adapters on the top ones."""

import hashlib
import json
import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
PRODUCTS = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# As in src/accurate/reading.cpp. A window keeps the states of its core, and sees a margin on each side.
CORE = 446
MARGIN = 32
MOST_SUBWORDS = 8


def precision() -> torch.autocast:
    device = torch.get_default_device().type
    is_quick = torch.cuda.is_bf16_supported() if device == "cuda" else "bf16" in Path("/proc/cpuinfo").read_text()
    return torch.autocast(device, torch.bfloat16, enabled=is_quick)


@dataclass
class Reading:
    """A document's subwords in windows, laid end to end."""

    ids: Tensor
    lengths: list[int]
    kept: Tensor  # The row of each subword in the window that keeps it.
    word_of: Tensor

    def pool(self, states: Tensor) -> Tensor:
        """The mean state of each word's subwords."""
        sizes = torch.bincount(self.word_of)
        sums = states.new_zeros(len(sizes), states.shape[1]).index_add(0, self.word_of, states[self.kept])
        return sums / sizes[:, None]


class Encoder(nn.Module):
    def __init__(self, name: str, revision: str | None, layers: int, adapted: int, rank: int) -> None:
        super().__init__()
        self.folder = Path(name)
        for file in [] if self.folder.is_dir() else FILES:
            self.folder = Path(hf_hub_download(name, file, revision=revision)).parent
        self.config = json.loads((self.folder / "config.json").read_text())
        self.layers, self.frozen = layers, layers - adapted
        self.width = int(self.config["hidden_size"])
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True
        self.weights = {
            key.removeprefix("roberta.").removeprefix("bert."): value
            for key, value in load_file(self.folder / "model.safetensors").items()
        }
        self.adapted = [f"encoder.layer.{i}.{product}" for i in range(self.frozen, layers) for product in PRODUCTS]
        shapes = [self.weights[f"{product}.weight"].shape for product in self.adapted]
        self.down = nn.ParameterList(torch.randn(rank, inputs) / math.sqrt(inputs) for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(outputs, rank) for outputs, _ in shapes)

    def prepare_for_training(self) -> None:
        """Moves the pretrained weights to the device, and converts those of the products once, not in each step."""
        with precision():
            dtype = (torch.zeros(1, 1) @ torch.zeros(1, 1)).dtype
        for name, value in self.weights.items():
            is_product = name.rpartition(".")[0].endswith(tuple(PRODUCTS))
            self.weights[name] = value.to(torch.get_default_device(), dtype if is_product else None)

    def digests(self) -> dict[str, str]:
        return {name: hashlib.sha256((self.folder / name).read_bytes()).hexdigest() for name in FILES}

    def read(self, words: list[str]) -> Reading:
        first, last = self.tokenizer.encode("").ids
        encoded = self.tokenizer.encode_batch(words, add_special_tokens=False)
        pieces = [word.ids[:MOST_SUBWORDS] or [last] for word in encoded]
        flat = [subword for word in pieces for subword in word]
        shared = len(flat) - 2 * MARGIN
        windows = max(1, -(-shared // CORE))
        edges = [0, *(MARGIN + shared * number // windows for number in range(1, windows)), len(flat)]
        ids: list[int] = []
        kept: list[int] = []
        lengths = []
        for begin, end in pairwise(edges):
            start = max(0, begin - MARGIN)
            kept += range(len(ids) + 1 + begin - start, len(ids) + 1 + end - start)
            seen = [first, *flat[start : end + MARGIN], last]
            ids += seen
            lengths.append(len(seen))
        word_of = [i for i, word in enumerate(pieces) for _ in word]
        return Reading(torch.tensor(ids), lengths, torch.tensor(kept), torch.tensor(word_of))

    def lower(self, ids: Tensor, lengths: list[int]) -> Tensor:
        """The states after the frozen layers."""
        first_position = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        positions = torch.cat([torch.arange(length) for length in lengths]) + first_position
        states = (
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][positions]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        return self._run(self._normalise("embeddings", states), lengths, range(self.frozen))

    def upper(self, states: Tensor, lengths: list[int]) -> Tensor:
        return self._run(states, lengths, range(self.frozen, self.layers))

    def adapters(self) -> dict[str, Tensor]:
        pairs = zip(self.adapted, self.down, self.up, strict=True)
        return {f"{name}.{part}": value for name, down, up in pairs for part, value in (("down", down), ("up", up))}

    def _run(self, states: Tensor, lengths: list[int], layers: range) -> Tensor:
        for layer in layers:
            name = f"encoder.layer.{layer}"
            query, key, value = (self._product(f"{name}.{part}", states).split(lengths) for part in PRODUCTS[:3])
            attended = torch.cat([self._attend(*window) for window in zip(query, key, value, strict=True)])
            states = states + self._product(f"{name}.attention.output.dense", attended)
            states = self._normalise(f"{name}.attention.output", states)
            inner = functional.gelu(self._product(f"{name}.intermediate.dense", states))
            states = self._normalise(f"{name}.output", states + self._product(f"{name}.output.dense", inner))
        return states

    def _attend(self, *window: Tensor) -> Tensor:
        query, key, value = (
            part.unflatten(1, (self.config["num_attention_heads"], -1)).transpose(0, 1) for part in window
        )
        # Spelt out, since on a CPU in bf16 this takes half the time of scaled_dot_product_attention.
        weights = (query / math.sqrt(query.shape[2]) @ key.mT).softmax(2)
        return (weights @ value).transpose(0, 1).flatten(1)

    def _product(self, name: str, inputs: Tensor) -> Tensor:
        weight = self.weights[f"{name}.weight"]
        inputs = inputs.to(weight.dtype)
        # In place, since on a CPU the copies that `linear` and `addmm` make take an eighth of the time.
        outputs = (inputs @ weight.T).add_(self.weights[f"{name}.bias"])
        if name not in self.adapted:
            return outputs
        i = self.adapted.index(name)
        return outputs.addmm_(inputs @ self.down[i].T, self.up[i].T.to(weight.dtype))

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, [self.width], scale, shift, self.config["layer_norm_eps"])
