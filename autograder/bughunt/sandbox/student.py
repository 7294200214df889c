"""The far end of the channel: the process in which a student's notebook runs."""

import __future__

import builtins
import contextlib
import io
import os
import socket
import struct
import sys
import warnings
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import msgspec
import numpy as np

from bughunt.learner.seeding import seed_hypothesis
from bughunt.sandbox import calls
from bughunt.sandbox.channel import encode
from bughunt.sandbox.written_modules import write_file

LENGTH = struct.Struct("<I")
DONE = -1
OUT_OF_MEMORY = 117
"""The exit status after a MemoryError. What filled the memory may still be held, so we leave."""
NOISY = 1_000_000


class _Discard(io.TextIOBase):
    """Standard output. It takes any text, and cannot be closed."""

    written = 0
    encoding = "utf-8"

    def write(self, text: str) -> int:
        self.written += len(text)
        return len(text)

    def close(self) -> None:
        pass

    def fileno(self) -> int:
        return 1


def _nothing(*_args: Any, **_kwargs: Any) -> None:
    """Stands in for what only makes sense in front of a person."""


def _cell_magic(name: str, line: str, body: str) -> None:
    if name == "writefile":
        write_file(line.split()[-1], body, append="-a" in line.split())


def prepare(folder: Path, preload: list[str]) -> None:
    """All that does not depend on the student, so that it can be done once before forking."""
    os.chdir(folder / "scratch")
    sys.path[:0] = [str(folder / "public"), ""]
    sys.dont_write_bytecode = True
    null = os.open(os.devnull, os.O_RDWR)
    for name in preload:
        with contextlib.suppress(ImportError):
            import_module(name)
    if "hypothesis" in sys.modules:
        _warm_hypothesis()
    shell = SimpleNamespace(system=_nothing, run_line_magic=_nothing, run_cell_magic=_cell_magic)
    vars(builtins).update(get_ipython=lambda: shell, exit=sys.exit, quit=sys.exit)
    for name in ("check", "hint", "progress", "check_saved", "solution", "display", "breakpoint"):
        setattr(builtins, name, _nothing)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def _warm_hypothesis() -> None:
    """Its first test imports and scans a good deal."""
    from hypothesis import given, settings, strategies

    seed_hypothesis()
    settings(max_examples=3)(given(strategies.lists(strategies.floats()))(lambda x: None))()


class _Notebook:
    def __init__(self, connection: socket.socket) -> None:
        self.connection, self.reader = connection, connection.makefile("rb")
        self.output = _Discard()
        self.module = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(self.module)
        self.names["np"] = np

    def receive(self) -> Any:
        (length,) = LENGTH.unpack(self.reader.read(LENGTH.size))
        return msgspec.msgpack.decode(self.reader.read(length))

    def send(self, *parts: bytes, number: int = DONE) -> None:
        message = encode((number, parts))
        self.connection.sendall(LENGTH.pack(len(message)) + message)

    def tidy(self) -> None:
        """Undo settings that earlier code may have changed."""
        sys.stdout = sys.stderr = self.output
        sys.stdin = io.StringIO()
        np.seterr(all="ignore")
        warnings.simplefilter("ignore")

    def run(self, statements: list[tuple[str, int, int]]) -> None:
        calls.reseed()
        for text, cell, line in statements:
            self.tidy()
            self.output.written, error = 0, ""
            try:
                # Annotations stay unevaluated, so a name missing from one costs nothing.
                flags = __future__.annotations.compiler_flag
                source = "\n" * (line - 1) + text
                exec(compile(source, calls.CELL_FILE.format(cell), "exec", flags, True), self.names)
            except MemoryError:
                raise
            except BaseException as raised:
                error = calls.describe(raised)
            self.send(error.encode(), b"noisy" * (self.output.written > NOISY))

    def defined(self, names: list[str]) -> None:
        self.send(*(name.encode() for name in names if name in self.names))

    def batch(self, name: str, packed: bytes) -> None:
        self.tidy()
        calls.reseed()
        self.send(*calls.perform_batch(self.names.get(name), packed))

    def call(self, name: str, call: bytes) -> None:
        def callback(number: int, arguments: bytes) -> bytes:
            self.send(arguments, number=number)
            return bytes(self.receive())

        self.tidy()
        self.send(calls.perform(self.names.get(name), call, callback))


def serve(connection: socket.socket) -> NoReturn:
    """Say that we are ready, then answer requests until the other end goes away."""
    leave, status = os._exit, 0
    try:
        notebook = _Notebook(connection)
        notebook.send()
        while True:
            request, *arguments = notebook.receive()
            getattr(notebook, request)(*arguments)
    except MemoryError:
        status = OUT_OF_MEMORY
    finally:
        leave(status)


def start_alone(connection: socket.socket, folder: Path, preload: list[str]) -> NoReturn:
    """The entry point where there is no fork."""
    os.environ["MPLBACKEND"] = "agg"
    prepare(folder, preload)
    serve(connection)
