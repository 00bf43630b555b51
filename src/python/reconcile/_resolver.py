import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from . import _native
from ._document import Document
from ._native import Error

# Enough for every core to have work, and little enough to hold.
_BATCH_TEXTS = 1024
_BATCH_CHARACTERS = 1_000_000

_Words = Sequence[str] | Sequence[Sequence[str]]
TextFormat = Literal["text", "markdown", "html", "subtitles"]
_Span = Sequence[int] | Mapping[str, Any]


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise Error(
            f"{name} has half of a surrogate pair at character {error.start}; decode its source as UTF-8"
        ) from None
    return value


def _flatten(words: _Words, name: str) -> tuple[list[str], list[int]]:
    """All the words, and the size of each sentence if they came as sentences."""
    if isinstance(words, str | Mapping):
        raise TypeError(f"{name} must be a list, not a {type(words).__name__}")
    if all(isinstance(word, str) for word in words):
        return [_text(word, name) for word in words], []
    if any(isinstance(sentence, str | Mapping) or not isinstance(sentence, Iterable) for sentence in words):
        raise TypeError(f"{name} must be a list of strings, or a list of lists of strings")
    return [_text(word, name) for sentence in words for word in sentence], [len(sentence) for sentence in words]


def _pair(value: Any, name: str, keys: tuple[str, str]) -> tuple[Any, Any]:
    """Two values, from a pair or from a dict as in JSON Lines. Unpacking would take a dict's keys."""
    if isinstance(value, Mapping):
        pair = [value[key] for key in keys if key in value]
    else:
        pair = [] if isinstance(value, str | bytes) else list(value)
    if len(pair) != 2:
        error = Error if isinstance(value, tuple | list) else TypeError
        raise error(f"{name} must be a pair ({keys[0]}, {keys[1]}), or a dict with those keys")
    return pair[0], pair[1]


def _turn(turn: Any) -> tuple[str, str]:
    speaker, text = _pair(turn, "a turn", ("speaker", "text"))
    return _text(speaker, "a speaker"), _text(text, "a turn")


def _spans(mentions: Iterable[_Span]) -> list[tuple[int, int]]:
    spans = [(int(start), int(end)) for start, end in (_pair(m, "a mention", ("start", "end")) for m in mentions)]
    if any(min(span) < 0 for span in spans):
        raise Error("a mention has a negative offset; give a start and an end with 0 <= start < end")
    return spans


class Resolver:
    """A loaded model: "default", "accurate", "sieve", "reconcile", or a file that `reconcile train` wrote.

    Threads may share one. `threads=0` uses all cores.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "default",
        *,
        threshold: float | None = None,
        singletons: Literal["keep", "drop"] | None = None,
        encoder: str | os.PathLike[str] | None = None,
        threads: int = 0,
        annotator: str | os.PathLike[str] | None = None,
        names: str | os.PathLike[str] | None = None,
        rewrite: str | Iterable[str] = "pronouns",
        rewrite_style: Literal["replace", "gloss"] = "replace",
        rewrite_every: Literal["mention", "sentence", "paragraph"] = "mention",
        rewrite_confidence: float | None = None,
        explain: bool = False,
    ) -> None:
        if singletons not in (None, "keep", "drop"):
            raise Error(f"singletons is 'keep' or 'drop', not {singletons!r}")
        keeps = None if singletons is None else singletons == "keep"
        encoder, annotator = os.fspath(encoder or ""), os.fspath(annotator or "")
        by_name = {
            "names": os.fspath(names or ""),
            "rewrite": rewrite.split(",") if isinstance(rewrite, str) else list(rewrite),
            "rewrite_style": rewrite_style,
            "rewrite_every": rewrite_every,
            "rewrite_confidence": rewrite_confidence,
            "explain": explain,
        }
        self.__setstate__((os.fspath(model), threshold, keeps, encoder, threads, annotator, by_name))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments = arguments
        settings = _native.Settings(*arguments[1:6])
        for name, value in dict(*arguments[6:]).items():
            setattr(settings, name, value)
        self._native = _native.Resolver(arguments[0], settings)

    def resolve(
        self,
        text: str | None = None,
        *,
        turns: Iterable[tuple[str, str] | Mapping[str, str]] | None = None,
        tokens: _Words | None = None,
        speakers: _Words | None = None,
        mentions: Iterable[_Span] | None = None,
        format: TextFormat | None = None,
    ) -> Document:
        """Takes a text, or `turns` of (speaker, text), or `tokens`: a list of words, or of sentences of words.

        `speakers` has one name for each token. `mentions` are the only (start, end) spans to consider, counted in
        tokens if those are given and else in characters. `format` says what markup a text has.
        """
        if sum(value is not None for value in (text, turns, tokens)) != 1:
            raise TypeError("give one of text, turns and tokens")
        document = _native.Input(
            "" if text is None else _text(text, "text"),
            [_turn(turn) for turn in turns or []],
            *_flatten([] if tokens is None else tokens, "tokens"),
            _flatten([] if speakers is None else speakers, "speakers")[0],
            None if mentions is None else _spans(mentions),
            format or "",
        )
        (result,) = self._native.resolve_all([document])
        if isinstance(result, str):
            raise Error(result)
        return Document(result)

    def pipe(self, texts: Iterable[str], *, format: TextFormat | None = None) -> Iterator[Document]:
        """Resolves texts on all cores and yields them in order. A bad one raises when its turn comes."""
        for result in self.pipe_with_errors(texts, format=format):
            if isinstance(result, Exception):
                raise result
            yield result

    def pipe_with_errors(
        self, texts: Iterable[object], *, format: TextFormat | None = None
    ) -> Iterator[Document | Exception]:
        """As `pipe`, but yields the error of a bad text and goes on."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call resolve")
        if isinstance(texts, Mapping):
            raise TypeError("pipe would resolve the keys of a dict; pass its values()")
        batch: list[_native.Input | Exception] = []
        characters = 0
        for text in texts:
            try:
                batch.append(_native.Input(checked := _text(text, "text"), [], [], [], [], None, format or ""))
                characters += len(checked)
            except (TypeError, Error) as error:
                batch.append(error)
            if len(batch) == _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
                yield from self._resolve_batch(batch)
                batch, characters = [], 0
        yield from self._resolve_batch(batch)

    def _resolve_batch(self, batch: list[_native.Input | Exception]) -> Iterator[Document | Exception]:
        results = iter(self._native.resolve_all([item for item in batch if isinstance(item, _native.Input)]))
        for item in batch:
            result = item if isinstance(item, Exception) else next(results)
            yield (
                Error(result)
                if isinstance(result, str)
                else result
                if isinstance(result, Exception)
                else Document(result)
            )
