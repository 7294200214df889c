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
MAX_EMPTY_EXTENT = 1 << 16
MAX_TEXT_TABLE = 16 << 20
SMALL_VALUE_BYTES = 16 << 10

Message = tuple[int, list[bytes]]

FORMULA, CALLBACK = 100, 101
_DTYPES = list(map(np.dtype, [*"d?feibhBHIFD", "i8", "u8"]))
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}
_HEADERS = [struct.Struct(f"<B{ndim}I") for ndim in range(MAX_DIMENSIONS + 1)]
_LISTS, _DICTS = {*range(0x90, 0xA0), 0xDC, 0xDD}, {*range(0x80, 0x90), 0xDE, 0xDF}
_items = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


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
    return np.asarray(array != 0) if array.dtype.kind == "b" else array.copy()


_decoders: dict[Any, msgspec.msgpack.Decoder[Any]] = {}


def _check_keys(data: bytes) -> None:
    """Tuples can be chosen to share a hash, and a dict of those takes minutes to build."""
    level = [memoryview(data)]
    for _ in range(MAX_DEPTH):
        items = []
        for part in level:
            if part[0] in _DICTS:  # read as a list, since a dict would drop repeated keys
                start = {0xDE: 3, 0xDF: 5}.get(part[0], 1)
                pairs = int.from_bytes(part[1:start]) if start > 1 else part[0] & 0x0F
                found = _items(b"\xdd" + (2 * pairs).to_bytes(4) + part[start:])
                if any(memoryview(key)[0] in _LISTS for key in found[::2]):
                    raise ChannelError("it is too large to have tuples as keys")
                items += found
            elif part[0] in _LISTS:
                items += _items(part)
        level = [memoryview(item) for item in items if len(item) > 1]
    if level:
        raise ChannelError("it is nested too deeply")


def _check_growth(value: Any) -> None:
    """Refuse what is small as bytes but vast once it is shown, summed or made an array."""
    level = list(msgspec.structs.astuple(value)) if isinstance(value, msgspec.Struct) else [value]
    cells = longest = empty_extent = 0
    for _ in range(MAX_DEPTH):
        items: list[Any] = []
        cells += len(level)
        for item in level:
            kind = item.__class__
            if kind is list or kind is tuple:
                items += item
            elif kind is dict:
                items += (*item, *item.values())
            elif kind is str or kind is bytes:
                longest = max(longest, len(item))
            elif kind is np.ndarray:
                cells += item.size
                if not item.size:  # then it can claim any shape
                    empty_extent += math.prod(size or 1 for size in item.shape)
        if not (level := items):
            break
    else:
        raise ChannelError("it is nested too deeply")
    # In an array that holds any text, NumPy makes every cell as wide as the longest.
    if empty_extent > MAX_EMPTY_EXTENT or cells * longest > MAX_TEXT_TABLE:
        raise ChannelError("it is too large")


def _parse(data: bytes, schema: Any) -> Any:
    if schema not in _decoders:
        _decoders[schema] = msgspec.msgpack.Decoder(schema, ext_hook=checked_array)
    try:
        if schema is not Message and len(data) > SMALL_VALUE_BYTES:
            _check_keys(data)
        return _decoders[schema].decode(data)
    except ChannelError:
        raise
    except Exception as error:  # whatever the decoder makes of hostile bytes, they are refused
        raise ChannelError(f"it is not plain data ({type(error).__name__})") from None


def decode(data: bytes, schema: Any = Any) -> Any:
    """Read untrusted bytes, or raise ChannelError."""
    if len(data) > MAX_VALUE_BYTES:
        raise ChannelError("it is too large")
    value = _parse(data, schema)
    _check_growth(value)
    return value


def decode_message(data: bytes) -> Message:
    """Its parts are still untrusted bytes."""
    message: Message = _parse(data, Message)
    return message
