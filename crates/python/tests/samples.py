"""Inputs and helpers that the tests share."""

import bz2
import gzip
import io
import json
import random
import subprocess
import sys
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq

WORDS = ["plain", "café", "Größe", "москва", "水と油", "🌲", "a,b", '"q\n"', "\n", "\r\n", " "]
DAMAGE = [b"\xe9", b"\x80", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90", b"\xff", b"\xe6\xb0", b"\0"]
RUSSIAN = "Вчера вечером мы долго гуляли по старому городу и говорили о книгах.\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)


def text(rng, words, faults=0):
    data = bytearray("".join(rng.choices(WORDS, k=words)).encode())
    for _ in range(faults):
        at = rng.randint(0, len(data))
        data[at:at] = rng.choice(DAMAGE)
    return bytes(data)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return out.getvalue()


def strings(values):
    """An array of the type string, whatever its bytes."""
    return pa.array(values, pa.binary()).view(pa.string())


def parquet(columns, **options):
    pq.write_table(pa.table(columns), out := io.BytesIO(), **options)
    return out.getvalue()


def fill(folder, with_parquet=False):
    """Puts a file of each sort in `folder`."""
    rng = random.Random(1)
    files = {
        "clean.txt": text(rng, 120_000),
        "empty.txt": b"",
        "late.csv": text(rng, 60_000) + text(rng, 60_000, faults=9),
        "cut.log": text(rng, 30_000) + b"\xf0\x9f",
        "legacy/russian.txt": RUSSIAN.encode("cp1251") * 20,
        "legacy/wide.txt": ("only ASCII here\n" * 5000).encode("utf-16-le"),
        "legacy.json": b'\xef\xbb\xbf{"a": "\\u0000"}\n',
        "logo.png": PNG,
        "logs.bz2": bz2.compress(text(rng, 9000, faults=2)),
        "nested.tar.gz": tarred({"in.zip": zipped({"a": b"caf\xe9 noir", "b.png": PNG})}),
        "short.gz": gzip.compress(text(rng, 9000))[:-9],
    }
    if with_parquet:
        values = [text(rng, 5, faults=row in (1500, 1501, 3900)) for row in range(4000)]
        table = {"id": range(4000), "body": strings(values), "blob": [b""] * 4000}
        files["table.parquet"] = parquet(table, row_group_size=500, compression="none")
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, timeout=120, **options)


def command_json(*arguments, **options):
    output = python("-m", "utf8scan", "check", "--json", *arguments, **options).stdout
    return list(map(json.loads, output.splitlines()))


def fields(records, root=""):
    """Records as dictionaries, with `root` cut from their paths."""
    cut = [dict(vars(record)) for record in records]
    for record in filter(lambda record: "path" in record, cut):
        record["path"] = record["path"].removeprefix(str(root))
    return cut


def unordered(records):
    return sorted(json.dumps(record, sort_keys=True) for record in records)
