import array
import random

import polars as pl
import pyarrow as pa
import pytest

from samples import strings, text
from utf8scan import invalid_rows

LAYOUTS = {
    "binary": lambda values: pa.array(values, pa.binary()),
    "string": strings,
    "large": lambda values: pa.array(values, pa.large_binary()).view(pa.large_string()),
    "view": lambda values: pa.array(values, pa.binary_view()).view(pa.string_view()),
    "dictionary": lambda values: pa.array(values, pa.binary()).dictionary_encode(),
    "chunked": lambda values: pa.chunked_array(
        map(strings, (values[:700], [], values[700:2500], values[2500:]))
    ),
    "polars": lambda values: pl.Series(values, dtype=pl.Binary),
}


def expected(values):
    return [
        row
        for row, value in enumerate(values)
        if value is not None and value.decode(errors="ignore").encode() != value
    ]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("share", [0, 0.0005, 0.3])
def test_rows_are_those_of_the_codec(layout, share):
    rng = random.Random(2)
    values = [
        None if rng.random() < 0.1 else text(rng, rng.randrange(6), rng.random() < share)
        for _ in range(6000)
    ]
    column = layout(values)
    assert bool(expected(values)) == bool(share)
    for part in (slice(None), slice(3, 5001), slice(1025, None), slice(9, 9)):
        assert invalid_rows(column[part]) == expected(values[part])


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("length", [0, 11, 12, 30])
def test_a_character_across_two_rows_makes_both_invalid(layout, length):
    values = [b"ok"] * 8 + [b"a" * length + b"\xc3", b"\xa9" + b"a" * length]
    assert invalid_rows(layout(values)) == [8, 9]


def test_other_types():
    assert invalid_rows(pa.array([b"ok", b"\xc3\xa9", b"\xa9\xc3"], pa.binary(2))[1:]) == [1]
    assert invalid_rows(pa.nulls(3)) == invalid_rows(pl.Series([None, None])) == []
    assert invalid_rows(pl.Series(["é", None, "long enough to leave its view"])) == []
    assert invalid_rows(pl.Series(["é", None], dtype=pl.Categorical)) == []
    keys = pa.array([0, None, 2, 0], pa.int8())
    assert invalid_rows(pa.DictionaryArray.from_arrays(keys, strings([b"\xff"] * 2 + [b""]))) == [
        0,
        3,
    ]
    for other in (pa.array([1]), pa.array([["a"]]), pa.table({"a": ["b"]}), pl.Series([1.5])):
        with pytest.raises(TypeError, match="strings or bytes"):
            invalid_rows(other)


def column(validity, offsets, values):
    buffers = [validity, array.array("i", offsets), values]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, list(map(pa.py_buffer, buffers)))


def test_the_bytes_under_a_null_are_passed_over():
    assert invalid_rows(column(b"\x05", [0, 1, 2, 3], b"a\xff\xff")) == [2]


def test_offsets_that_lead_nowhere_are_an_error():
    with pytest.raises(ValueError, match="row 1"):
        invalid_rows(column(b"\x07", [0, 1, 900, 3], b"abc"))


def test_a_capsule_is_consumed_only_once():
    class Stale:
        capsules = pa.array(["a"]).__arrow_c_array__()

        def __arrow_c_array__(self):
            return self.capsules

    assert invalid_rows(Stale()) == []
    with pytest.raises(ValueError, match="consumed"):
        invalid_rows(Stale())
