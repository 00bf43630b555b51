"""Resolves a column of a Spark DataFrame."""

import os
from collections.abc import Iterator
from dataclasses import asdict, fields
from functools import cache
from typing import Any, Literal

import pyarrow
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, DoubleType, IntegerType, StringType, StructField, StructType

from ._document import Mention
from ._native import Error
from ._resolver import Resolver

_OFFSETS = [field.name for field in fields(Mention) if field.name.endswith(("start", "end"))]
_MENTION = StructType(
    [
        StructField("text", StringType()),
        *(StructField(name, IntegerType()) for name in _OFFSETS),
        StructField("type", StringType()),
        StructField("probability", DoubleType()),
        StructField("confidence", DoubleType()),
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


@cache
def _worker_resolver(model: str, threshold: float | None, singletons: Any, encoder: str | None) -> Resolver:
    """Spark keeps its Python workers between tasks, and gives each task one core."""
    return Resolver(model, threshold=threshold, singletons=singletons, encoder=encoder, threads=1)


def _decoded(value: bytes | None) -> str | Exception:
    try:
        return Error("the text is null") if value is None else value.decode()
    except UnicodeDecodeError as error:
        return Error(f"byte {error.start} is not UTF-8 text; decode the column from its own encoding")


def _resolve_column(resolver: Resolver, column: Any, with_quotations: bool) -> list[tuple[Any, ...]]:
    """Each row's entities, error and quotations."""
    # As bytes, since Spark lets a string hold any.
    texts = [_decoded(value) for value in column.cast(pyarrow.large_binary()).to_pylist()]
    resolved = resolver.pipe_with_errors(text for text in texts if isinstance(text, str))
    rows: list[tuple[Any, ...]] = []
    for text in texts:
        result = text if isinstance(text, Exception) else next(resolved)
        if isinstance(result, Exception):
            rows.append((None, str(result), None))
        elif with_quotations:
            entities = [*result.entities, *result.bystanders]
            rows.append(([asdict(e) for e in entities], None, [asdict(q) for q in result.quotations]))
        else:
            members = {member for entity in result.bystanders + result.entities for member in entity.members}
            in_groups = [entity for entity in result.bystanders if entity.members or entity.id in members]
            rows.append(([asdict(entity) for entity in result.entities + in_groups], None))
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
) -> DataFrame:
    """Adds each row's entities, or else the reason why it has none. Every worker needs a model file at its path."""
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise Error(f"there is no string column {column!r}; the columns are {frame.schema.simpleString()}")
    if frame.columns.count(column) > 1:
        raise Error(f"there are several columns {column!r}; rename the one that holds the text")
    added = [(entities_column, ENTITIES), (error_column, StringType())]
    added += [(quotations_column, QUOTATIONS)] if quotations_column else []
    if taken := {name for name, _ in added} & set(frame.columns):
        raise Error(f"there is already a column {taken.pop()!r}; choose other names for those that are added")
    settings = (os.fspath(model), threshold, singletons, encoder)
    # Spark looks columns up by name, and cannot find one whose name has a dot or is another's too.
    names = [*frame.columns, *(name for name, _ in added)]
    plain = [f"column{number}" for number in range(len(names))]
    position = names.index(column)
    frame = frame.toDF(*plain[: -len(added)])

    def resolve_batches(batches: Iterator[Any]) -> Iterator[Any]:
        from pyspark.sql.pandas.types import to_arrow_type

        resolver = _worker_resolver(*settings)
        for batch in batches:
            rows = _resolve_column(resolver, batch.column(position), bool(quotations_column))
            arrays = [pyarrow.array([row[i] for row in rows], to_arrow_type(kind)) for i, (_, kind) in enumerate(added)]
            yield pyarrow.RecordBatch.from_arrays([*batch.columns, *arrays], plain)

    fields_added = (StructField(name, kind) for name, (_, kind) in zip(plain[-len(added) :], added, strict=True))
    schema = [*frame.schema.fields, *fields_added]
    return frame.mapInArrow(resolve_batches, StructType(schema)).toDF(*names)
