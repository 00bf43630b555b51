from collections.abc import Hashable, Iterable
from typing import Any

from . import _native

_Clusters = Iterable[Iterable[Any]]


def score(key: _Clusters, response: _Clusters) -> dict[str, Any]:
    """Scores one document as `reconcile score --json` does. A mention is anything comparable, such as (start, end)."""
    return score_corpus([key], [response])


def score_corpus(keys: Iterable[_Clusters], responses: Iterable[_Clusters]) -> dict[str, Any]:
    """Scores many documents together, which is not the mean of their scores."""
    numbers: dict[Hashable, tuple[int, int]] = {}

    def numbered(clusters: _Clusters) -> list[list[tuple[int, int]]]:
        hashable = ((tuple(m) if hasattr(m, "__iter__") else m for m in cluster) for cluster in clusters)
        return [[numbers.setdefault(mention, (len(numbers), 0)) for mention in cluster] for cluster in hashable]

    scores = _native.score([(numbered(key), numbered(response)) for key, response in zip(keys, responses, strict=True)])
    conll = scores.pop("conll").f1
    metrics = {name: {"recall": s.recall, "precision": s.precision, "f1": s.f1} for name, s in scores.items()}
    return {"conll": conll, "metrics": metrics}
