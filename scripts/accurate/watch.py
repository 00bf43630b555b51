"""A rough dev score to watch training by: the binary's decoder has constraints and a tuned threshold too."""

import json
from collections import defaultdict
from pathlib import Path

import torch
from measure import run

from .corpus import Document, load_view, word_states
from .encoder import Encoder, precision
from .head import START_PLACES, Head

THRESHOLD = 0.4


@torch.no_grad()
def clusters(document: Document, encoder: Encoder, head: Head, adapts: bool) -> list[list[tuple[int, int]]]:
    view = {name: value.to(torch.get_default_device()) for name, value in load_view(document.groups[0][1][0]).items()}
    with precision():
        states = word_states([document], encoder, adapts)
    mentions = head.mentions(view, states)
    spans = view["places"][:, 1:3].clone()
    starts, ends = head.boundary_scores(view, mentions).tensor_split([START_PLACES], 1)
    moved = view["boundaries"][:, 0]
    spans[moved] = view["places"][moved, 3:] + torch.stack([-starts.argmax(1), ends.argmax(1)], 1)

    probabilities = head.probabilities(view, mentions)
    likely = probabilities > 1e-3
    choices = defaultdict(list)
    for (anaphor, antecedent, _), share in zip(
        view["pairs"][likely].tolist(), probabilities[likely].tolist(), strict=True
    ):
        choices[anaphor].append((antecedent, share))
    entity_of: list[int] = []
    for mention in range(len(spans)):
        shares: dict[int, float] = defaultdict(float, {mention: THRESHOLD})
        for antecedent, share in choices[mention]:
            shares[entity_of[antecedent]] += share
        entity_of.append(max(shares, key=shares.__getitem__))
    entities = defaultdict(list)
    linked = {entity for mention, entity in enumerate(entity_of) if entity != mention}
    for span, entity in {(a, b): e for (a, b), e in zip(spans.tolist(), entity_of, strict=True) if e in linked}.items():
        entities[entity].append(span)
    return [entity for entity in entities.values() if len(entity) > 1]


def dev_score(dev: list[Document], encoder: Encoder, head: Head, adapts: bool, scratch: Path) -> float:
    head.eval()
    sides = {"key": [d.key for d in dev], "response": [clusters(d, encoder, head, adapts) for d in dev]}
    for side, entities in sides.items():
        records = (
            {"doc_key": f"dev{i}_0", "sentences": [document.words], "clusters": entities[i]}
            for i, document in enumerate(dev)
        )
        (scratch / f"{side}.jsonlines").write_text("".join(json.dumps(record) + "\n" for record in records))
    head.train()
    return float(json.loads(run("score", "--json", *(scratch / f"{side}.jsonlines" for side in sides)).output)["conll"])
