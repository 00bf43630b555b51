"""The ranker of src/ranker/network.cpp, with the layers of src/accurate/head.cpp that feed it the encoder's states."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

View = dict[str, Tensor]

WRONG, RIGHT, UNKNOWN = 0, 1, 2
EXCLUDED = -1e9
# The ranker's columns.
PAIR, BILINEAR, NEW, IN_CHAIN, RANKER_COLUMNS = 64, 32, 192, 193, 208
WORD, MENTION, MATCH, BOUNDARY = 256, 256, 128, 64
START_PLACES, END_PLACES, BOUNDARY_FEATURE_ROWS = 16, 48, 2048
MENTION_LOSS_WEIGHT = 0.5
BOUNDARY_LOSS_WEIGHT = 0.5
NEGLIGIBLE = 2e-3
SHRUNK = ["mention_embeddings", "pair_embeddings", "outputs"]


@dataclass
class Mentions:
    projected: Tensor
    as_antecedent: Tensor
    as_anaphor: Tensor
    meaning: Tensor
    boundary_queries: Tensor
    words: Tensor


def grouped_log_sum(scores: Tensor, group: Tensor, extra: Tensor) -> Tensor:
    """For each group, the log of the summed exponentials of its scores and of its one extra score."""
    highest = extra.detach().scatter_reduce(0, group, scores.detach(), "amax")
    return highest + (extra - highest).exp().index_add(0, group, (scores - highest[group]).exp()).log()


class Head(nn.Module):
    def __init__(self, ranker: dict[str, Tensor], sample_states: Tensor, dropout: float, corpora: int = 1) -> None:
        super().__init__()
        self.dropout = dropout
        # The ranker has seen the training documents. Left so sure of them, it would leave the encoder little to learn.
        self.ranker = nn.ParameterDict({n: value / 2 if n in SHRUNK else value for n, value in ranker.items()})
        # A few of the encoder's channels are far larger than the rest.
        self.mean = nn.Buffer(sample_states.mean(0))
        self.deviation = nn.Buffer(sample_states.std(0).clamp(min=0.05))
        self.word = nn.Linear(len(self.mean), WORD)
        self.meaning = nn.Linear(len(self.mean), MATCH)
        self.mention = nn.Linear(4 * WORD + ranker["outputs"].shape[0], MENTION)
        # Each other corpus's conventions. The first row, which the binary leaves out, stays at zero.
        self.flags = nn.Embedding.from_pretrained(torch.zeros(corpora, MENTION), freeze=False, padding_idx=0)
        self.outputs = nn.Linear(MENTION, RANKER_COLUMNS + 2 * MATCH + 2 * BOUNDARY)
        self.match = nn.Linear(MATCH, PAIR)
        self.boundary_keys = nn.Linear(WORD, 4 * BOUNDARY)
        self.boundary_embeddings = nn.Parameter(0.1 * torch.randn(BOUNDARY_FEATURE_ROWS, BOUNDARY))
        self.boundary_weights = nn.Parameter(0.2 * torch.randn(1, BOUNDARY))
        with torch.no_grad():
            # Training starts from the ranker's own scores, and from a similarity that is already a good one.
            for zero in (self.match.weight, self.match.bias, self.outputs.bias):
                zero.zero_()
            self.outputs.weight[: RANKER_COLUMNS + MATCH] = 0
            _, spread, axes = torch.pca_lowrank((sample_states - self.mean) / self.deviation, MATCH)
            self.meaning.weight.copy_(0.5 * (axes * len(sample_states) ** 0.5 / (spread * spread.mean()).sqrt()).T)

    def mentions(self, view: View, states: Tensor) -> Mentions:
        def drop(values: Tensor, rate: float = self.dropout) -> Tensor:
            return functional.dropout(values, rate, self.training)

        states = drop((states - self.mean) / self.deviation, self.dropout / 2)
        words = drop(self.word(states).relu())
        rows = view["rows"]
        present = drop((rows >= 0).float(), 0.05)
        symbolic = functional.embedding_bag(
            rows.clamp(min=0), self.ranker["mention_embeddings"], mode="sum", per_sample_weights=present
        )
        symbolic = drop((symbolic + drop(view["vectors"]) @ self.ranker["from_vectors"]).relu())
        head, first, last, _ = view["places"].T
        sums = functional.pad(words.cumsum(0), (0, 0, 1, 0))
        whole = (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
        inputs = torch.cat([words[head], words[first], words[last], whole, symbolic], 1)
        hidden = drop((self.mention(inputs) + self.flags(view["corpus"])).relu())
        added, anaphor, antecedent, queries = self.outputs(hidden).split(
            [RANKER_COLUMNS, MATCH, MATCH, 2 * BOUNDARY], 1
        )
        projected = symbolic @ self.ranker["outputs"] + self.ranker["output_bias"] + added
        return Mentions(projected, antecedent, anaphor, self.meaning(states[head]), queries, words)

    def scores(self, view: View, mentions: Mentions, chosen: Tensor) -> Tensor:
        pairs = view["pairs"][chosen]
        a, m = pairs[:, 1], view["anaphors"][pairs[:, 0], 0]
        as_a, as_m, left, right = mentions.projected[:, :NEW].split([PAIR, PAIR, BILINEAR, BILINEAR], 1)
        features = functional.embedding_bag(view["pair_features"][chosen], self.ranker["pair_embeddings"], mode="sum")
        match = self.match(mentions.meaning.index_select(0, a) * mentions.meaning.index_select(0, m))
        hidden = (as_a.index_select(0, a) + as_m.index_select(0, m) + features + match).relu()
        left, right = torch.cat([left, mentions.as_antecedent], 1), torch.cat([right, mentions.as_anaphor], 1)
        return hidden @ self.ranker["pair_weights"][0] + (left.index_select(0, a) * right.index_select(0, m)).sum(1)

    @torch.no_grad()
    def probabilities(self, view: View, mentions: Mentions) -> Tensor:
        # In slices that stay in the cache.
        slices = torch.arange(len(view["pairs"])).split(2048)
        scores = torch.cat([self.scores(view, mentions, chosen) for chosen in slices])
        anaphor = view["pairs"][:, 0]
        new = mentions.projected[view["anaphors"][:, 0], NEW]
        return (scores - grouped_log_sum(scores, anaphor, new)[anaphor]).exp()

    def boundary_scores(self, view: View, mentions: Mentions) -> Tensor:
        mention = view["boundaries"][:, 0]
        features = view["boundary_features"].unflatten(1, (START_PLACES + END_PLACES, -1))
        row, place = features[:, :, 0].nonzero().T
        is_end = (place >= START_PLACES).long()
        token = view["places"][mention[row], 3] + torch.where(is_end == 1, place - START_PLACES, -place)
        # A word has a key for each side, as the word inside the boundary and as the one outside.
        keys = self.boundary_keys(mentions.words).reshape(-1, BOUNDARY)
        outside = (token + 2 * is_end - 1).clamp(0, len(mentions.words) - 1)
        hidden = (
            mentions.boundary_queries.reshape(-1, BOUNDARY).index_select(0, 2 * mention[row] + is_end)
            + keys.index_select(0, 4 * token + is_end)
            + keys.index_select(0, 4 * outside + 2 + is_end)
            + functional.embedding_bag(features[row, place], self.boundary_embeddings, mode="sum")
        )
        scores = (hidden.relu() @ self.boundary_weights[0]).float()
        return scores.new_full(features.shape[:2], EXCLUDED).index_put((row, place), scores)

    def loss(self, view: View, states: Tensor) -> Tensor:
        mentions = self.mentions(view, states)
        anaphor, _, link = view["pairs"].T
        # Most pairs are plainly wrong, and their gradient is not worth its cost.
        chosen = ((link == RIGHT) | ((link == WRONG) & (self.probabilities(view, mentions) > NEGLIGIBLE))).nonzero()[
            :, 0
        ]
        scores = self.scores(view, mentions, chosen).float()
        new = mentions.projected[view["anaphors"][:, 0], NEW].float()
        right_new = new.masked_fill(view["anaphors"][:, 1] == 0, EXCLUDED)
        right = grouped_log_sum(scores.masked_fill(link[chosen] != RIGHT, EXCLUDED), anaphor[chosen], right_new)
        loss = (grouped_log_sum(scores, anaphor[chosen], new) - right).sum()

        labels = view["mention_labels"]
        odds = mentions.projected[:, IN_CHAIN : IN_CHAIN + 2].float()
        loss += MENTION_LOSS_WEIGHT * functional.binary_cross_entropy_with_logits(
            odds, (labels == RIGHT).float(), (labels != UNKNOWN).float(), reduction="sum"
        )
        starts, ends = self.boundary_scores(view, mentions).split([START_PLACES, END_PLACES], 1)
        _, start, end = view["boundaries"].T
        return loss + BOUNDARY_LOSS_WEIGHT * (
            functional.cross_entropy(starts, start, reduction="sum")
            + functional.cross_entropy(ends, end - START_PLACES, reduction="sum")
        )

    def tensors(self) -> dict[str, Tensor]:
        """As the binary reads them: a row for each input, with the scaling of the states folded in."""
        tensors = {f"ranker.{name}": value for name, value in self.ranker.items()}
        for name, layer in self.named_children():
            if isinstance(layer, nn.Linear):
                weight, bias = layer.weight.T, layer.bias
                if layer in (self.word, self.meaning):
                    weight = weight / self.deviation[:, None]
                    bias = bias - self.mean @ weight
                tensors |= {f"{name}.weight": weight, f"{name}.bias": bias}
        return tensors | {"boundary_embeddings": self.boundary_embeddings, "boundary_weights": self.boundary_weights}
