"""Times the wheel against its rivals, checks all answers, and prints each ratio.

    python compare.py FOLDER [is_valid] [invalid_rows] [detect] [check] [spark]

FOLDER holds UTF-8 texts of 64 KB and more. The last two make their files in the temporary folder,
and `check` needs UTF8SCAN set to the command as cargo builds it, without Python's start-up.
"""

import bz2
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import utf8scan

Texts = dict[str, bytes]
LEGACY = ["cp1252", "cp1251", "shift_jis", "big5", "euc_kr", "cp1256"]


def race(*calls: Callable[[], object], rounds: int = 5) -> list[float]:
    """The best time of each call. They take turns, so that drift hits all alike."""
    times = [[timeit.timeit(call, number=1) for call in calls] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def show(case: str, ours: float, rival: float, note: str) -> None:
    print(f"{case:44} {rival / ours:7.2f}x  {note}", flush=True)


def cut(data: bytes, shortest: int, longest: int, count: int) -> list[bytes]:
    """Well-formed pieces of `data`, from seeded places."""
    rng = random.Random(0)
    starts = (rng.randrange(len(data) - longest) for _ in range(count))
    pieces = (data[start : start + rng.randint(shortest, longest)] for start in starts)
    return [piece.decode(errors="ignore").encode() for piece in pieces]


def is_valid(texts: Texts) -> None:
    def ours(pieces: list[bytes]) -> None:
        call = utf8scan.is_valid
        for piece in pieces:
            call(piece)

    def rival(pieces: list[bytes]) -> None:
        for piece in pieces:
            piece.decode()

    for name, data in texts.items():
        for size, pieces in ("whole", [data] * 10), ("16 to 64 B", cut(data, 16, 64, 20_000)):
            assert all(
                utf8scan.is_valid(it) and not utf8scan.is_valid(it + b"\xc3") for it in pieces
            )
            times = race(partial(ours, pieces), partial(rival, pieces))
            note = f"{times[0] / len(pieces) * 1e9:.0f} ns"
            show(f"is_valid, {name}, {size}", times[0], times[1], note)


def invalid_rows(texts: Texts) -> None:
    import pyarrow as pa

    layouts = {"string": (pa.binary(), pa.string()), "view": (pa.binary_view(), pa.string_view())}
    for name, data in texts.items():
        values = cut(data, 4, 100, 50_000)
        for layout, (binary, string) in layouts.items():
            assert utf8scan.invalid_rows(pa.array([*values, b"\xff"], binary)) == [len(values)]
            array = pa.array(values, binary).view(string)
            ours, rival = race(
                partial(utf8scan.invalid_rows, array), partial(array.validate, full=True)
            )
            show(f"invalid_rows, {name}, {layout}", ours, rival, f"{ours / 5e-5:.1f} ns a row")


def detect(texts: Texts) -> None:
    import chardet
    import charset_normalizer

    detectors: dict[str, Callable[[bytes], str | None]] = {
        "utf8scan": lambda data: utf8scan.detect(data).encoding,
        "chardet": lambda data: chardet.detect(data)["encoding"],
        "charset-normalizer": lambda data: charset_normalizer.detect(data)["encoding"],
    }

    def answer(detector: Callable[[bytes], str | None], inputs: list[bytes]) -> list[str | None]:
        return list(map(detector, inputs))

    for name, data in texts.items():
        text = data.decode()
        codec = max(LEGACY, key=lambda it: len(text.encode(it, "ignore").decode(it)))
        lines = [line.encode(codec, "ignore") for line in text.splitlines()]
        records = [line for line in lines if 30 <= len(line) <= 200 and not line.isascii()][:40]
        is_mostly_kept = len(text.encode(codec, "ignore").decode(codec)) > 0.97 * len(text)
        if len(records) < 40 or not is_mostly_kept:
            continue
        for size, inputs in ("records", records), ("file", [text.encode(codec, "ignore")]):
            ours, *rivals = race(
                *(partial(answer, it, inputs) for it in detectors.values()), rounds=2
            )
            right = {
                label: sum(
                    found is not None and it.decode(found, "replace") == it.decode(codec)
                    for it, found in zip(inputs, answer(detector, inputs), strict=True)
                )
                for label, detector in detectors.items()
            }
            note = f"{ours / len(inputs) * 1e6:.0f} us; right of {len(inputs)}: {right}"
            show(f"detect, {name} as {codec}, {size}", ours, min(rivals), note)


def check(texts: Texts) -> None:
    data = b"".join(texts.values())
    command = [os.environ["UTF8SCAN"], "check", "--json"]

    def ours(path: Path) -> list[dict[str, object]]:
        return list(map(vars, utf8scan.check(path)))

    def rival(path: Path) -> list[dict[str, object]]:
        output = subprocess.run([*command, path], capture_output=True, check=True).stdout
        return list(map(json.loads, output.splitlines()))

    with tempfile.TemporaryDirectory() as folder:
        cases = ("2 GB.txt", data, 2 * 10**9), ("300 MB.gz", gzip.compress(data), 3 * 10**8)
        for name, piece, size in cases:
            with open(path := Path(folder, name), "wb") as file:
                file.writelines([piece] * (size // len(data) + 1))
                os.fsync(file)
            assert ours(path) == rival(path)
            times = race(partial(ours, path), partial(rival, path), rounds=3)
            show(f"check, {name}", times[0], times[1], f"{size / times[0] / 1e9:.2f} GB/s")


def spark(texts: Texts) -> None:
    import pyspark
    from pyspark.sql import SparkSession

    from utf8scan.spark import check

    home = str(Path(pyspark.__file__).parent)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_HOME=home, PYSPARK_PYTHON=sys.executable)
    data, times = b"".join(texts.values()), []
    piece, copies = bz2.compress(data), 3 * 10**8 // len(data)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(4):
            Path(folder, f"{number}.bz2").write_bytes(piece * copies)
            Path(folder, f"{number}.warm").write_bytes(piece)
        for workers in 1, 2:
            builder = SparkSession.builder.master(f"local-cluster[{workers},1,1024]")
            builder.config("spark.scheduler.minRegisteredResourcesRatio", "1")
            builder.config("spark.cores.max", workers).config("spark.ui.enabled", "false")
            # Spark's own compiler threads would take the second core from the first run.
            for side in "driver", "executor":
                builder.config(f"spark.{side}.extraJavaOptions", "-XX:TieredStopAtLevel=1")
            with builder.getOrCreate() as session:
                check(session, folder, glob="*.warm").collect()
                start = time.perf_counter()
                [summary] = check(session, folder, glob="*.bz2").collect()
                times.append(time.perf_counter() - start)
            assert (summary.invalid, int(summary.bytes)) == (0, 4 * copies * len(data))
    rate = 4 * copies * len(data) / times[0] / 1e6
    show("Spark on bzip2, two workers over one", times[1], times[0], f"one: {rate:.0f} MB/s")


def main(folder: str, *names: str) -> None:
    texts = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
    cases = {case.__name__: case for case in (is_valid, invalid_rows, detect, check, spark)}
    for name in names or cases:
        cases[name](texts)


if __name__ == "__main__":
    sys.exit(__doc__) if len(sys.argv) < 2 else main(*sys.argv[1:])
