"""Ranged reads of remote objects."""

import io
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, cast

from ._files import File
from ._record import describe

BLOCK = 4 << 20
AHEAD = 8
"""How many blocks, or first blocks of the next files, are fetched before they are needed."""
MARGIN = 64 << 10
"""More than the engine reads on either side of a range."""


def fetch(file: File, start: int, end: int) -> bytes:
    """Exactly these bytes of `file` as it was listed, or an OSError."""
    assert file.store
    end = min(end, file.size)
    try:
        data: bytes = b""
        if start < end:
            data = file.store.connect()[0].cat_file(file.key, start=start, end=end)
        # No condition on a read works in every store. This does, and costs no more than latency.
        file.verify()
    except Exception as error:
        raise OSError(describe(error)) from error
    if len(data) != max(end - start, 0):
        raise OSError(f"a read of {end - start} bytes at offset {start} gave {len(data)}")
    return data


class Blocks:
    """Serves the engine's small reads from large ones that run ahead of it.

    With a `span`, there is one file, and little else of it is fetched.
    """

    def __init__(self, files: Sequence[File], threads: int, span: range | None = None) -> None:
        self._files = files
        self._start = max(span.start - MARGIN, 0) if span is not None else 0
        self._stop = span.stop + MARGIN if span is not None else 1 << 64
        self._capacity = (threads + 1) * (AHEAD + 2)
        self._cache: OrderedDict[tuple[int, int], Future[bytes]] = OrderedDict()
        self._pool = ThreadPoolExecutor(min(threads * AHEAD, 64))

    def read(self, index: int, offset: int, length: int) -> bytes | memoryview:
        """Up to `length` bytes of the file at `index`."""
        file = self._files[index]
        if offset >= file.size > 0:
            return b""
        if not self._start <= offset < self._stop:
            return fetch(file, offset, offset + length)
        number, skip = divmod(offset - self._start, BLOCK)
        is_sequential = (index, number - 1) in self._cache
        block = self._request(index, number)
        if is_sequential:
            blocks = -(-(min(file.size, self._stop) - self._start) // BLOCK)
            for later in range(number + 1, blocks)[:AHEAD]:
                self._request(index, later)
        if offset == 0:
            for later in range(index + 1, len(self._files))[:AHEAD]:
                if self._files[later].is_remote:
                    self._request(later, 0)
        return memoryview(block.result())[skip : skip + length]

    def _request(self, index: int, number: int) -> Future[bytes]:
        if (key := (index, number)) not in self._cache:
            start = self._start + number * BLOCK
            end = min(start + BLOCK, self._stop)
            self._cache[key] = self._pool.submit(fetch, self._files[index], start, end)
            if len(self._cache) > self._capacity:
                self._cache.popitem(last=False)[1].cancel()
        self._cache.move_to_end(key)
        return self._cache[key]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._cache.clear()


def open_file(file: File) -> BinaryIO:
    """`file`, local or not, for a reader that seeks and makes its own large reads."""
    if not file.is_remote:
        return open(file.name, "rb")
    if file.size <= BLOCK:
        return io.BytesIO(fetch(file, 0, file.size))
    return cast(BinaryIO, _Seekable(file))


class _Seekable(io.RawIOBase):
    def __init__(self, file: File) -> None:
        self._file = file
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._offset = (0, self._offset, self._file.size)[whence] + offset
        return self._offset

    def read(self, length: int = -1, /) -> bytes:
        end = self._file.size if length < 0 else self._offset + length
        data = fetch(self._file, self._offset, end)
        self._offset += len(data)
        return data
