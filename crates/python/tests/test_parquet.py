import io
import sys

import pyarrow as pa
import pytest

import utf8scan
from samples import parquet, strings

BAD = b"caf\xe9 noir"


def places(data, **keywords):
    *findings, summary = utf8scan.check(io.BytesIO(data), **keywords)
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
