from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _native

_Clusters = Iterable[Iterable[Any]]


def _hashable(mention: Any) -> Any:
    if isinstance(mention, Mapping):
        return (mention["start"], mention["end"]) if {"start", "end"} <= set(mention) else frozenset(mention.items())
    return tuple(mention) if hasattr(mention, "__iter__") else mention


def _listed(items: Iterable[Any]) -> Iterable[Any]:
    if isinstance(items, Mapping):
        raise TypeError("clusters are a list of lists of mentions; of a dict, only the keys would be scored")
    return items


def score(key: _Clusters, response: _Clusters) -> dict[str, Any]:
    """Scores one document as `reconcile score --json` does. A mention is anything comparable, such as (start, end)."""
    return score_corpus([key], [response])


def score_corpus(keys: Iterable[_Clusters], responses: Iterable[_Clusters]) -> dict[str, Any]:
    """Scores many documents together, which is not the mean of their scores."""
    numbers: dict[Hashable, tuple[int, int]] = {}

    def numbered(clusters: _Clusters) -> list[list[tuple[int, int]]]:
        hashable = (map(_hashable, _listed(cluster)) for cluster in _listed(clusters))
        return [[numbers.setdefault(mention, (len(numbers), 0)) for mention in cluster] for cluster in hashable]

    scores = _native.score([(numbered(key), numbered(response)) for key, response in zip(keys, responses, strict=True)])
    conll = scores.pop("conll").f1
    metrics = {name: {"recall": s.recall, "precision": s.precision, "f1": s.f1} for name, s in scores.items()}
    return {"conll": conll, "metrics": metrics}
