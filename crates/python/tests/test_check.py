import io
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import utf8scan
from samples import command_json, fields, fill, python
from utf8scan._check import Flags

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and /dev/zero")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = fill(tmp_path_factory.mktemp("tree"))
    (folder / os.fsdecode(b"odd \xe9\n")).write_bytes(b"\xff")
    (folder / "link").symlink_to("clean.txt")
    return folder


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"all": True, "threads": 1}, "--all"),
        ({"each_record": True, "records": "CSV"}, "--each-record --records csv"),
        ({"profile": ["jsonb", "xml"], "bom": "forbid"}, "--profile jsonb,xml --bom forbid"),
        ({"raw": True, "backend": "portable"}, "--raw"),
        ({"glob": ["*.txt", "!clean*"]}, "--glob *.txt --glob !clean*"),
        ({"text_only": True}, "--text-only"),
        ({"max_depth": 1}, "--max-depth 1"),
    ],
)
def test_records_are_the_commands_json(folder, keywords, flags):
    paths = [folder, folder / "logo.png", folder / "missing"]
    records = fields(utf8scan.check(paths, **keywords))
    assert records == command_json(*flags.split(), *paths)
    assert {record["type"] for record in records} >= {"finding", "failure", "summary"}
    assert {name for record in records for name in record} <= set(utf8scan.Record.__annotations__)


def test_every_flag_that_is_not_about_printing_is_a_keyword():
    usage = python("-m", "utf8scan", "check", "-h", text=True).stdout
    flags = {flag.replace("-", "_") for flag in re.findall(r"(?m)^ +(?:-\w, )?--([\w-]+)", usage)}
    printing = {"json", "list", "invert", "quiet", "verbose", "help"}
    assert flags - printing == {"all", *Flags.__annotations__}


@pytest.mark.parametrize("name", ["late.csv", "nested.tar.gz", "short.gz", "empty.txt"])
def test_a_file_object_is_a_stream(folder, name):
    data = (folder / name).read_bytes()
    assert fields(utf8scan.check(io.BytesIO(data), all=True)) == command_json("--all", input=data)
    with open(folder / name, "rb") as file:
        assert fields(utf8scan.check(file)) == command_json(folder / name)


def test_an_error_from_a_file_object_is_a_failure():
    class Broken(io.RawIOBase):
        def read(self, _length):
            raise EOFError("the line dropped")

    failure, summary = utf8scan.check(Broken())
    assert (failure.message, failure.kind) == ("EOFError: the line dropped", None)
    assert (summary.files, summary.failed) == (0, 1)


def test_checking_nothing_is_no_pass(tmp_path):
    assert fields(utf8scan.check(tmp_path)) == command_json(tmp_path)
    assert fields(utf8scan.check(tmp_path, text_only=True)) == command_json("--text-only", tmp_path)
    with pytest.raises(ValueError, match="no paths"):
        utf8scan.check([])


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"paths": 3}, TypeError),
        ({"paths": io.StringIO()}, TypeError),
        ({"colour": None}, TypeError),
        ({"threads": "2"}, TypeError),
        ({"threads": 0}, ValueError),
        ({"max_depth": 1 << 40}, ValueError),
        ({"profile": "klingon"}, ValueError),
        ({"glob": "["}, ValueError),
        ({"all": True, "each_record": True}, ValueError),
    ],
)
def test_a_bad_argument_raises_at_once(keywords, error):
    with pytest.raises(error):
        utf8scan.check(**{"paths": "."} | keywords)


def status(name):
    return int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


@linux
def test_endless_findings_take_flat_memory_and_stop_when_dropped():
    before, memory = set(os.listdir("/proc/self/task")), status("VmRSS")
    records = utf8scan.check("/dev/zero", all=True, profile="postgres")
    assert all(next(records).offset == offset for offset in range(100_000))
    # A scan that nobody reads holds up no other.
    assert list(utf8scan.check(__file__))[-1].files == 1
    time.sleep(1)
    assert status("VmRSS") - memory < 50_000
    assert set(os.listdir("/proc/self/task")) - before
    del records
    deadline = time.monotonic() + 60
    while set(os.listdir("/proc/self/task")) - before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


@linux
@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import utf8scan; list(utf8scan.check('/dev/stdin'))"],
        ["-c", "import sys, utf8scan; list(utf8scan.check(sys.stdin.buffer))"],
        ["-m", "utf8scan", "check"],
    ],
)
def test_ctrl_c_ends_a_check_that_waits(arguments):
    with subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        # This is more than a pipe holds, so the check has started by the time that it is written.
        child.stdin.write(b"a" * (4 << 20))
        child.stdin.flush()
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT


@linux
def test_everything_works_after_a_fork(folder):
    script = """if True:
        import os, sys, utf8scan
        def work():
            texts = [utf8scan.repair(b"caf\\xe9\\n" * 2**power) for power in range(13, 19)]
            return list(utf8scan.check(sys.argv[1], all=True)), texts
        expected = work()
        running = utf8scan.check("/dev/zero", all=True, profile="postgres")
        next(running)
        if child := os.fork():
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        assert work() == expected
        try:
            list(running)
        except RuntimeError as error:
            print(error)
    """
    result = python("-c", script, folder)
    assert (result.returncode, result.stdout) == (0, b"a check cannot go on in a forked process\n")


def test_the_command_has_its_exit_statuses():
    cases = [([], b"ok"), ([], b"\xff"), (["--klingon"], b"")]
    results = [python("-m", "utf8scan", "check", *flags, input=data) for flags, data in cases]
    assert [result.returncode for result in results] == [0, 1, 2]
