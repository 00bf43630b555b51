from collections.abc import Sequence

_Range = tuple[int, int]
_Clusters = Sequence[Sequence[_Range]]
_Mention = tuple[str, int, int, int, int, int, int, str, float | None, float | None, int, _Range | None, list[str]]
_Entity = tuple[int, str, list[_Mention], str, list[str], list[str], list[int], str]

class Error(ValueError): ...

class Input:
    def __init__(
        self,
        text: str,
        turns: Sequence[tuple[str, str]],
        tokens: Sequence[str],
        sentence_sizes: Sequence[int],
        speakers: Sequence[str],
        mentions: Sequence[_Range] | None,
        format: str = "",
        /,
    ) -> None: ...

class Document:
    def text(self) -> str: ...
    def tokens(self) -> list[str]: ...
    def entities(self) -> list[_Entity]: ...
    def bystanders(self) -> list[_Entity]: ...
    def quotations(self) -> list[tuple[int, int, int | None, int | None, float]]: ...
    def edits(self) -> list[tuple[int, int, str, int | None, float | None, _Range | None]]: ...
    def write(self, format: str, /) -> str: ...

class Settings:
    names: str
    rewrite: list[str]
    rewrite_style: str
    rewrite_every: str
    rewrite_confidence: float | None
    explain: bool
    def __init__(
        self, threshold: float | None, keep_singletons: bool | None, encoder: str, threads: int, annotator: str = "", /
    ) -> None: ...

class Resolver:
    def __init__(self, model: str, settings: Settings, /) -> None: ...
    def resolve_all(self, inputs: Sequence[Input], /) -> list[Document | str]: ...

class Score:
    recall: float
    precision: float
    f1: float

def score(documents: Sequence[tuple[_Clusters, _Clusters]], /) -> dict[str, Score]: ...
def version() -> str: ...
