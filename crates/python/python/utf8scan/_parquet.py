"""Checks the string columns of Parquet files, which pyarrow decodes."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, TypeAlias

from ._batches import batches, is_binary, leaf_types, open_parquet
from ._native import Check, skipped_column
from ._record import Record, Total, describe, failure, parse

Opener: TypeAlias = Callable[[str], AbstractContextManager[BinaryIO]]

NOT_SEEKABLE = "Parquet can be read only from a file that can seek"
_COMPRESSED = "it is a compressed Parquet file: decompress it to check it"


def check_file(check: Check, name: str, opener: Opener, total: Total) -> Iterator[Record]:
    """The records of a whole file, which it adds to `total`."""
    is_valid, size = True, None
    try:
        with opener(name) as file:
            # The engine has seen this magic, so if it is not here, it is under compression.
            file.seek(0)
            if file.read(4) != b"PAR1":
                raise OSError(_COMPRESSED)
            yield from map(total.count, skipped(name, file))
            length = file.seek(0, io.SEEK_END)
            for finding in findings(check, name, file):
                is_valid, size = False, length
                yield total.count(finding)
            size = length
    except Exception as error:
        yield total.count(failure(name, describe(error)))
    if size is not None:
        total.judge(size)
        total.counts["invalid"] += not is_valid


def group_sizes(file: BinaryIO) -> list[int]:
    """The uncompressed size of each row group."""
    metadata = open_parquet(file).metadata
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def skipped(name: str, file: BinaryIO) -> list[Record]:
    """A record for each column that is declared binary, which may hold text but is not checked."""
    [record] = parse(skipped_column(name))
    return [
        Record(vars(record) | {"field": field})
        for field, kind in leaf_types(open_parquet(file).schema_arrow)
        if is_binary(kind)
    ]


def findings(
    check: Check, name: str, file: BinaryIO, groups: range | None = None
) -> Iterator[Record]:
    """The findings in these row `groups` or all, by row and then by column."""
    for first, leaves in batches(file, groups, use_threads=check.threads > 1):
        faults = [
            (first + row_of(index), field, values[index])
            for field, values, row_of in leaves
            for index in check.faulty_rows(values)
        ]
        last_row = None
        for row, field, value in sorted(faults, key=lambda fault: fault[0]):
            if row == last_row and check.wanted == "each_record":
                continue
            last_row = row
            for finding in parse(check.findings(name, _bytes_of(value))):
                finding.row, finding.field = row, field
                yield finding
                if check.wanted == "first":
                    return
                if check.wanted == "each_record":
                    break


def _bytes_of(scalar: Any) -> bytes:
    import pyarrow as pa

    value = scalar.value if isinstance(scalar, pa.DictionaryScalar) else scalar
    return bytes(value.as_buffer())
