"""A RoBERTa of two narrow layers with random weights, and trained weights to match, all without PyTorch."""

import array
import hashlib
import json
import math
import random
import struct

WIDTH, HEADS, LAYERS, RANK = 32, 2, 2, 2
PRODUCTS = {
    "attention.self.query": (WIDTH, WIDTH),
    "attention.self.key": (WIDTH, WIDTH),
    "attention.self.value": (WIDTH, WIDTH),
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (4 * WIDTH, WIDTH),
    "output.dense": (WIDTH, 4 * WIDTH),
}
MERGES = ["Ġ t", "h e", "Ġt he", "' s", "Ġ Ġ", "e r", "1 2", "Ã ©"]


def safetensors(tensors, metadata=None):
    header, data = {"__metadata__": metadata or {}}, b""
    for name, rows in tensors.items():
        values = array.array("f", [value for row in rows for value in row]).tobytes()
        header[name] = {
            "dtype": "F32",
            "shape": [len(rows), len(rows[0])],
            "data_offsets": [len(data), len(data) + len(values)],
        }
        data += values
    encoded = json.dumps(header).encode()
    return struct.pack("<Q", len(encoded)) + encoded + data


def read_safetensors(path):
    data = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", data)[0]
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        values = array.array("f", data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]])
        tensors[name] = [values[i : i + entry["shape"][1]] for i in range(0, len(values), entry["shape"][1])]
    return tensors


def vocabulary():
    spare = iter(range(256, 512))
    symbols = [chr(b if 32 < b < 127 or (b > 160 and b != 173) else next(spare)) for b in range(256)]
    return ["<s>", "<pad>", "</s>", *symbols, *(merge.replace(" ", "") for merge in MERGES)]


class TinyEncoder:
    def __init__(self):
        self.generator = random.Random(0)
        self.tensors = {
            "embeddings.word_embeddings.weight": self.noise(len(vocabulary()), WIDTH, 1),
            "embeddings.position_embeddings.weight": self.noise(514, WIDTH, 1),
            "embeddings.token_type_embeddings.weight": self.noise(1, WIDTH, 1),
        }
        norms = ["embeddings"]
        for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
            norms += [f"{layer}.attention.output", f"{layer}.output"]
            for product, (outputs, inputs) in PRODUCTS.items():
                self.tensors[f"{layer}.{product}.weight"] = self.noise(outputs, inputs, 2 / math.sqrt(inputs))
                self.tensors[f"{layer}.{product}.bias"] = self.noise(1, outputs, 0.3)
        for name in norms:
            self.tensors[f"{name}.LayerNorm.weight"] = [[1 + value for value in self.noise(1, WIDTH, 0.3)[0]]]
            self.tensors[f"{name}.LayerNorm.bias"] = self.noise(1, WIDTH, 0.3)
        config = {"model_type": "roberta", "hidden_act": "gelu", "num_attention_heads": HEADS}
        tokenizer = {
            "model": {"vocab": {symbol: i for i, symbol in enumerate(vocabulary())}, "merges": MERGES},
            "post_processor": {"cls": ["<s>", 0], "sep": ["</s>", 2]},
        }
        self.files = {
            "config.json": json.dumps(config).encode(),
            "tokenizer.json": json.dumps(tokenizer).encode(),
            "model.safetensors": safetensors(self.tensors),
        }

    def noise(self, rows, columns, size):
        return [[size * (2 * self.generator.random() - 1) for _ in range(columns)] for _ in range(rows)]

    def trained_weights(self, ranker):
        """A head that leaves the ranker's scores alone, and moves boundaries at random."""
        tensors = {f"ranker.{name}": rows for name, rows in ranker.items()}
        shapes = {"word": (2 * WIDTH, 256), "meaning": (2 * WIDTH, 128), "match": (128, 64), "outputs": (256, 592)}
        shapes |= {"mention": (1024 + len(ranker["outputs"]), 256), "boundary_keys": (256, 256)}
        for name, (inputs, outputs) in shapes.items():
            size = 0.1 if name in ("word", "boundary_keys") else 0
            tensors |= {f"{name}.weight": self.noise(inputs, outputs, size), f"{name}.bias": [[0] * outputs]}
        tensors |= {"boundary_embeddings": [[0] * 64] * 2048, "boundary_weights": self.noise(1, 64, 1)}
        for product, (outputs, inputs) in PRODUCTS.items():
            tensors[f"encoder.layer.1.{product}.down"] = self.noise(RANK, inputs, 0.3)
            tensors[f"encoder.layer.1.{product}.up"] = self.noise(outputs, RANK, 0.3)
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()}
        source = {"name": "tests/tiny", "revision": "main", "layers": LAYERS, "frozen": 1, "sha256": digests}
        return safetensors(tensors, {"encoder": json.dumps(source)})

    def states(self, ids, adapters):
        """The encoder by its definition."""

        def dot(left, right):
            return sum(a * b for a, b in zip(left, right, strict=True))

        def product(name, row):
            result = [
                dot(w, row) + b
                for w, b in zip(self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"][0], strict=True)
            ]
            for rank in range(RANK if name in adapters else 0):
                amount = dot(adapters[name]["down"][rank * len(row) : (rank + 1) * len(row)], row)
                result = [
                    value + amount * adapters[name]["up"][rank * len(result) + i] for i, value in enumerate(result)
                ]
            return result

        def norm(name, *addends):
            row = [sum(values) for values in zip(*addends, strict=True)]
            row = [value - sum(row) / WIDTH for value in row]
            scale, shift = (self.tensors[f"{name}.LayerNorm.{part}"][0] for part in ("weight", "bias"))
            return [
                v / math.sqrt(dot(row, row) / WIDTH + 1e-5) * s + b for v, s, b in zip(row, scale, shift, strict=True)
            ]

        def attend(query, keys, values):
            size, result = WIDTH // HEADS, []
            for head in (slice(i, i + size) for i in range(0, WIDTH, size)):
                weights = [math.exp(dot(query[head], key[head]) / math.sqrt(size)) for key in keys]
                result += [
                    dot(weights, column) / sum(weights)
                    for column in zip(*(value[head] for value in values), strict=True)
                ]
            return result

        words, positions, types = (
            self.tensors[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        rows = [norm("embeddings", words[word], positions[2 + i], types[0]) for i, word in enumerate(ids)]
        for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
            queries, keys, values = ([product(f"{layer}.{name}", row) for row in rows] for name in list(PRODUCTS)[:3])
            for i, query in enumerate(queries):
                attended = product(f"{layer}.attention.output.dense", attend(query, keys, values))
                row = norm(f"{layer}.attention.output", rows[i], attended)
                inner = [x / 2 * (1 + math.erf(x / math.sqrt(2))) for x in product(f"{layer}.intermediate.dense", row)]
                rows[i] = norm(f"{layer}.output", row, product(f"{layer}.output.dense", inner))
        return rows
