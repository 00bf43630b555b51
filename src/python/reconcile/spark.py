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
    ]
)
ENTITIES = ArrayType(
    StructType(
        [
            StructField("id", IntegerType()),
            StructField("name", StringType()),
            StructField("mentions", ArrayType(_MENTION)),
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


def _resolve_column(resolver: Resolver, column: Any) -> tuple[list[Any], list[str | None]]:
    # As bytes, since Spark lets a string hold any.
    texts = [_decoded(value) for value in column.cast(pyarrow.large_binary()).to_pylist()]
    resolved = resolver.pipe_with_errors(text for text in texts if isinstance(text, str))
    entities: list[Any] = []
    errors: list[str | None] = []
    for text in texts:
        result = text if isinstance(text, Exception) else next(resolved)
        entities.append(None if isinstance(result, Exception) else [asdict(entity) for entity in result.entities])
        errors.append(str(result) if isinstance(result, Exception) else None)
    return entities, errors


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
) -> DataFrame:
    """Adds each row's entities, or else the reason why it has none. Every worker needs a model file at its path."""
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise Error(f"there is no string column {column!r}; the columns are {frame.schema.simpleString()}")
    if frame.columns.count(column) > 1:
        raise Error(f"there are several columns {column!r}; rename the one that holds the text")
    if taken := {entities_column, error_column} & set(frame.columns):
        raise Error(f"there is already a column {taken.pop()!r}; choose entities_column and error_column")
    settings = (os.fspath(model), threshold, singletons, encoder)
    # Spark looks columns up by name, and cannot find one whose name has a dot or is another's too.
    names = [*frame.columns, entities_column, error_column]
    plain = [f"column{number}" for number in range(len(names))]
    position = names.index(column)
    frame = frame.toDF(*plain[:-2])

    def resolve_batches(batches: Iterator[Any]) -> Iterator[Any]:
        from pyspark.sql.pandas.types import to_arrow_type

        resolver = _worker_resolver(*settings)
        for batch in batches:
            entities, errors = _resolve_column(resolver, batch.column(position))
            added = [pyarrow.array(entities, to_arrow_type(ENTITIES)), pyarrow.array(errors, pyarrow.string())]
            yield pyarrow.RecordBatch.from_arrays([*batch.columns, *added], plain)

    schema = [*frame.schema.fields, StructField(plain[-2], ENTITIES), StructField(plain[-1], StringType())]
    return frame.mapInArrow(resolve_batches, StructType(schema)).toDF(*names)
