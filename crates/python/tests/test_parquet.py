import gzip
import io
import random
import sys

import pyarrow as pa
import pytest

import utf8scan
from samples import parquet, python, strings

BAD = b"caf\xe9 noir"


def places(data, **keywords):
    *records, summary = utf8scan.check(io.BytesIO(data), **keywords)
    findings = [record for record in records if record.type != "skipped"]
    assert (summary.files, summary.invalid, summary.bytes) == (1, bool(findings), len(data))
    assert sum(summary.kinds.values()) == len(findings)
    return [(finding.row, finding.field, finding.offset) for finding in findings]


@pytest.mark.parametrize("store_schema", [True, False])
def test_every_string_is_read_however_it_is_nested(store_schema):
    def column(row):
        return strings(
            [BAD if index == row else None if index == 1 else b"ok" for index in range(4)]
        )

    pairs = pa.StructArray.from_arrays([column(3), pa.array(range(4))], ["name", "id"])
    table = {
        "blob": pa.array([BAD] * 4),
        "plain": column(3),
        "large": column(2).view(pa.binary()).cast(pa.large_binary()).view(pa.large_string()),
        "view": column(0).view(pa.binary()).cast(pa.binary_view()).view(pa.string_view()),
        "coded": column(2).dictionary_encode(),
        "json": pa.ExtensionArray.from_storage(pa.json_(), column(0)),
        "user": pairs,
        "tags": pa.ListArray.from_arrays([0, None, 2, 2, 4], column(2)),
        "people": pa.LargeListArray.from_arrays([0, 1, 4, 4, 4], pairs),
        "attributes": pa.MapArray.from_arrays(
            [0, 0, 0, 4, 4], strings([BAD] + [b"k"] * 3), column(3)
        ),
    }
    data = parquet(table, row_group_size=3, store_schema=store_schema)
    assert [place[:2] for place in places(data, all=True)] == [
        (0, "view"),
        (0, "json"),
        (1, "people.name"),
        (2, "large"),
        (2, "coded"),
        (2, "attributes.key"),
        (2, "attributes.value"),
        (3, "plain"),
        (3, "user.name"),
        (3, "tags"),
    ]


def test_flags_apply_to_values():
    rows = [b"ok"] * 70_000 + [b"k\0v", b"\xff \xff", b"ok"]
    data = parquet({"a": strings(rows), "b": strings([*rows[1:], BAD])})
    assert places(data) == [(70_000, "b", 0)]
    assert places(data, profile="postgres") == [(69_999, "b", 1)]
    assert places(data, each_record=True) == [(70_000, "b", 0), (70_001, "a", 0), (70_002, "b", 3)]
    assert len(places(data, all=True)) == 5
    assert places(parquet({"id": [1]})) == []


def test_named_or_found_it_has_its_place_among_other_files(tmp_path):
    (tmp_path / "a.data").write_bytes(parquet({"text": strings([b"ok", BAD])}))
    for path in (tmp_path, tmp_path / "a.data"):
        finding, summary = utf8scan.check(path)
        assert (finding.path, finding.row, finding.bytes) == (str(tmp_path / "a.data"), 1, "E9")
        assert (summary.files, summary.invalid, summary.skipped, summary.failed) == (1, 1, 0, 0)
    assert next(utf8scan.check(tmp_path, text_only=True)).type == "skipped"
    (tmp_path / "b.txt").write_bytes(BAD)
    assert [record.row for record in utf8scan.check(tmp_path)] == [1, None, None]


def test_a_cut_file_is_a_failure(tmp_path):
    (tmp_path / "a.parquet").write_bytes(parquet({"text": ["ok"]})[:-20])
    failure, summary = utf8scan.check(tmp_path)
    assert (failure.type, summary.files, summary.failed) == ("failure", 0, 1)


