"""`check`, on one machine."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any, BinaryIO, Literal, TypedDict, Unpack, cast

from . import _files, _parquet
from ._files import File, Paths
from ._native import Check
from ._record import Record, Total, describe
from ._scan import check_files, drive, with_parquet


class Flags(TypedDict, total=False):
    """The flags of `utf8scan check`."""

    each_record: bool
    profile: str | Iterable[str] | None
    records: Literal["lines", "csv"] | None
    bom: Literal["allow", "forbid"]
    backend: str | None
    raw: bool
    text_only: bool
    glob: str | Iterable[str] | None
    gitignore: bool
    threads: int | None
    max_depth: int
    max_tar_header: int
    max_expansion: int
    window_budget: int


def check(
    paths: Paths | BinaryIO | io.IOBase,
    all: bool = False,
    storage_options: Mapping[str, Any] | None = None,
    **flags: Unpack[Flags],
) -> Iterator[Record]:
    """Yields the records of `utf8scan check --json`, with the summary last.

    `paths` is one or several files, folders or fsspec URLs, or one binary file object. Archives
    are opened, and Parquet files have their string columns checked. What cannot be read to its
    end gives a record of the type "failure", and raises nothing.

    With `all` it reports every finding, not only the first of each file. `storage_options` go to
    fsspec. The other keywords are the command's flags, such as `profile="postgres"`.

    The work runs on other threads, a little ahead of the iterator, and stops when that is dropped.
    """
    native = Check(all=all, **flags)
    if hasattr(paths, "read") and not isinstance(paths, os.PathLike):
        if isinstance(paths, io.TextIOBase):
            raise TypeError("the file must be opened in binary mode")
        return _check_stream(native, cast(BinaryIO, paths))
    return _check_paths(native, _files.names(paths), storage_options)


def _check_paths(
    check: Check, names: list[str], options: Mapping[str, Any] | None
) -> Iterator[Record]:
    files, total = [], Total()
    for name in names:
        files += _files.list_url(check, name, options) if _files.is_url(name) else [File(name)]
    yield from check_files(check, files, total)
    yield from total.close(names if check.needs_text else [])


def _check_stream(check: Check, file: BinaryIO) -> Iterator[Record]:
    label = getattr(file, "name", None)
    name = os.fsdecode(label) if label and isinstance(label, str | bytes | os.PathLike) else "-"

    def read(_index: int, _offset: int, length: int) -> bytes:
        try:
            # On a pipe, only `read1` returns what has come so far.
            data = file.read1(length) if type(file) is io.BufferedReader else file.read(length)
        except Exception as error:
            raise OSError(describe(error)) from error
        if data is None:
            raise OSError("the file is non-blocking, and has no data yet")
        return data

    def open_again(_name: str) -> nullcontext[BinaryIO]:
        if not file.seekable():
            raise OSError(_parquet.NOT_SEEKABLE)
        return nullcontext(file)

    total = Total()
    yield from with_parquet(check, drive(check.run_stream(name), read, total), open_again, total)
    yield from total.close([name] if check.needs_text else [])
