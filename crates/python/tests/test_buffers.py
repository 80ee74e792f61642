import array
import ctypes
import mmap
import pickle
import random
import threading
import time
import tracemalloc

import pytest

import utf8scan
from samples import RUSSIAN, text
from utf8scan import Refused, Utf8Error

CALLS = [utf8scan.is_valid, utf8scan.validate, utf8scan.detect, utf8scan.convert, utf8scan.repair]


def error_of(call, *arguments):
    try:
        call(*arguments)
    except UnicodeDecodeError as error:
        return error.start, error.end
    return None


def in_pieces(data, rng):
    validator, start = utf8scan.Validator(), 0
    while start < len(data):
        validator.push(data[start : (start := start + rng.randint(0, 40))])
    validator.finish()


def test_all_calls_agree_with_the_codec():
    rng = random.Random(0)
    for _ in range(5000):
        data = text(rng, rng.randrange(80), rng.randrange(3))[: rng.randrange(400)]
        expected = error_of(data.decode)
        assert error_of(utf8scan.validate, data) == expected
        assert error_of(in_pieces, data, rng) == expected
        assert utf8scan.is_valid(data) == (expected is None)
        assert utf8scan.repair(data) == data.decode(errors="replace")


def test_an_error_is_the_codecs_with_a_kind():
    with pytest.raises(Utf8Error, match="byte 0xe9 in position 3") as caught:
        utf8scan.validate(bytearray(b"caf\xe9 noir"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.object) == ("missing-continuation", b"caf\xe9 noir")


def test_a_validator_keeps_its_error():
    validator = utf8scan.Validator()
    validator.push(b"caf\xc3")
    for call in (validator.finish, lambda: validator.push(b"\xa9")):
        with pytest.raises(Utf8Error, match="position 3") as caught:
            call()
        assert caught.value.kind == "truncated"


@pytest.mark.parametrize(
    ("profile", "data", "place"),
    [
        ("postgres", b"k\0v", (1, 2)),
        ("XML, mysql-utf8mb3", "k🌲".encode(), (1, 5)),
        ("jsonb", rb'"\u0000"', (1, 7)),
        ("json", rb'"\u0000"', None),
        ("intact", "a\ufffd".encode(), (1, 4)),
        ("structural", b"\xc0\x80", None),
    ],
)
def test_profiles(profile, data, place):
    assert error_of(utf8scan.validate, data, profile) == place
    assert error_of(utf8scan.validate, bytearray(data), profile) == place


def test_is_valid_is_an_ordinary_function():
    assert pickle.loads(pickle.dumps(utf8scan.is_valid))(data=b"ok") is True
    assert utf8scan.is_valid(bytes(2 << 20) + b"\xff") is False
    for arguments, keywords in ((), {}), ((b"", b""), {}), ((b"",), {"data": b""}):
        with pytest.raises(TypeError):
            utf8scan.is_valid(*arguments, **keywords)


def test_any_buffer():
    data = "é水".encode() + b"abc"
    mapped = mmap.mmap(-1, len(data))
    mapped.write(data)
    spaced = memoryview(bytes(byte for good in data for byte in (good, 0xFF)))
    kinds = [bytearray(data), array.array("I", data), (ctypes.c_char * 8)(*data), mapped]
    for buffer in [*kinds, memoryview(data).cast("B", (2, 4)), spaced[::2]]:
        assert utf8scan.is_valid(buffer)
        assert utf8scan.repair(buffer) == "é水abc"
    assert not utf8scan.is_valid(spaced)
    assert utf8scan.is_valid(bytearray())
    mapped.close()  # This fails if an export has not been released.


def test_a_large_buffer_is_not_copied_even_into_an_error():
    data = bytearray(8 << 20) + b"\xff"
    tracemalloc.start()
    assert error_of(utf8scan.validate, data) == (8 << 20, len(data))
    assert tracemalloc.get_traced_memory()[1] < 1 << 20
    tracemalloc.stop()


def test_a_buffer_that_another_thread_changes_never_gives_a_broken_string():
    data, done = bytearray("é".encode() * 600_000), threading.Event()

    def scribble():
        while not done.is_set():
            data[-1] ^= 0x80
            time.sleep(0)

    (thread := threading.Thread(target=scribble)).start()
    try:
        for _ in range(20):
            assert utf8scan.repair(data)[-2:] in ("éé", "\ufffd)")
            assert error_of(utf8scan.validate, data) in (None, (len(data) - 2, len(data) - 1))
            assert utf8scan.detect(data).confidence >= 0
    finally:
        done.set()
        thread.join()


def test_detect_and_convert():
    data = RUSSIAN.encode("cp1251")
    found = utf8scan.detect(data)
    assert (found.encoding, found.ambiguous, found.bom) == ("windows-1251", False, False)
    assert found.confidence == found.candidates[0].confidence > 0.9
    assert "вечером" in found.candidates[0].preview
    assert utf8scan.convert(data) == utf8scan.convert(data, "CP1251") == RUSSIAN
    assert utf8scan.convert(data * 9000) == RUSSIAN * 9000
    assert utf8scan.detect("台北市".encode("big5"), among=["utf-8", "big5"]).encoding == "big5"
    assert utf8scan.repair(b"caf\xc3\xa9\ncaf\xe9\n", fallback="latin1") == "café\ncafé\n"
    assert utf8scan.repair(b"\xed\xa0\xbc\xed\xbc\xb2", cesu8=True) == "🌲"


@pytest.mark.parametrize("data", [RUSSIAN.encode("cp1251"), RUSSIAN.encode("utf-8-sig") + b"\xff"])
def test_a_detection_can_be_pickled(data):
    def state(it):
        candidates = [(each.encoding, each.confidence, each.preview) for each in it.candidates]
        return it.encoding, it.confidence, it.ambiguous, it.bom, it.damaged, candidates

    found = utf8scan.detect(data)
    assert state(pickle.loads(pickle.dumps(found))) == state(found)


@pytest.mark.parametrize(
    ("codec", "name", "words"),
    [
        ("cp874", "windows-874", "สวัสดีครับ ยินดีต้อนรับสู่ประเทศไทย"),
        ("mac_cyrillic", "x-mac-cyrillic", RUSSIAN),
        ("cp932", "shift_jis", "日本語のテキストです①②"),
    ],
)
def test_convert_takes_the_names_that_python_does_not(codec, name, words):
    data = words.encode(codec)
    assert utf8scan.detect(data, among=[name]).encoding == name
    assert utf8scan.convert(data, name) == words


def test_convert_refuses_to_lose_bytes():
    with pytest.raises(Refused, match="line 2, byte 6") as caught:
        utf8scan.convert(b"ok\ncaf\xe9", "ascii")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.cause, error.line, error.offset) == ("undecodable", 2, 6)
    assert utf8scan.convert(b"caf\xe9", "ascii", lossy=True) == "caf\ufffd"


@pytest.mark.parametrize("call", [*CALLS, utf8scan.Validator().push, utf8scan.invalid_rows])
@pytest.mark.parametrize("argument", ["text", None, 7, [b"a"]])
def test_what_is_no_buffer_is_a_type_error(call, argument):
    with pytest.raises(TypeError):
        call(argument)


@pytest.mark.parametrize("call", CALLS[1:])
def test_an_unknown_name_is_a_value_error(call):
    with pytest.raises(ValueError, match="klingon"):
        call(b"", "klingon")
