"""Drives the engine's scans, and reads for them what only Python can."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import BinaryIO, TypeAlias

from . import _parquet
from ._files import File
from ._native import Check, RangeSummary, Scan
from ._record import Record, Total, parse
from ._remote import Blocks, open_file

Read: TypeAlias = Callable[[int, int, int], bytes | memoryview]
Output: TypeAlias = Record | str | RangeSummary


def drive(scan: Scan, read: Read, total: Total) -> Iterator[Output]:
    """The output of `scan`, but for its summary, which goes to `total`."""
    with closing(scan):
        while (output := scan.next(read)) is not None:
            if not isinstance(output, bytes):
                yield output
                continue
            records = parse(output)
            if records[-1].type == "summary":
                total.add(records.pop())
            yield from records


def drive_files(
    scan: Scan, files: Sequence[File], threads: int, total: Total, span: range | None = None
) -> Iterator[Output]:
    """As `drive`, for a scan of `files`, or of that `span` of one."""
    with closing(Blocks(files, threads, span)) as blocks:
        yield from drive(scan, blocks.read, total)


def check_files(check: Check, files: Sequence[File], total: Total) -> Iterator[Record]:
    """Checks whole files and local folders, with Parquet among them."""
    remote = {file.name: file for file in files if file.is_remote}
    outputs = drive_files(check.run(files), files, check.threads, total)
    return with_parquet(
        check, outputs, lambda name: _open_again(remote.get(name, File(name))), total
    )


def with_parquet(
    check: Check, outputs: Iterator[Output], opener: _parquet.Opener, total: Total
) -> Iterator[Record]:
    """The records in `outputs`, and in place of each name those of that Parquet file."""
    failed = None
    for output in outputs:
        if isinstance(output, str):
            failed = None
            for record in _parquet.check_file(check, output, opener, total):
                failed = record.path if record.type == "failure" else None
                yield record
        elif isinstance(output, Record):
            if output.type == "failure" and output.path == failed:
                # The engine has read on to the end of its compression. One failure is enough.
                total.counts["failed"] -= 1
            else:
                yield output
            failed = None


def _open_again(file: File) -> BinaryIO:
    if not file.is_remote and not os.path.isfile(file.name):
        raise OSError(_parquet.NOT_SEEKABLE)
    return open_file(file)
