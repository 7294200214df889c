"""The near end of the channel: one student's process, asked for plain data and watched."""

import os
import shutil
import signal
import socket
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from bughunt.sandbox import channel
from bughunt.sandbox.calls import Callback, Stopped
from bughunt.sandbox.launchers import Forker, Spawner
from bughunt.sandbox.meter import TICK, Meter
from bughunt.sandbox.settings import SandboxError, Settings, can_fork
from bughunt.sandbox.student import DONE, LENGTH, OUT_OF_MEMORY

_GARBLED = "interfered with the grader's connection"
START_SECONDS = 120


class Sandbox:
    """Starts student processes, one at a time, each with an empty scratch folder."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._folder = Path(tempfile.mkdtemp(prefix="bughunt-"))
        self.scratch, public = self._folder / "scratch", self._folder / "public"
        self.scratch.mkdir()
        public.mkdir()
        if settings.public:
            shutil.copytree(settings.public, public / Path(settings.public).name)
        for path in (public, *public.rglob("*")):
            path.chmod(0o755)
        self.launcher = (Forker if can_fork() else Spawner)(settings, self._folder)

    def start(self) -> "Process":
        self.launcher.wait_until_ready()  # libraries write their caches here as they load
        for entry in list(os.scandir(self.scratch)):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        return Process(self)

    def close(self) -> None:
        self.launcher.close()
        shutil.rmtree(self._folder, ignore_errors=True)


class Process:
    """Any request may raise Stopped. The process is then of no more use, and must be ended."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._buffer = bytearray()
        self._status: int | None = None
        self._socket, theirs = socket.socketpair()
        with theirs:
            pid = sandbox.launcher.start(theirs)
        self.meter = Meter(pid, sandbox.settings, sandbox.scratch)
        self._socket.settimeout(START_SECONDS)
        try:
            self._receive()  # no student code has run yet, so a failure here is ours
        except Stopped:
            raise SandboxError("a confined process could not be started") from None
        self._socket.settimeout(TICK)

    def end(self) -> int:
        if self._status is None:
            self._status = 0
            try:
                self._status = self._sandbox.launcher.end()
            finally:
                self._socket.close()
        return self._status

    def run(self, statements: Sequence[tuple[str, int, int]]) -> Iterator[tuple[str, bool]]:
        """Run each text at its cell and line. Yields its error, and whether it printed a flood."""
        self.meter.reset()
        self._send(("run", statements))
        for _ in statements:
            error, noisy = self._expect(2)
            self.meter.reset()
            yield error[:400].decode(errors="replace"), bool(noisy)

    def defined(self, names: Sequence[str]) -> set[str]:
        self._send(("defined", names))
        found = self._receive()[1]
        return {name for name in names if name.encode() in found}

    def batch(self, name: str, packed: bytes, count: int) -> list[bytes]:
        self._send(("batch", name, packed))
        return self._expect(count)

    def call(self, name: str, call: bytes, callback: Callback) -> bytes:
        self._send(("call", name, call))
        while True:
            number, parts = self._receive()
            if len(parts) != 1:
                raise Stopped(_GARBLED)
            if number == DONE:
                return parts[0]
            began = time.thread_time()
            reply = callback(number, parts[0])
            self.meter.charge(time.thread_time() - began)
            self._send(reply)

    def _expect(self, count: int) -> list[bytes]:
        number, parts = self._receive()
        if number != DONE or len(parts) != count:
            raise Stopped(_GARBLED)
        return parts

    def _send(self, request: Any) -> None:
        message = channel.encode(request)
        rest = memoryview(LENGTH.pack(len(message)) + message)
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
                self.meter.look(waited=False)
            except TimeoutError:
                self.meter.look(waited=True)
            except ConnectionError:
                self._died()

    def _receive(self) -> channel.Message:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        if length > channel.MAX_MESSAGE_BYTES:
            raise Stopped(_GARBLED)
        try:
            return channel.decode_message(self._read(length))
        except channel.ChannelError:
            raise Stopped(_GARBLED) from None

    def _read(self, size: int) -> bytes:
        while len(self._buffer) < size:
            try:
                received = self._socket.recv(1 << 16)
            except TimeoutError:
                self.meter.look(waited=True)
                continue
            except ConnectionError:
                received = b""
            if not received:
                self._died()
            self._buffer += received
            if len(self._buffer) < size:
                self.meter.look(waited=False)
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def _died(self) -> NoReturn:
        settings = self._sandbox.settings
        gone = self.meter.wait_for_exit()
        status = self.end()
        if not gone:
            raise Stopped(_GARBLED)
        if status == OUT_OF_MEMORY:
            raise Stopped(f"needed more than the memory limit of {settings.memory_mb} MB")
        # Confined code can send no signal, so these came from outside: an operator, or low memory.
        if settings.method != "none" and -status in (signal.SIGKILL, signal.SIGTERM):
            raise SandboxError("something else on the machine killed the student's process")
        raise Stopped("crashed Python" if status < 0 else "made Python exit")
