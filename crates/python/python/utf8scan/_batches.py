"""Has pyarrow decode Parquet in batches of a bounded size, and takes their nesting apart."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, BinaryIO, TypeAlias

RowOf: TypeAlias = Callable[[int], int]
Leaf: TypeAlias = tuple[str, Any, RowOf]
"""An array with no nesting, between its name and the row in the batch of each of its values."""

_BATCH_BYTES = 8 << 20
_MAX_BATCH_ROWS = 1 << 16
_GROWTH = 16
"""The rows in the first batch of a group, and how many times more each next one may have."""
_DICTIONARY_BYTES = 1 << 20
"""Where writers give up on a dictionary by default, and store the other values in full."""


def open_parquet(file: BinaryIO, **options: Any) -> Any:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise OSError("a Parquet file needs pyarrow: pip install 'utf8scan[parquet]'") from None
    return ParquetFile(
        file, buffer_size=4 << 20, pre_buffer=False, page_checksum_verification=True, **options
    )


def batches(
    file: BinaryIO, groups: range | None, use_threads: bool
) -> Iterator[tuple[int, list[Leaf]]]:
    """The strings in these row `groups` or all, each batch with the number of its first row."""
    parquet = open_parquet(file)
    metadata, schema = parquet.metadata, parquet.schema_arrow
    kinds = [kind for _, kind in leaf_types(schema)]
    columns = list(
        {it.name: None for it in schema for _, kind in leaf_types([it]) if _is_string(kind)}
    )

    @lru_cache(1)
    def reopen(coded: tuple[int, ...]) -> Any:
        return open_parquet(file, metadata=metadata, read_dictionary=coded)

    end = 0
    for group in range(metadata.num_row_groups if groups is None else groups.stop):
        about = metadata.row_group(group)
        row, end = end, end + about.num_rows
        if not columns or (groups is not None and group not in groups):
            continue
        coded = tuple(at for at, kind in enumerate(kinds) if _stays_coded(kind, about.column(at)))
        parquet = reopen(coded)
        fitting = _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)
        most = min(fitting + 1, _MAX_BATCH_ROWS)
        for batch in parquet.iter_batches(min(most, _GROWTH), [group], columns, use_threads):
            leaves = [
                leaf
                for name, column in zip(batch.schema.names, batch.columns, strict=True)
                for leaf in _leaves(name, column, int)
            ]
            yield row, [leaf for leaf in leaves if _is_string(leaf[1].type)]
            row += batch.num_rows
            parquet.reader.set_batch_size(min(most, _next_rows(batch.num_rows, leaves)))
        if row != end:
            raise OSError(f"row group {group} does not have the {about.num_rows} rows it declares")


def _stays_coded(kind: Any, chunk: Any) -> bool:
    """Whether to read a column's `chunk` as a dictionary and keys, which cannot swell."""
    import pyarrow as pa

    if pa.types.is_dictionary(kind):
        # Otherwise pyarrow casts it to the declared keys, and refuses text that is not UTF-8.
        return True
    # pyarrow would keep all values that are stored in full, and cannot do this with deltas.
    return bool(
        chunk.physical_type == "BYTE_ARRAY"
        and any(encoding.endswith("DICTIONARY") for encoding in chunk.encodings)
        and not any(encoding.startswith("DELTA") for encoding in chunk.encodings)
        and chunk.total_uncompressed_size <= _DICTIONARY_BYTES + 2 * chunk.num_values
    )


def _next_rows(rows: int, leaves: list[Leaf]) -> int:
    """How many rows to read after these. Their encoded size does not tell how far they swell."""
    import pyarrow as pa

    fixed = growing = 0
    for _, array, _ in leaves:
        if isinstance(array, pa.DictionaryArray):
            fixed += array.dictionary.get_total_buffer_size()
            growing += array.indices.get_total_buffer_size()
        else:
            growing += array.get_total_buffer_size()
    # Each batch has its own copy of the dictionaries, which must not be most of the work.
    return min(rows * _GROWTH, rows * max(_BATCH_BYTES, fixed) // max(growing, 1) + 1)


def leaf_types(fields: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The name and type of each column that Parquet has for these Arrow `fields`, in its order."""
    import pyarrow as pa

    for field in fields:
        kind = field.type
        while True:
            if isinstance(kind, pa.BaseExtensionType) and kind.extension_name != "arrow.uuid":
                kind = kind.storage_type
            elif kind.num_fields and not pa.types.is_struct(kind):
                kind = kind.field(0).type
            else:
                break
        if pa.types.is_struct(kind):
            yield from leaf_types(kind, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, kind


def is_binary(kind: Any) -> bool:
    import pyarrow as pa

    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    varying = (pa.binary(), pa.large_binary(), pa.binary_view())
    return kind in varying or bool(pa.types.is_fixed_size_binary(kind))


def _is_string(kind: Any) -> bool:
    import pyarrow as pa

    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _leaves(field: str, array: Any, row_of: RowOf) -> Iterator[Leaf]:
    import pyarrow as pa

    if isinstance(array, pa.ExtensionArray):
        yield from _leaves(field, array.storage, row_of)
    elif isinstance(array, pa.StructArray):
        for member, values in zip(array.type, array.flatten(), strict=True):
            yield from _leaves(f"{field}.{member.name}", values, row_of)
    elif isinstance(array, pa.MapArray):
        yield from _leaves(field, pa.ListArray.from_arrays(array.offsets, array.values), row_of)
    elif array.type.num_fields:

        @cache
        def ends() -> list[int]:
            from pyarrow.compute import list_value_length

            return list(accumulate(list_value_length(array).fill_null(0).to_pylist()))

        yield from _leaves(field, array.flatten(), lambda at: row_of(bisect_right(ends(), at)))
    else:
        yield field, array, row_of
