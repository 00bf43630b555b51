"""Resolves a column of a Spark DataFrame."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, fields
from functools import cache
from typing import Any, Literal

import pyarrow
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, DoubleType, IntegerType, StringType, StructField, StructType

from ._document import Document, Mention
from ._native import Error
from ._resolver import Resolver, TextFormat

_OFFSETS = [field.name for field in fields(Mention) if field.name.endswith(("start", "end"))]
_MENTION = StructType(
    [
        StructField("text", StringType()),
        *(StructField(name, IntegerType()) for name in _OFFSETS),
        StructField("type", StringType()),
        StructField("probability", DoubleType()),
        StructField("confidence", DoubleType()),
        StructField("sentence", IntegerType()),
        StructField("antecedent", StructType([StructField(name, IntegerType()) for name in ("start", "end")])),
        StructField("because", ArrayType(StringType())),
    ]
)
ENTITIES = ArrayType(
    StructType(
        [
            StructField("id", IntegerType()),
            StructField("name", StringType()),
            StructField("mentions", ArrayType(_MENTION)),
            StructField("type", StringType()),
            StructField("aliases", ArrayType(StringType())),
            StructField("pronouns", ArrayType(StringType())),
            StructField("members", ArrayType(IntegerType())),
            StructField("key", StringType()),
        ]
    )
)
QUOTATIONS = ArrayType(
    StructType(
        [
            *(StructField(name, IntegerType()) for name in ("start", "end", "speaker", "addressee")),
            StructField("probability", DoubleType()),
        ]
    )
)
EDITS = ArrayType(
    StructType(
        [
            *(StructField(name, IntegerType()) for name in ("start", "end")),
            StructField("replacement", StringType()),
            StructField("entity", IntegerType()),
            StructField("confidence", DoubleType()),
            *(StructField(name, IntegerType()) for name in ("source_start", "source_end")),
        ]
    )
)
_EXTRAS: dict[str, tuple[Any, Callable[[Document], Any]]] = {
    "quotations": (QUOTATIONS, lambda document: [asdict(quotation) for quotation in document.quotations]),
    "resolved": (StringType(), lambda document: document.resolved_text),
    "edits": (EDITS, lambda document: [asdict(edit) for edit in document.edits]),
}


@cache
def _worker_resolver(model: str, **settings: Any) -> Resolver:
    """Spark keeps its Python workers between tasks, and gives each task one core."""
    return Resolver(model, threads=1, **settings)


def _decoded(value: bytes | None) -> str | Exception:
    try:
        return Error("the text is null") if value is None else value.decode()
    except UnicodeDecodeError as error:
        return Error(f"byte {error.start} is not UTF-8 text; decode the column from its own encoding")


def _entities(document: Document, with_quotations: bool) -> list[dict[str, Any]]:
    members = {member for entity in document.bystanders + document.entities for member in entity.members}
    needed = [entity for entity in document.bystanders if with_quotations or entity.members or entity.id in members]
    return [asdict(entity) for entity in document.entities + needed]


def _resolve_column(
    resolver: Resolver, column: Any, extras: list[str], format: TextFormat | None
) -> list[tuple[Any, ...]]:
    """Each row's entities, error and extras."""
    # As bytes, since Spark lets a string hold any.
    texts = [_decoded(value) for value in column.cast(pyarrow.large_binary()).to_pylist()]
    resolved = resolver.pipe_with_errors((text for text in texts if isinstance(text, str)), format=format)
    rows: list[tuple[Any, ...]] = []
    for text in texts:
        result = text if isinstance(text, Exception) else next(resolved)
        if isinstance(result, Exception):
            rows.append((None, str(result), *(None for _ in extras)))
        else:
            rows.append(
                (_entities(result, "quotations" in extras), None, *(_EXTRAS[name][1](result) for name in extras))
            )
    return rows


def resolve(
    frame: DataFrame,
    column: str = "text",
    *,
    model: str | os.PathLike[str] = "default",
    threshold: float | None = None,
    singletons: Literal["keep", "drop"] | None = None,
    encoder: str | None = None,
    entities_column: str = "entities",
    error_column: str = "error",
    quotations_column: str | None = None,
    resolved_column: str | None = None,
    edits_column: str | None = None,
    format: TextFormat | None = None,
    names: str | os.PathLike[str] | None = None,
    rewrite: str = "pronouns",
    rewrite_style: str = "replace",
    rewrite_every: str = "mention",
    rewrite_confidence: float | None = None,
    explain: bool = False,
) -> DataFrame:
    """Adds each row's entities, or else the reason why it has none. Every worker needs the files that are named."""
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise Error(f"there is no string column {column!r}; the columns are {frame.schema.simpleString()}")
    if frame.columns.count(column) > 1:
        raise Error(f"there are several columns {column!r}; rename the one that holds the text")
    added = [(entities_column, ENTITIES), (error_column, StringType())]
    chosen = zip(_EXTRAS, (quotations_column, resolved_column, edits_column), strict=True)
    extras = {extra: name for extra, name in chosen if name}
    added += [(name, _EXTRAS[extra][0]) for extra, name in extras.items()]
    if taken := {name for name, _ in added} & set(frame.columns):
        raise Error(f"there is already a column {taken.pop()!r}; choose other names for those that are added")
    settings: dict[str, Any] = {
        "model": os.fspath(model),
        "threshold": threshold,
        "singletons": singletons,
        "encoder": encoder,
        "names": names and os.fspath(names),
        "rewrite": rewrite if isinstance(rewrite, str) else ",".join(rewrite),
        "rewrite_style": rewrite_style,
        "rewrite_every": rewrite_every,
        "rewrite_confidence": rewrite_confidence,
        "explain": explain,
    }
    # Spark looks columns up by name, and cannot find one whose name has a dot or is another's too.
    columns = [*frame.columns, *(name for name, _ in added)]
    plain = [f"column{number}" for number in range(len(columns))]
    position = columns.index(column)
    frame = frame.toDF(*plain[: -len(added)])

    def resolve_batches(batches: Iterator[Any]) -> Iterator[Any]:
        from pyspark.sql.pandas.types import to_arrow_type

        resolver = _worker_resolver(**settings)
        for batch in batches:
            rows = _resolve_column(resolver, batch.column(position), list(extras), format)
            arrays = [pyarrow.array([row[i] for row in rows], to_arrow_type(kind)) for i, (_, kind) in enumerate(added)]
            yield pyarrow.RecordBatch.from_arrays([*batch.columns, *arrays], plain)

    fields_added = (StructField(name, kind) for name, (_, kind) in zip(plain[-len(added) :], added, strict=True))
    schema = [*frame.schema.fields, *fields_added]
    return frame.mapInArrow(resolve_batches, StructType(schema)).toDF(*columns)
