import os
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import s3fs

import utf8scan
from samples import fields, fill, zipped
from utf8scan import _remote


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(_remote, "BLOCK", 100_000)


def check(bucket, url, **keywords):
    return list(utf8scan.check(url, storage_options=bucket.options, **keywords))


def intercept(monkeypatch, tamper):
    """Has `tamper(start, data)` say what each ranged read gives."""
    original = s3fs.S3FileSystem._cat_file

    async def read(self, path, start, end):
        return tamper(start, await original(self, path, start=start, end=end))

    monkeypatch.setattr(s3fs.S3FileSystem, "_cat_file", read)
    s3fs.S3FileSystem.clear_instance_cache()


@pytest.fixture(autouse=True)
def no_cached_clients():
    yield
    s3fs.S3FileSystem.clear_instance_cache()


@pytest.mark.parametrize("keywords", [{}, {"all": True}, {"glob": ["*.txt", "!legacy/"]}])
def test_a_bucket_gives_what_a_folder_does(bucket, tmp_path, keywords):
    bucket.put_folder(fill(tmp_path, with_parquet=True))
    expected = fields(utf8scan.check(tmp_path, **keywords), tmp_path)
    assert fields(check(bucket, bucket.url, **keywords), bucket.url) == expected


def test_wildcards_and_missing_objects(bucket):
    urls = [bucket.put(name, b"\xff") for name in ("a.log", "b.log", "c.txt")]
    assert [record.path for record in check(bucket, f"{bucket.url}/*.log")] == [*urls[:2], None]
    for url in (f"{bucket.url}/*.csv", f"{bucket.url}/missing", "klingon://a"):
        failure, summary = check(bucket, url)
        assert (failure.type, failure.path, summary.failed) == ("failure", url, 1)


def test_a_zip_is_read_in_ranges_and_once(bucket, monkeypatch):
    rng, lengths = random.Random(3), []
    members = {f"{number}.txt": rng.randbytes(40_000).hex().encode() for number in range(15)}
    data = zipped(members | {"last.txt": b"caf\xe9 noir"})
    intercept(monkeypatch, lambda _, piece: lengths.append(len(piece)) or piece)
    finding, summary = check(bucket, bucket.put("a.zip", data))
    assert (finding.members, summary.files) == (["last.txt"], 16)
    assert (sum(lengths), max(lengths)) == (len(data), 100_000)


@pytest.mark.parametrize("size", [10, 900_000])
def test_a_short_read_is_a_failure(bucket, monkeypatch, size):
    intercept(monkeypatch, lambda start, data: data[:-1] if start + len(data) == size else data)
    failure, summary = check(bucket, bucket.put("a.txt", b"a" * size))
    assert "a read of" in failure.message
    assert (summary.files, summary.failed) == (0, 1)


@pytest.mark.parametrize(("size", "new_size"), [(0, 1), (9, 9), (900_000, 900_000), (9, 10)])
def test_an_object_that_changes_is_a_failure(bucket, size, new_size):
    # The findings of the first object hold the check up, between its listing and its reading.
    bucket.put("a.txt", b"\xff" * 50_000)
    for number in range(_remote.AHEAD):
        bucket.put(f"b{number}.txt", b"ok")
    url = bucket.put("c.txt", b"a" * size)
    records = utf8scan.check(bucket.url, True, bucket.options, threads=1)
    next(records)
    bucket.put("c.txt", b"b" * new_size)
    *_, failure, summary = records
    assert (failure.path, failure.message) == (url, "it changed while it was being read")
    assert summary.failed == 1


def test_a_store_with_links_and_special_files(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xff")
    (tmp_path / "b.link").symlink_to("a.txt")
    os.mkfifo(tmp_path / "c.fifo")
    types = [record.type for record in utf8scan.check(tmp_path.as_uri())]
    assert types == ["finding", "finding", "failure", "summary"]


@pytest.mark.parametrize("header", ["ETag", "Last-Modified", "Content-MD5", "Digest"])
@pytest.mark.parametrize("changes", [False, True])
def test_an_http_object_that_changes_at_the_same_size_is_a_failure(header, changes):
    class Handler(BaseHTTPRequestHandler):
        year = 2001

        def do_HEAD(self):
            self.send_response(206 if "Range" in self.headers else 200)
            self.send_header("Content-Length", "2")
            self.send_header(header, f"Mon, 01 Jan {self.year} 00:00:00 GMT")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            Handler.year += changes
            self.wfile.write(b"ok")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        *failures, summary = utf8scan.check(f"http://127.0.0.1:{server.server_port}/a.txt")
        server.shutdown()
    assert [it.message for it in failures] == ["it changed while it was being read"] * changes
    assert summary.files == (not changes)


def test_version_control_is_left_out_unless_it_is_named(tmp_path):
    for name in (".git/a", "sub/.hg/deep/b", "sub/.git", "x.git/c"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"\xff")
    for folder, files in ((tmp_path, 2), (tmp_path / ".git", 1)):
        expected = fields(utf8scan.check(folder), folder)
        assert fields(utf8scan.check(folder.as_uri()), folder.as_uri()) == expected
        assert expected[-1]["files"] == files
