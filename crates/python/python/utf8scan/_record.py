"""The records of a check."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

from . import _native


class Record:
    """One object of `utf8scan check --json`, with its fields as attributes.

    A field that it does not have reads as None. `vars(record)` gives those that it has.
    """

    __module__ = "utf8scan"

    type: Literal["finding", "skipped", "failure", "summary"]
    path: str | None = None
    members: list[str] | None = None
    # A finding. In Parquet, its place is within the value at `row` (from 0) and `field`.
    offset: int | None = None
    length: int | None = None
    line: int | None = None
    column: int | None = None
    record: int | None = None
    row: int | None = None
    field: str | None = None
    kind: str | None = None
    bytes: str | int | None = None
    """A finding's bytes in hex, or the number of bytes that a summary covers."""
    profile: str | None = None
    cause: str | None = None
    encoding: str | None = None
    # A skip, with `field` if it is of a column, and a failure.
    reason: str | None = None
    message: str | None = None
    # The summary.
    files: int | None = None
    invalid: int | None = None
    skipped: int | None = None
    failed: int | None = None
    kinds: dict[str, int] | None = None
    encodings: dict[str, int] | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Record({vars(self)!r})"


def parse(lines: bytes) -> list[Record]:
    """The records in lines of JSON."""
    return list(map(Record, json.loads(b"[%b]" % lines[:-1].replace(b"\n", b","))))


def failure(name: str, message: str | None) -> Record:
    """Says that `name` could not be read or, with no message, that it leads to no text."""
    return parse(_native.failure(name, message))[0]


def describe(error: Exception) -> str:
    """The message for a failure. Libraries often say what went wrong only by the type."""
    text = str(error) if type(error) is OSError else f"{type(error).__name__}: {error}"
    return text.encode(errors="backslashreplace").decode()


class Total:
    """Adds up to a summary."""

    def __init__(self, summaries: Iterable[Record] = ()) -> None:
        self.counts = dict.fromkeys(("files", "invalid", "skipped", "failed", "bytes"), 0)
        self.kinds: Counter[str] = Counter()
        self.encodings: Counter[str] = Counter()
        for summary in summaries:
            self.add(summary)

    def add(self, summary: Record) -> None:
        """Takes in the summary of a part."""
        for name in self.counts:
            self.counts[name] += getattr(summary, name)
        self.kinds.update(summary.kinds)
        self.encodings.update(summary.encodings)

    def count(self, record: Record) -> Record:
        """Takes in a record that no summary covers, and returns it."""
        self.counts["failed"] += record.type == "failure"
        self.counts["skipped"] += record.type == "skipped"
        if record.kind:
            self.kinds[record.kind] += 1
        if record.encoding:
            self.encodings[record.encoding] += 1
        return record

    def judge(self, size: int) -> None:
        """Takes in a file of `size` bytes."""
        self.counts["files"] += 1
        self.counts["bytes"] += size

    def summary(self) -> Record:
        tables = {"kinds": dict(self.kinds), "encodings": dict(self.encodings)}
        return Record({"type": "summary", **self.counts, **tables})

    def close(self, names: Iterable[str]) -> list[Record]:
        """The last records of a whole check. If nothing was checked, each of `names` fails."""
        is_idle = self.counts["files"] + self.counts["failed"] == 0
        failures = [self.count(failure(name, None)) for name in names if is_idle]
        return [*failures, self.summary()]
