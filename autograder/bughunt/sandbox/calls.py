"""Calling an answer and describing what it did, in bytes.

The same code runs in the confined process and, for a learner's own check, in this one. So both
reach the same verdict.
"""

import contextlib
import random
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import msgspec
import numpy as np
from msgspec.msgpack import Decoder, Ext

from bughunt.learner.values import Formula
from bughunt.sandbox import channel
from bughunt.sandbox.channel import Outcome, encode

Callback = Callable[[int, bytes], bytes]
"""Calls the trusted side's function of this number with encoded arguments."""

MAX_ERROR_CHARACTERS = 200
CELL_FILE = "<cell {}>"
_TOO_LARGE = encode((None, "ValueError: the result is too large to be checked"))


class Stopped(Exception):
    """The answer's process is gone. The message completes "Your code ..."."""


class Runner(Protocol):
    """Somewhere that one answer can be called. Each method may raise Stopped."""

    def batch(self, packed: bytes, count: int) -> list[bytes]: ...

    def call(self, call: bytes, callback: Callback) -> bytes: ...

    def refresh(self) -> None:
        """Forget all earlier calls."""


def pack_call(method: str, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[bytes, list[Any]]:
    """A call as bytes, and the functions among its arguments, which stay on this side."""
    functions: list[Any] = []
    if not kwargs and not any(map(callable, args)):
        return encode((method, args, kwargs)), functions

    def held(value: Any) -> Any:
        if not callable(value) or isinstance(value, Formula):
            return value
        functions.append(value)
        return Ext(channel.CALLBACK, bytes([len(functions) - 1]))

    keywords = {name: held(value) for name, value in kwargs.items()}
    return encode((method, [held(value) for value in args], keywords)), functions


def unpack_call(call: bytes, callback: Callback | None = None) -> tuple[str, list[Any], Any]:
    """Only for calls that our own suites made: a formula in one is evaluated."""

    def extension(code: int, data: memoryview) -> Any:
        if code == channel.CALLBACK:
            assert callback
            return _stand_in(callback, data[0])
        if code == channel.FORMULA:
            return Formula(str(data, "utf-8"))
        return channel.frozen_array(code, data).copy()

    method, args, kwargs = msgspec.msgpack.decode(call, ext_hook=extension)
    return method, args, kwargs


def _stand_in(callback: Callback, number: int) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        outcome = channel.decode(callback(number, encode((args, kwargs))), Outcome)
        for key, value in outcome.changed.items():
            original = args[key] if isinstance(key, int) else kwargs[key]
            if isinstance(original, np.ndarray | list):
                original[:] = value
        if outcome.error:
            raise RuntimeError(outcome.error)
        return np.float64(outcome.value) if type(outcome.value) is float else outcome.value

    return function


def answer_callback(functions: Sequence[Any], number: int, arguments: bytes) -> bytes:
    """The trusted end of a callback. Neither the number nor the arguments can be trusted."""
    try:
        args, kwargs = channel.decode(arguments, tuple[list[Any], dict[str, Any]])
        function = functions[number]
    except (channel.ChannelError, IndexError):
        return encode((None, "ValueError: the arguments must be plain data of at most 1 MB"))
    # An error's text could name the function, and so tell a right version from a wrong one.
    with _within_memory():
        return _observe(function, "", args, kwargs, lambda error: type(error).__name__, Exception)


def describe(error: BaseException) -> str:
    """An exception in one bounded line, with its place in the notebook."""
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)[:1000]
    except Exception:
        text = ""
    text = re.sub(r" at 0x[0-9a-f]+", "", " ".join(text.split()))[:MAX_ERROR_CHARACTERS]
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((str(error.filename), error.lineno or 1))
    cells = [f" ({file[1:-1]}, line {line})" for file, line in places if file.startswith("<cell ")]
    line = f"{type(error).__name__[:60]}: {text}".rstrip(": ") + "".join(cells[-1:])
    return line.encode(errors="replace").decode().replace("\0", "")


