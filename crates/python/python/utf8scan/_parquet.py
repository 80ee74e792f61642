"""Checks the string columns of Parquet files, which pyarrow decodes."""

import io
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from itertools import accumulate
from typing import Any, BinaryIO, TypeAlias

from ._native import Check
from ._record import Record, Total, describe, failure, parse

Opener: TypeAlias = Callable[[], AbstractContextManager[BinaryIO]]
RowOf: TypeAlias = Callable[[int], int]

NOT_SEEKABLE = "Parquet can be read only from a file that can seek"
_BATCH_BYTES = 8 << 20
_MAX_BATCH_ROWS = 1 << 16


def check_file(check: Check, name: str, opener: Opener, total: Total) -> Iterator[Record]:
    """The records of a whole file, which it adds to `total`."""
    is_valid, size = True, None
    try:
        with opener() as file:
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
    metadata = _open(file).metadata
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def findings(
    check: Check, name: str, file: BinaryIO, groups: range | None = None
) -> Iterator[Record]:
    """The findings in these row `groups` or all, by row and then by column."""
    for first, batch in _batches(_open(file), groups, use_threads=check.threads > 1):
        faults = [
            (first + row_of(index), field, values[index])
            for label, column in zip(batch.schema.names, batch.columns, strict=True)
            for field, values, row_of in _strings(label, column, int)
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


def _open(file: BinaryIO) -> Any:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise OSError("a Parquet file needs pyarrow: pip install 'utf8scan[parquet]'") from None
    return ParquetFile(file, buffer_size=4 << 20, pre_buffer=False, page_checksum_verification=True)


def _batches(parquet: Any, groups: range | None, use_threads: bool) -> Iterator[tuple[int, Any]]:
    """The columns that hold strings, in batches, each with the number of its first row."""
    columns = list({field.name: None for field in parquet.schema_arrow if _has_strings(field.type)})
    end = 0
    for group in range(parquet.num_row_groups if groups is None else groups.stop):
        about = parquet.metadata.row_group(group)
        row, end = end, end + about.num_rows
        if not columns or (groups is not None and group not in groups):
            continue
        fitting = _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)
        rows = min(fitting + 1, _MAX_BATCH_ROWS)
        for batch in parquet.iter_batches(rows, [group], columns, use_threads):
            yield row, batch
            row += batch.num_rows
        if row != end:
            raise OSError(f"row group {group} does not have the {about.num_rows} rows it declares")


def _has_strings(kind: Any) -> bool:
    import pyarrow as pa

    if isinstance(kind, pa.BaseExtensionType):
        return _has_strings(kind.storage_type)
    if pa.types.is_dictionary(kind):
        return _has_strings(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view()) or any(
        _has_strings(kind.field(index).type) for index in range(kind.num_fields)
    )


def _strings(field: str, array: Any, row_of: RowOf) -> Iterator[tuple[str, Any, RowOf]]:
    """The arrays of strings in `array`, each with its name and the row of each of its values."""
    import pyarrow as pa

    if not _has_strings(array.type):
        return
    if isinstance(array, pa.ExtensionArray):
        yield from _strings(field, array.storage, row_of)
    elif isinstance(array, pa.StructArray):
        for member, values in zip(array.type, array.flatten(), strict=True):
            yield from _strings(f"{field}.{member.name}", values, row_of)
    elif isinstance(array, pa.MapArray):
        yield from _strings(field, pa.ListArray.from_arrays(array.offsets, array.values), row_of)
    elif array.type.num_fields:

        @cache
        def ends() -> list[int]:
            from pyarrow.compute import list_value_length

            return list(accumulate(list_value_length(array).fill_null(0).to_pylist()))

        yield from _strings(field, array.flatten(), lambda at: row_of(bisect_right(ends(), at)))
    else:
        yield field, array, row_of


def _bytes_of(scalar: Any) -> bytes:
    import pyarrow as pa

    value = scalar.value if isinstance(scalar, pa.DictionaryScalar) else scalar
    return bytes(value.as_buffer())
