"""The channel carries plain data unchanged, and refuses all else."""

import itertools
import pickle
import struct
import tracemalloc

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from msgspec.msgpack import Ext

from bughunt.grading.proxy import read_outcome
from bughunt.learner.values import SHOWN_CHARACTERS, Formula, numbers, show
from bughunt.sandbox import channel
from bughunt.sandbox.calls import answer_callback
from bughunt.sandbox.channel import MAX_DEPTH, MAX_VALUE_BYTES, ChannelError, decode, encode

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
DTYPES = st.sampled_from(
    ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
)
ARRAYS = arrays(DTYPES, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3))
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text()
VALUES = st.recursive(
    SCALARS | st.binary() | ARRAYS,
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(0, 9), inner),
    max_leaves=8,
)


def exactly(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: exactly(item) for key, item in value.items()}
    return [exactly(item) for item in value] if isinstance(value, list) else repr(value)


def array_bytes(shape, data=b"", code=0):
    return encode(Ext(code, struct.pack(f"<B{len(shape)}I", len(shape), *shape) + data))


@seeded
@given(VALUES)
def test_plain_data_makes_the_round_trip(value):
    assert exactly(decode(encode(value))) == exactly(value)


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        (np.float32(0.5), 0.5),
        (np.int8(3), 3),
        (np.True_, True),
        (range(2), [0, 1]),
        (np.array([1, "a"], object), [1, "a"]),
        (np.arange(6).reshape(2, 3).T, np.array([[0, 3], [1, 4], [2, 5]])),
        (np.array([1.5], ">f8"), np.array([1.5])),
    ],
)
def test_other_numbers_and_containers_arrive_plain(sent, received):
    assert exactly(decode(encode(sent))) == exactly(received)


@seeded
@given(VALUES, st.lists(st.tuples(st.integers(0, 60), st.integers(0, 2), st.binary(max_size=4))))
def test_damaged_bytes_are_read_or_refused(value, edits):
    data = encode([[value], {}])
    for at, dropped, added in edits:
        data = data[:at] + added + data[at + dropped :]
    value = read_outcome(b"\x91" + data).value
    assert len(show(value)) <= SHOWN_CHARACTERS + 1
    assert numbers(value) is None or numbers(value).dtype == float
    reply = read_outcome(answer_callback([lambda *_, **__: 1], 0, data))
    assert reply.value == 1 or "plain data" in reply.error


@pytest.mark.parametrize(
    "value",
    [
        {(0, 1): 0.5},
        {n: [n / 2, {"a": str(n)}, {}] for n in range(5000)},
        [np.ones((1000, 10)), np.empty((0, 500)), dict.fromkeys(range(70_000))],
    ],
    ids=["a tuple as a key", "a large dict", "large arrays"],
)
def test_honest_values_pass_the_checks_on_growth(value):
    assert exactly(decode(encode(value))) == exactly(value)


def test_the_size_limit_is_exact():
    fits = encode(bytes(MAX_VALUE_BYTES - 5))
    assert len(fits) == MAX_VALUE_BYTES and decode(fits)
    with pytest.raises(ChannelError, match="too large"):
        decode(encode(bytes(MAX_VALUE_BYTES - 4)))


@pytest.mark.parametrize("level", [b"\x91", b"\x81\x00"], ids=["lists", "dicts"])
@pytest.mark.parametrize("size", [1, 100_000])
def test_the_depth_limit_is_exact(level, size):
    assert decode(level * (MAX_DEPTH - 1) + encode(bytes(size)))
    with pytest.raises(ChannelError, match="too deeply"):
        decode(level * MAX_DEPTH + encode(bytes(size)))


KEYS = [encode(key) + b"\0" for key in itertools.product((-1, -2), repeat=12)]
COLLIDING = b"\xde" + struct.pack(">H", len(KEYS)) + b"".join(KEYS)
HOSTILE = {
    "nothing": b"",
    "trailing bytes": b"\x01\x01",
    "a pickle": pickle.dumps(print),
    "a formula, which would be evaluated": encode(Formula("lambda: 0")),
    "a callback": encode(Ext(channel.CALLBACK, b"\0")),
    "a negative type": array_bytes([1], bytes(8), code=-2),
    "bad UTF-8": b"\xa3\xed\xa0\x80",
    "an array with no header": encode(Ext(0, b"")),
    "too little data": array_bytes([2], bytes(8)),
    "too much data": array_bytes([1], bytes(16)),
    "nine dimensions": array_bytes([1] * 9, bytes(8)),
    "a vast empty array": array_bytes([0, 2**20, 2**20]),
    "a vast array with no data": array_bytes([2**30]),
    "a vast list with no items": b"\xdd\x7f\xff\xff\xff",
    "a vast dict with no items": b"\xdf\x7f\xff\xff\xff",
    "lists that each claim all the rest": b"\xdd\x00\x08\x00\x00" * 900 + bytes(2**19),
    "bottomless lists": b"\x91" * (MAX_VALUE_BYTES - 1) + b"\0",
    "a bottomless key": b"\x81" + b"\x91" * 100 + b"\0\0",
    "long text among many numbers": encode(["x" * 20_000] + [1] * 50_000),
    "long text beside an array": encode([["x" * 20_000], np.ones(50_000)]),
    "keys that share a hash": COLLIDING,
    "the same, under a repeated key": b"\x82\0" + COLLIDING + b"\0\0",
    "many wide empty arrays": b"\xdc\x03\xe8" + array_bytes([2**10, 0]) * 1000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_bytes_are_refused_in_little_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(ChannelError):
            decode(HOSTILE[name])
        assert tracemalloc.get_traced_memory()[1] < 50 * MAX_VALUE_BYTES
    finally:
        tracemalloc.stop()


def test_truth_values_are_zero_or_one():
    assert decode(array_bytes([2], b"\x00\x07", code=1)).view("u1").tolist() == [0, 1]


def test_a_forged_error_is_cut_short():
    assert len(read_outcome(encode((None, "x" * 10_000))).error) <= 320


def test_a_callback_tells_only_the_type_of_its_error():
    def secret(_):
        raise ValueError("the wrong version")

    call = encode(([1], {}))
    assert msgspec.msgpack.decode(answer_callback([secret], 0, call)) == [None, "ValueError"]
    assert "plain data" in read_outcome(answer_callback([secret], 1, call)).error
