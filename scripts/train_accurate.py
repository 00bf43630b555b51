#!/usr/bin/env python3
"""Fine-tunes an encoder with low-rank adapters, jointly with a ranker, on the examples that
`reconcile train --examples` wrote. It keeps the weights of the epoch that scores best on dev.
Run it again to go on from the last epoch. See docs/accurate.md."""

import argparse
import json
import random
import time
from pathlib import Path

import torch
from accurate.corpus import Document, add_frozen_states, batches, join_views, load_view, read_corpus, word_states
from accurate.encoder import Encoder, precision
from accurate.head import Head
from accurate.watch import dev_score
from safetensors.torch import load_file, save_file

HEAD_RATE = 6e-4
RANKER_RATE = 3e-4
ADAPTER_RATE = 1e-3
WEIGHT_DECAY = 0.05


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("examples", type=Path, help="the folder of examples")
    parser.add_argument(
        "output", type=Path, help="a folder for checkpoints, weights.safetensors and a link to the encoder"
    )
    parser.add_argument("--encoder", default="FacebookAI/roberta-base", help="a name on the hub, or a folder")
    parser.add_argument("--revision", help="its commit on the hub, which 'model pull' will ask for; else the latest")
    parser.add_argument("--layers", type=int, default=10, help="how many of the encoder's layers to keep")
    parser.add_argument("--adapted", type=int, default=6, help="how many of those, from the top, get adapters")
    parser.add_argument("--rank", type=int, default=16, help="the adapters' rank")
    parser.add_argument("--frozen-epochs", type=int, default=1, help="quick epochs that train the head alone")
    parser.add_argument("--epochs", type=int, default=5, help="epochs that train the adapters too")
    parser.add_argument("--turns", type=int, default=3, help="epochs for one pass over generated and partial texts")
    parser.add_argument("--dropout", type=float, default=0.4, help="in the head")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="on a CPU")
    parser.add_argument("--seed", type=int, default=0, help="for the first weights and the order of examples")
    return parser.parse_args()


def train_epoch(
    train: list[Document],
    encoder: Encoder,
    head: Head,
    optimiser: torch.optim.Optimizer,
    options: argparse.Namespace,
    epoch: int,
) -> float:
    generator = random.Random(f"{options.seed} {epoch}")
    adapts = epoch >= options.frozen_epochs
    used = [document for document in train if not document.is_extra]
    if adapts:
        # Adapting costs by the word, so the extras take turns.
        used += [document for document in train if document.is_extra][epoch % options.turns :: options.turns]
    drawn = {id(document): document.draw(generator) for document in used}
    steps = batches(generator.sample(used, len(used)))
    total = 0.0
    for step, batch in enumerate(steps):
        done = epoch + step / len(steps)
        for group in optimiser.param_groups:
            start = options.frozen_epochs if group["peak"] == ADAPTER_RATE else 0
            left = 1 - (done - start) / max(1, options.frozen_epochs + options.epochs - start)
            group["lr"] = group["peak"] * max(0.0, min(5 * (done - start), left))
        views = []
        first_word = 0
        for document in batch:
            views += [(load_view(path, document.corpus), first_word) for path in drawn[id(document)]]
            first_word += len(document.words)
        view = {name: value.to(torch.get_default_device()) for name, value in join_views(views).items()}
        with precision():
            states = word_states(batch, encoder, adapts)
        loss = head.loss(view, states)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*head.parameters(), *encoder.parameters()], 300)
        optimiser.step()
        total += loss.item()
        if step % 100 == 0:
            print(f"epoch {epoch + 1}: batch {step + 1} of {len(steps)}", flush=True)
    return total / len(steps)


def save_weights(encoder: Encoder, head: Head, options: argparse.Namespace) -> None:
    tensors = {name: value.detach().cpu().contiguous() for name, value in (head.tensors() | encoder.adapters()).items()}
    is_local = Path(options.encoder).is_dir()
    source = {
        "name": options.encoder,
        "revision": options.revision or ("main" if is_local else encoder.folder.name),
        "layers": encoder.layers,
        "frozen": encoder.frozen,
        "sha256": encoder.digests(),
    }
    save_file(tensors, options.output / "weights.safetensors", {"encoder": json.dumps(source)})


def main(options: argparse.Namespace) -> None:
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    if torch.cuda.is_available():
        torch.set_default_device("cuda")
    device = torch.get_default_device()
    torch.manual_seed(options.seed)
    cache = options.examples / "states"
    for folder in (cache, options.output):
        folder.mkdir(parents=True, exist_ok=True)
    encoder = Encoder(options.encoder, options.revision, options.layers, options.adapted, options.rank)
    encoder.prepare_for_training()
    (options.output / "encoder").unlink(missing_ok=True)
    (options.output / "encoder").symlink_to(encoder.folder.resolve())
    documents = read_corpus(options.examples, encoder)
    dev = [document for document in documents if document.key is not None]
    train = [document for document in documents if document.key is None]
    steps = batches(documents)
    for step, batch in enumerate(steps):
        with precision():
            add_frozen_states(batch, encoder, cache)
        if step % 50 == 0:
            print(f"frozen layers: batch {step + 1} of {len(steps)}", flush=True)

    ranker = load_file(options.examples / "ranker.safetensors", str(device))
    sample = word_states(
        [document for document in train if not document.is_extra][:: 1 + len(train) // 4000], encoder, False
    )
    head = Head(ranker, sample, options.dropout, 1 + max(document.corpus for document in train))
    added = [value for name, value in head.named_parameters() if not name.startswith("ranker.")]
    optimiser = torch.optim.AdamW(
        [
            {"params": added, "peak": HEAD_RATE, "weight_decay": WEIGHT_DECAY},
            {"params": head.ranker.parameters(), "peak": RANKER_RATE, "weight_decay": WEIGHT_DECAY},
            {"params": encoder.parameters(), "peak": ADAPTER_RATE, "weight_decay": 0},
        ],
        fused=True,
    )
    parts = {"encoder": encoder, "head": head, "optimiser": optimiser}
    checkpoint = options.output / "checkpoint.pt"
    saved = torch.load(checkpoint) if checkpoint.exists() else {"epochs": 0, "best": 0.0}
    for name in parts.keys() & saved.keys():
        parts[name].load_state_dict(saved[name])
    for epoch in range(int(saved["epochs"]), options.frozen_epochs + options.epochs):
        start = time.perf_counter()
        torch.manual_seed(options.seed + epoch)
        loss = train_epoch(train, encoder, head, optimiser, options, epoch)
        score = dev_score(dev, encoder, head, epoch >= options.frozen_epochs, options.output)
        if score >= saved["best"]:
            save_weights(encoder, head, options)
        saved = {"epochs": epoch + 1, "best": max(score, saved["best"])}
        torch.save(saved | {name: part.state_dict() for name, part in parts.items()}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").rename(checkpoint)
        print(f"epoch {epoch + 1}: loss {loss:.1f}, CoNLL {score:.2f}, {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(parse_arguments())
