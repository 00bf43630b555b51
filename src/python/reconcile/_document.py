import html
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native


@dataclass(frozen=True, slots=True)
class Mention:
    """`document.text[start:end]` is its text, and `document.tokens[token_start:token_end]` its tokens."""

    text: str
    start: int
    end: int
    byte_start: int
    byte_end: int
    token_start: int
    token_end: int
    type: str  # "name", "nominal" or "pronoun"
    probability: float | None  # That it belongs with its entity's earlier mentions.
    confidence: float | None = field(default=None, compare=False)  # That it means what its entity's name means.
    sentence: int = field(default=0, compare=False)
    # With `explain`: the start and end of the mention that it was linked to, and what made the link.
    antecedent: tuple[int, int] | None = field(default=None, compare=False)
    because: list[str] = field(default_factory=list, compare=False)


@dataclass(frozen=True, slots=True)
class Entity:
    id: int
    name: str
    mentions: list[Mention]
    # These follow from the mentions, so entities compare without them.
    type: str = field(default="other", compare=False)  # "person", "organization", "place" or "other"
    aliases: list[str] = field(default_factory=list, compare=False)
    pronouns: list[str] = field(default_factory=list, compare=False)
    members: list[int] = field(default_factory=list, compare=False)  # Ids, for a "they" of people named apart.
    key: str = field(default="", compare=False)  # From the table of names.


@dataclass(frozen=True, slots=True)
class Edit:
    """`replacement` takes the place of `document.text[start:end]` in the rewritten text."""

    start: int
    end: int
    replacement: str
    entity: int | None
    confidence: float | None
    source_start: int | None  # The place whose words were used.
    source_end: int | None


@dataclass(frozen=True, slots=True)
class Quotation:
    """`document.text[start:end]` is its text, and `document.entity(speaker)` who says it."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    probability: float  # That the speaker is right.


def _entities(rows: list[Any]) -> list[Entity]:
    return [Entity(number, name, [Mention(*row) for row in mentions], *rest) for number, name, mentions, *rest in rows]


class Document:
    """What `Resolver.resolve` returns."""

    def __init__(self, native: _native.Document) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        return Document, (self._native,)

    @cached_property
    def text(self) -> str:
        return self._native.text()

    @cached_property
    def tokens(self) -> list[str]:
        return self._native.tokens()

    @cached_property
    def entities(self) -> list[Entity]:
        return _entities(self._native.entities())

    @cached_property
    def bystanders(self) -> list[Entity]:
        """The groups, members, speakers and addressees that are mentioned only once. Their ids follow `entities`."""
        return _entities(self._native.bystanders())

    @cached_property
    def quotations(self) -> list[Quotation]:
        return [Quotation(*row) for row in self._native.quotations()]

    @cached_property
    def edits(self) -> list[Edit]:
        return [Edit(*row[:5], *(row[5] or (None, None))) for row in self._native.edits()]

    def entity(self, id: int) -> Entity:
        """From `entities` or `bystanders`."""
        return self.entities[id] if id < len(self.entities) else self.bystanders[id - len(self.entities)]

    @cached_property
    def resolved_text(self) -> str:
        """The text with its pronouns replaced by names."""
        return self.write("resolved")

    def write(self, format: str) -> str:
        """As `reconcile resolve --to FORMAT` writes it."""
        return self._native.write(format)

    def to_dict(self) -> dict[str, Any]:
        """The record of the JSON Lines format."""
        record: dict[str, Any] = json.loads(self.write("jsonl"))
        return record

    def __str__(self) -> str:
        return self.write("pretty")

    def __repr__(self) -> str:
        return f"<reconcile.Document of {len(self.text)} characters and {len(self.entities)} entities>"

    def _repr_html_(self) -> str:
        # In a frame, so that the page's style and script leave the notebook alone.
        page = html.escape(self.write("html"))
        return f'<iframe sandbox="allow-scripts" srcdoc="{page}" style="width:100%;height:28em;border:0"></iframe>'
