"""Plain data as bytes: numbers, text, arrays and containers, and never a pickle.

Whatever comes from student code is read by `decode`, which trusts no byte of it.
"""

import math
import numbers
import struct
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import msgspec
import numpy as np
from msgspec.msgpack import Ext
from numpy.typing import NDArray

from bughunt.learner.values import Formula

MAX_VALUE_BYTES = 1 << 20
MAX_MESSAGE_BYTES = 8 << 20
MAX_DEPTH = 16
MAX_DIMENSIONS = 8

FORMULA, CALLBACK = 100, 101
_DTYPES = list(map(np.dtype, [*"d?feibhBHIFD", "i8", "u8"]))
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}
_HEADERS = [struct.Struct(f"<B{ndim}I") for ndim in range(MAX_DIMENSIONS + 1)]


class ChannelError(Exception):
    """The bytes are not plain data within the limits."""


class Outcome(msgspec.Struct, frozen=True, array_like=True):
    """What one call did."""

    value: Any = None
    error: str | None = None
    """The exception's type, a colon, and its message."""
    changed: dict[int | str, Any] = {}
    """The arguments that the call modified, by position or keyword, as it left them."""


def is_value_alone(reply: bytes) -> bool:
    """Whether an encoded Outcome has just its first field: no error, and nothing changed."""
    return reply[:1] == b"\x91"


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind is np.float64:
        return float(value)
    if kind is np.ndarray:
        code = _CODES.get(value.dtype)
        if code is None:
            return value.astype(float) if value.dtype.kind == "f" else value.tolist()
        return Ext(code, _HEADERS[value.ndim].pack(value.ndim, *value.shape) + value.tobytes())
    if kind is Formula:
        return Ext(FORMULA, value.source.encode())
    for abstract, concrete in _SCALARS:
        if isinstance(value, abstract):
            return concrete(value)
    if hasattr(value, "__array__"):
        return np.asarray(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(islice(value, MAX_VALUE_BYTES))
    raise TypeError(f"a {kind.__name__} is not a number, an array or a container of those")


_SCALARS: list[tuple[Any, Any]] = [
    (np.bool_, bool),
    (numbers.Integral, int),
    (numbers.Real, float),
    (numbers.Complex, np.asarray),
    (str, lambda text: "".join(text)),
]
encode = msgspec.msgpack.Encoder(enc_hook=_plain, decimal_format="number").encode


def frozen_array(code: int, data: memoryview) -> NDArray[Any]:
    """A read-only array over its own `bytes`."""
    header = _HEADERS[data[0]]
    return np.ndarray(header.unpack_from(data)[1:], _DTYPES[code], bytes(data[header.size :]))


def checked_array(code: int, data: memoryview) -> NDArray[Any]:
    if not 0 <= code < len(_DTYPES):
        raise ValueError("unknown type")
    array = frozen_array(code, data)
    # An empty array can claim any shape, and a later sum along one axis would allocate it.
    extent = array.size or math.prod(size or 1 for size in array.shape)
    if array.nbytes != len(data) - _HEADERS[array.ndim].size or extent > MAX_VALUE_BYTES:
        raise ValueError("an array's shape does not fit its data")
    return array != 0 if array.dtype.kind == "b" else array.copy()


_decoders: dict[Any, msgspec.msgpack.Decoder[Any]] = {}


def decode(data: bytes, schema: Any = Any, limit: int = MAX_VALUE_BYTES) -> Any:
    """Read untrusted bytes, or raise ChannelError."""
    if len(data) > limit:
        raise ChannelError("it is too large")
    if schema not in _decoders:
        _decoders[schema] = msgspec.msgpack.Decoder(schema, ext_hook=checked_array)
    try:
        value = _decoders[schema].decode(data)
    except Exception as error:  # whatever the decoder makes of hostile bytes, they are refused
        raise ChannelError(f"it is not plain data ({type(error).__name__})") from None
    if schema is Outcome and type(value.value) in (float, np.ndarray) and not value.changed:
        return value
    level = list(msgspec.structs.astuple(value)) if isinstance(value, msgspec.Struct) else [value]
    for _ in range(MAX_DEPTH):
        level = [
            item
            for parent in level
            if parent.__class__ in (list, tuple, dict)
            for item in ((*parent, *parent.values()) if isinstance(parent, dict) else parent)
        ]
        if not level:
            return value
    raise ChannelError("it is nested too deeply")