def test_without_pyarrow_the_failure_names_the_extra(tmp_path, monkeypatch):
    (tmp_path / "a.parquet").write_bytes(parquet({"text": ["ok"]}))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    failure, _ = utf8scan.check(tmp_path)
    assert failure.path == str(tmp_path / "a.parquet")
    assert "utf8scan[parquet]" in failure.message


@pytest.mark.parametrize("keys", ["int8", "uint16", "int32", "int64"])
def test_categories_with_any_keys(keys):
    coded = pa.DictionaryArray.from_arrays(pa.array([0, 1], keys), strings([b"ok", BAD]))
    nested = pa.ListArray.from_arrays([0, 2, 2], coded)
    data = parquet({"id": [1, 2], "plain": strings([BAD, b"ok"]), "coded": coded, "list": nested})
    assert places(data, all=True) == [(0, "plain", 3), (0, "list", 3), (1, "coded", 3)]


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_every_encoding_of_strings(encoding):
    column = strings([b"ok"] * 300 + [BAD])
    data = parquet({"a": column}, use_dictionary=False, column_encoding=encoding)
    assert places(data) == [(300, "a", 3)]


@pytest.mark.parametrize("layout", ["repeated", "late", "nested", "json", "delta", "distinct"])
def test_memory_stays_flat_however_far_the_values_swell(tmp_path, layout):
    """Each file decodes to 80 MB."""
    keys = pa.array([0] * 5000 * (layout == "late") + [1] * 4000, pa.int32())
    column, options = pa.DictionaryArray.from_arrays(keys, ["", "a" * 20_000]), {}
    if layout == "nested":
        column = pa.ListArray.from_arrays(range(0, 4001, 4), column)
    elif layout == "json":
        column = pa.ExtensionArray.from_storage(pa.json_(), column.dictionary_decode())
    elif layout == "delta":
        column = column.dictionary_decode()
        options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    elif layout == "distinct":
        column = [str(row).ljust(1000) for row in range(80_000)]
    (path := tmp_path / "a").write_bytes(parquet({"a": column}, store_schema=False, **options))
    script = """if True:
        import sys, pyarrow, utf8scan
        [summary] = utf8scan.check(sys.argv[1])
        print(summary.files, pyarrow.default_memory_pool().max_memory())
    """
    files, peak = map(int, python("-c", script, path, check=True).stdout.split())
    assert files == 1
    assert peak < 60e6


def test_binary_columns_are_reported_as_skipped():
    table = {
        "blob": [BAD],
        "fixed": pa.array([BAD], pa.binary(len(BAD))),
        "coded": pa.array([BAD]).dictionary_encode(),
        "uuid": pa.array([bytes(16)], pa.uuid()),
        "users": [[{"name": "ok", "photo": BAD}]],
        "map": pa.array([[("k", BAD)]], pa.map_(pa.string(), pa.large_binary())),
    }
    *skips, summary = utf8scan.check(io.BytesIO(parquet(table)))
    assert [skip.field for skip in skips] == ["blob", "fixed", "coded", "users.photo", "map.value"]
    assert {(it.type, it.path, it.reason) for it in skips} == {("skipped", "-", "binary column")}
    assert (summary.files, summary.invalid, summary.skipped) == (1, 0, 5)


@pytest.mark.parametrize("end", [None, -30])
@pytest.mark.parametrize("size", [5000, 600_000])
def test_compressed_parquet_is_one_failure_that_says_so(tmp_path, size, end):
    table = {"a": [random.Random(5).randbytes(size).hex()]}
    data = gzip.compress(parquet(table), 1)[:end]
    (packed := tmp_path / "a.parquet.gz").write_bytes(data)
    (plain := tmp_path / "b.txt").write_bytes(b"ok")
    for paths, files in ((tmp_path, 1), ([packed, plain], 1), (io.BytesIO(data), 0)):
        failure, summary = utf8scan.check(paths)
        assert "compressed Parquet" in failure.message
        assert (summary.files, summary.failed) == (files, 1)