def reseed() -> None:
    """Start every source of chance afresh, even `np.random.default_rng()` with no seed."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(1).getrandbits


def _snapshot(value: Any) -> bytes | None:
    try:
        return None if callable(value) else encode(value)
    except Exception:
        return b""


def _observe(
    target: Any,
    method: str,
    args: list[Any],
    kwargs: dict[str, Any],
    explain: Callable[[BaseException], str] = describe,
    caught: Any = BaseException,
) -> bytes:
    inputs: dict[Any, Any] = dict(enumerate(args)) | kwargs
    before = {key: _snapshot(value) for key, value in inputs.items()}
    try:
        value = (getattr(target, method) if method else target)(*args, **kwargs)
        plain = msgspec.Raw(encode(value))
        changed = {key: now for key, now in inputs.items() if _snapshot(now) != before[key]}
        reply = encode((plain, None, changed) if changed else (plain,))
    except (KeyboardInterrupt, MemoryError):
        raise
    except caught as error:
        return encode((None, explain(error)))
    return reply if len(reply) <= channel.MAX_VALUE_BYTES else _TOO_LARGE


def perform(target: Any, call: bytes, callback: Callback | None = None) -> bytes:
    """One call, on fresh copies of its arguments."""
    return _observe(target, *unpack_call(call, callback))


_Call = tuple[str, list[msgspec.Raw], dict[str, msgspec.Raw]]


def pack_batch(calls: Sequence[bytes]) -> bytes:
    """Many calls, with each distinct argument stored once."""
    table: dict[bytes, int] = {}
    rows = []
    for call in calls:
        method, args, kwargs = msgspec.msgpack.decode(call, type=_Call)
        values = unpack_call(call)[1]
        shareable = not kwargs and not any(isinstance(value, list | dict) for value in values)
        places = [table.setdefault(bytes(arg), len(table)) for arg in args] if shareable else None
        rows.append((method, places, call))
    return encode(([msgspec.Raw(value) for value in table], rows))


def perform_batch(target: Any, packed: bytes) -> list[bytes]:
    """The same outcomes as `perform` gives call by call, at a third of the cost.

    Copying and comparing arguments costs more than most answers do. So calls share read-only
    arrays, and only a call that fails on those is repeated with copies that it may change.
    """
    arrays: list[Any] = []

    def extension(code: int, data: memoryview) -> Any:
        if code == channel.FORMULA:
            return Formula(str(data, "utf-8"))
        arrays.append(channel.frozen_array(code, data))
        return arrays[-1]

    def state() -> tuple[bytes, list[Any]]:
        return b"".join([array.base for array in arrays]), [array.shape for array in arrays]

    table, rows = Decoder(ext_hook=extension).decode(packed)
    before, lookup = state(), table.__getitem__
    replies = []
    for method, places, call in rows:
        reply = b""
        if places is not None:
            try:
                function = getattr(target, method) if method else target
                reply = encode((function(*map(lookup, places)),))
            except MemoryError:
                raise
            except (Exception, SystemExit):
                pass
        replies.append(
            reply if 0 < len(reply) <= channel.MAX_VALUE_BYTES else perform(target, call)
        )
    if state() != before:  # setting a shape, for one, gets past the read-only flag
        replies = [perform(target, call) for _, _, call in rows]
    if sum(map(len, replies)) > channel.MAX_MESSAGE_BYTES // 2:
        share = channel.MAX_MESSAGE_BYTES // 2 // len(replies)
        replies = [reply if len(reply) <= share else _TOO_LARGE for reply in replies]
    return replies


@contextlib.contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise Stopped("ran out of memory") from None


class LocalRunner:
    """Calls trusted code in this process: known answers, mutants, or a learner's own work."""

    def __init__(self, target: Any) -> None:
        self.target = target

    def batch(self, packed: bytes, count: int) -> list[bytes]:
        with _within_memory():
            return perform_batch(self.target, packed)

    def call(self, call: bytes, callback: Callback) -> bytes:
        with _within_memory():
            return perform(self.target, call, callback)

    def refresh(self) -> None:
        """There is no process to replace."""
