"""What paths and URLs stand for, and whether that is still what it was."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from ._native import Check
from ._record import describe

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Paths: TypeAlias = Path | Iterable[Path]
Info: TypeAlias = Mapping[str, Any]

_URL = re.compile(r"([a-z][a-z0-9+.-]+::)*[a-z][a-z0-9+.-]+://")
# The fields by which fsspec's stores tell versions of an object apart, the best first.
_MARKS = (
    *("ETag", "etag", "generation", "sha", "Content-MD5", "Digest"),
    *("mtime", "LastModified", "Last-Modified", "last_modified", "modificationTime", "modify"),
    "created",
)
CHANGED = "it changed while it was being read"


@dataclass(frozen=True)
class Store:
    """The file system behind a URL. Unlike its connections, this can be pickled."""

    url: str
    options: Mapping[str, Any] = field(repr=False)

    def connect(self) -> tuple[Any, str]:
        """The file system, which fsspec caches, and the URL's path in it."""
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise OSError("a URL needs fsspec: pip install 'utf8scan[s3]'") from None
        options = dict(self.options)
        if self.url.startswith(("s3://", "s3a://")):
            # Some servers send the checksum of the whole object with a range of it.
            config = {"response_checksum_validation": "when_required"}
            options["config_kwargs"] = config | (options.get("config_kwargs") or {})
        system, path = url_to_fs(self.url, **options)
        return system, path


@dataclass(frozen=True)
class File:
    """A local path, or with a `store` the object at `key` as it was when it was listed."""

    name: str
    is_named: bool = True
    size: int = 0
    marks: Info = field(default_factory=dict)
    store: Store | None = None
    key: str = ""
    error: str | None = None

    @property
    def is_remote(self) -> bool:
        return self.store is not None

    def verify(self) -> None:
        """Raises OSError unless it still has the size and version that it was listed with."""
        if self.store:
            system, _ = self.store.connect()
            system.invalidate_cache(self.key)
            info = system.info(self.key)
        else:
            info = _stat(self.name)
        now = _marks(info)
        mark = next((mark for mark in self.marks if mark in now), None)
        if info["size"] != self.size or (mark and now[mark] != self.marks[mark]):
            raise OSError(CHANGED)


def names(paths: Paths) -> list[str]:
    """The argument `paths` as strings."""
    several = [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)
    if not several:
        raise ValueError("there are no paths to check")
    return list(map(os.fsdecode, several))


def is_url(name: str) -> bool:
    return _URL.match(name) is not None


def measure(name: str, is_named: bool) -> File:
    """A local file, with its size and version."""
    try:
        info = _stat(name)
    except (OSError, ValueError):
        return File(name, is_named)  # Opening it reports why.
    return File(name, is_named, info["size"], _marks(info))


def list_url(check: Check, url: str, options: Mapping[str, Any] | None) -> list[File]:
    """The object at `url`, those in the folder there, or those that its wildcards match."""
    try:
        return _list(check, Store(url, dict(options or {})))
    except Exception as error:
        return [File(url, error=describe(error))]


def _list(check: Check, store: Store) -> list[File]:
    system, root = store.connect()
    system.invalidate_cache()
    try:
        named = {store.url: (root, system.info(root))}
    except FileNotFoundError:
        matches = system.glob(root, detail=True) if re.search(r"[*?[]", root) else None
        if not matches:
            raise
        named = {system.unstrip_protocol(key): (key, matches[key]) for key in sorted(matches)}
    files: dict[str, File] = {}
    for name, (key, info) in named.items():
        # In an object store, a name can be that of an object and of a folder.
        is_folder = info["type"] == "directory"
        may_be_folder = is_folder or name.endswith("/") or info.get("size") == 0
        within = [item for item in _find(system, key) if item[0] != key] if may_be_folder else []
        if not is_folder and not within:
            files.setdefault(key, _remote(store, name, key, info, is_named=True))
        for inner, about in within:
            path = inner.removeprefix(key.rstrip("/")).lstrip("/")
            # S3's consoles make an empty object to stand for a folder.
            is_marker = (not path or inner.endswith("/")) and not about["size"]
            if not is_marker and check.admits(path):
                full = f"{name.removesuffix('/')}/{path}"
                files.setdefault(inner, _remote(store, full, inner, about, is_named=False))
    return list(files.values())


def _find(system: Any, folder: str) -> list[tuple[str, Info]]:
    """All that is in `folder`, in the order of a local walk."""
    from fsspec import AbstractFileSystem
    from fsspec.asyn import AsyncFileSystem

    # fsspec's own `find` passes over the folders that it cannot list, unless it is told not to.
    # Object stores have their own, which lists all keys at once and takes no such option.
    kind = type(system)
    walks = (
        kind._find is AsyncFileSystem._find
        if system.async_impl
        else kind.find is AbstractFileSystem.find
    )
    found = system.find(folder, detail=True, **({"on_error": "raise"} if walks else {}))
    return sorted(found.items(), key=lambda item: item[0].split("/"))


def _remote(store: Store, name: str, key: str, info: Info, is_named: bool) -> File:
    if info.get("islink"):
        # A listing describes the link, and a read gives its target.
        with suppress(OSError):
            info = store.connect()[0].info(key)
    if info["type"] != "file":
        return File(name, error="it is not a regular file")
    if info.get("size") is None:
        return File(name, error="the store does not tell its size")
    return File(name, is_named, info["size"], _marks(info), store, key)


def _stat(name: str) -> Info:
    found = os.stat(name)
    return {"size": found.st_size, "mtime": found.st_mtime_ns}


def _marks(info: Info) -> Info:
    """The version in `info`, in a form that is the same for a listing as for a single object."""
    marks = {}
    for name in _MARKS:
        if value := info.get(name):
            if isinstance(value, datetime):
                # HTTP's dates have whole seconds.
                value = int(value.timestamp()) if name == "LastModified" else value.timestamp()
            marks[name] = value.strip('"') if isinstance(value, str) else value
    return marks
