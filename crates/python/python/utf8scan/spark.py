"""`check` on Spark."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from . import tasks
from ._check import Flags
from ._files import Paths
from ._record import Record

if TYPE_CHECKING:
    from pyspark import RDD
    from pyspark.sql import DataFrame, SparkSession

__all__ = ["check"]

_T = TypeVar("_T")
_COLUMNS = {
    "type": "string",
    "path": "string",
    "members": "array<string>",
    **dict.fromkeys(("offset", "length", "line", "column", "record", "row"), "long"),
    **dict.fromkeys(("field", "kind", "bytes", "profile", "cause", "encoding"), "string"),
    **dict.fromkeys(("reason", "message"), "string"),
    **dict.fromkeys(("files", "invalid", "skipped", "failed"), "long"),
    **dict.fromkeys(("kinds", "encodings"), "map<string,long>"),
}


def check(
    spark: "SparkSession",
    paths: Paths,
    all: bool = False,
    split_size: int = tasks.SPLIT_SIZE,
    storage_options: Mapping[str, Any] | None = None,
    **flags: Unpack[Flags],
) -> "DataFrame":
    """Runs `utf8scan.check` on the cluster, and returns its records as rows, in no order.

    Plain files and Parquet of more than `split_size` bytes are cut into parts of about that size.
    The scan runs in this call, and the rows stay cached on the executors. The column `bytes` is a
    string, in the summary too.
    """
    from pyspark import StorageLevel

    context = spark.sparkContext

    def spread(items: Sequence[_T]) -> "RDD[_T]":
        return context.parallelize(items, len(items))

    if flags.get("threads") is None:
        flags["threads"] = int(context.getConf().get("spark.task.cpus") or 1)
    min_tasks = 2 * context.defaultParallelism
    plan = tasks.plan(paths, all, split_size, storage_options, min_tasks, **flags)
    surveys = spread(plan.parts).map(tasks.survey).collect() if plan.parts else []
    records = spread(tasks.merge(plan, surveys)).flatMap(tasks.run)
    records.persist(StorageLevel.MEMORY_AND_DISK)
    closing = tasks.finish(plan, records.filter(_is_summary).collect())
    rows = records.filter(lambda record: not _is_summary(record)).map(_row)
    rows = rows.union(context.parallelize(list(map(_row, closing)), 1))
    schema = ", ".join(f"`{name}` {kind}" for name, kind in _COLUMNS.items())
    return spark.createDataFrame(rows, schema, verifySchema=False)


def _is_summary(record: Record) -> bool:
    return record.type == "summary"


def _row(record: Record) -> tuple[object, ...]:
    fields = vars(record)
    if _is_summary(record):
        fields = fields | {"bytes": str(record.bytes)}
    return tuple(map(fields.get, _COLUMNS))
