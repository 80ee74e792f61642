"""Drives the engine's scans, and reads for them what only Python can."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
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
    for output in drive_files(check.run(files), files, check.threads, total):
        if isinstance(output, Record):
            yield output
        elif isinstance(output, str):
            opener = partial(_open_again, remote.get(output, File(output)))
            yield from _parquet.check_file(check, output, opener, total)


def _open_again(file: File) -> BinaryIO:
    if not file.is_remote and not os.path.isfile(file.name):
        raise OSError(_parquet.NOT_SEEKABLE)
    return open_file(file)
