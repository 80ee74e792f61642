"""The parts that a large file is cut into: byte ranges of plain text, or row groups of Parquet."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from . import _parquet
from ._files import File
from ._native import Check, RangeSummary
from ._record import Record, Total
from ._remote import open_file
from ._scan import drive_files


@dataclass(frozen=True)
class Bytes:
    """A byte range. Once the ranges before it are merged, `before` is their summary."""

    span: range
    before: RangeSummary

    def survey(self, check: Check, file: File) -> RangeSummary:
        scan = check.summarise(file, self.span.start, self.span.stop)
        [output] = drive_files(scan, [file], check.threads, Total(), self.span)
        if not isinstance(output, RangeSummary):
            raise OSError(output.message if isinstance(output, Record) else output)
        return output

    def findings(self, check: Check, file: File) -> Iterator[Record]:
        scan = check.report(file, self.before, self.span.stop)
        for output in drive_files(scan, [file], check.threads, Total(), self.span):
            assert isinstance(output, Record)
            if output.type == "failure":
                raise OSError(output.message)
            yield output


@dataclass(frozen=True)
class RowGroups:
    """Neighbouring row groups. The first of a file has the records of its `skipped` columns."""

    span: range
    skipped: list[Record]

    def survey(self, check: Check, file: File) -> bool:
        return any(self.findings(check, file))

    def findings(self, check: Check, file: File) -> Iterator[Record]:
        with open_file(file) as opened:
            yield from _parquet.findings(check, file.name, opened, self.span)


def cut(check: Check, file: File, size: int) -> list[Bytes] | list[RowGroups]:
    """The parts of `file`, of about `size` bytes each, or none if it has to be read whole."""
    match list(drive_files(check.probe(file), [file], 1, Total(), range(0))):
        case [RangeSummary() as start]:
            edges = [*range(0, file.size, size), file.size]
            return [Bytes(range(*pair), start) for pair in pairwise(edges)]
        case [str()]:
            try:
                with open_file(file) as opened:
                    sizes = _parquet.group_sizes(opened)
                    skipped = _parquet.skipped(file.name, opened)
            except Exception:
                return []  # Reading it whole reports why.
            return [RowGroups(span, [] if span.start else skipped) for span in batches(sizes, size)]
    return []


def batches(sizes: list[int], limit: int) -> Iterator[range]:
    """Runs of neighbours that add up to at most `limit`, or are one item."""
    start = load = 0
    for index, size in enumerate(sizes):
        if index > start and load + size > limit:
            yield range(start, index)
            start, load = index, 0
        load += size
    if sizes:
        yield range(start, len(sizes))
