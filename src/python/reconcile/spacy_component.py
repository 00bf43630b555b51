"""The component that `nlp.add_pipe("reconcile")` adds."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from ._document import Document, Quotation
from ._resolver import Resolver, TextFormat

SAVED_MODEL = "reconcile.model"
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

for extension in ("resolved_text", "quotations", "edits"):
    if not Doc.has_extension(extension):
        Doc.set_extension(extension, default=None)


def _remove_if_owner(folder: str, process: int) -> None:
    """A forked worker must leave its parent's copy."""
    if process == os.getpid():
        shutil.rmtree(folder, ignore_errors=True)


def _described(resolved: Document, quotation: Quotation) -> dict[str, Any]:
    """With its people's names too, since one who is mentioned once has no span group."""
    people = {"speaker_name": quotation.speaker, "addressee_name": quotation.addressee}
    return asdict(quotation) | {key: None if id is None else resolved.entity(id).name for key, id in people.items()}


class Component:
    """Resolves `doc.text`, and widens each mention to whole tokens of the pipeline's own tokenisation."""

    def __init__(
        self,
        model: str,
        threshold: float | None,
        singletons: Literal["keep", "drop"] | None,
        prefix: str,
        name: str = "reconcile",
        format: TextFormat | None = None,
        **settings: Any,
    ) -> None:
        self.format, self.settings = format, settings
        self.model, self.threshold, self.singletons, self.prefix = model, threshold, singletons, prefix
        self.name = name
        self._error_handler: ErrorHandler = raise_error

    @cached_property
    def resolver(self) -> Resolver:
        # Late, since `from_disk` may yet say where the model is.
        return Resolver(self.model, threshold=self.threshold, singletons=self.singletons, **self.settings)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.resolver.resolve(doc.text, format=self.format))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size or 1000):
            results = self.resolver.pipe_with_errors((doc.text for doc in batch), format=self.format)
            for doc, result in zip(batch, results, strict=True):
                if isinstance(result, Exception):
                    self.get_error_handler()(self.name, self, [doc], result)
                else:
                    yield self._annotate(doc, result)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        """A model of the user's own; a built-in one is in the config."""
        return Path(self.model).read_bytes() if Path(self.model).is_file() else b""

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> "Component":
        if data:
            folder = tempfile.mkdtemp()
            weakref.finalize(self, _remove_if_owner, folder, os.getpid())
            (Path(folder) / SAVED_MODEL).write_bytes(data)
            self.from_disk(Path(folder))
        return self

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """A model of the user's own travels with the pipeline."""
        target = Path(path) / SAVED_MODEL
        if Path(self.model).is_file() and Path(self.model).resolve() != target.resolve():
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(self.model, target)

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "Component":
        if (Path(path) / SAVED_MODEL).is_file():
            self.model = str((Path(path) / SAVED_MODEL).resolve())
            self.__dict__.pop("resolver", None)
        return self

    def _annotate(self, doc: Doc, resolved: Document) -> Doc:
        for stale in [key for key in doc.spans if key.startswith(f"{self.prefix}_")]:
            del doc.spans[stale]
        for number, entity in enumerate(resolved.entities, 1):
            spans = ((doc.char_span(m.start, m.end, alignment_mode="expand"), m) for m in entity.mentions)
            distinct = {(span.start, span.end): (span, mention) for span, mention in spans if span is not None}
            doc.spans[f"{self.prefix}_{number}"] = [span for span, _ in distinct.values()]
            doc.spans[f"{self.prefix}_{number}"].attrs.update(
                name=entity.name,
                type=entity.type,
                aliases=entity.aliases,
                pronouns=entity.pronouns,
                key=entity.key,
                members=[resolved.entity(member).name for member in entity.members],
                confidences=[mention.confidence for _, mention in distinct.values()],
            )
            if self.settings.get("explain"):
                doc.spans[f"{self.prefix}_{number}"].attrs.update(
                    antecedents=[mention.antecedent for _, mention in distinct.values()],
                    because=[mention.because for _, mention in distinct.values()],
                )
        doc._.quotations = [_described(resolved, quotation) for quotation in resolved.quotations]
        doc._.edits = [asdict(edit) for edit in resolved.edits]
        doc._.resolved_text = resolved.resolved_text
        return doc


@Language.factory(
    "reconcile",
    default_config={
        "model": "default",
        "threshold": None,
        "singletons": None,
        "span_cluster_prefix": "coref_clusters",
        "format": None,
        "names": None,
        "rewrite": "pronouns",
        "rewrite_style": "replace",
        "rewrite_every": "mention",
        "rewrite_confidence": None,
        "explain": False,
    },
    assigns=["doc.spans", "doc._.resolved_text", "doc._.quotations", "doc._.edits"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threshold: float | None,
    singletons: Literal["keep", "drop"] | None,
    span_cluster_prefix: str,
    format: TextFormat | None = None,
    names: str | None = None,
    rewrite: str = "pronouns",
    rewrite_style: str = "replace",
    rewrite_every: str = "mention",
    rewrite_confidence: float | None = None,
    explain: bool = False,
) -> Component:
    return Component(
        model,
        threshold,
        singletons,
        span_cluster_prefix,
        name,
        format,
        names=names,
        rewrite=rewrite,
        rewrite_style=rewrite_style,
        rewrite_every=rewrite_every,
        rewrite_confidence=rewrite_confidence,
        explain=explain,
    )
