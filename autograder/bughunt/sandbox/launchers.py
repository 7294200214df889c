"""Two ways to start a student's process: a quick fork on Linux, and a new interpreter elsewhere."""

import multiprocessing
import os
import socket
import subprocess
import sys
from pathlib import Path

import msgspec

from bughunt.sandbox.settings import ONE_THREAD, SandboxError, Settings
from bughunt.sandbox.student import start_alone

# The libraries keep the grader's order, in which `pip install --user` comes before the system.
_START = """
import pathlib, sys
descriptor, folder, *libraries = sys.argv[1:]
sys.path[:] = [entry for entry in sys.path if entry not in libraries] + libraries
from bughunt.sandbox.zygote import main
main(int(descriptor), pathlib.Path(folder))
"""
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
"""What the interpreter and NumPy may need in order to run at all."""


class Forker:
    def __init__(self, settings: Settings, folder: Path) -> None:
        scratch = str(folder / "scratch")
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= ONE_THREAD | dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], scratch)
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
        paths = [entry for entry in sys.path if entry.endswith("-packages")]
        paths.append(str(Path(__file__).parents[2]))
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._zygote = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(theirs.fileno()), str(folder), *paths],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the grader, which then tidies up
            )
        self._control.send(msgspec.json.encode(settings))
        self._ready = False

    def _reply(self) -> bytes:
        if reply := self._control.recv(4096):
            return reply
        raise SandboxError("the process that starts student code has gone")

    def wait_until_ready(self) -> None:
        if not self._ready and (reply := self._reply()) != b"ready":
            raise SandboxError(reply.decode())
        self._ready = True

    def start(self, connection: socket.socket) -> int:
        socket.send_fds(self._control, [b"start"], [connection.fileno()])
        return int(self._reply())

    def end(self) -> int:
        """Kill the process if it still runs, and return its exit status."""
        self._control.send(b"end")
        return int(self._reply())

    def close(self) -> None:
        self._control.close()
        self._zygote.wait()


class Spawner:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self._arguments = (folder, list(settings.preload))

    def wait_until_ready(self) -> None:
        """Each process prepares itself."""

    def start(self, connection: socket.socket) -> int:
        self._process = multiprocessing.get_context("spawn").Process(
            target=start_alone, args=(connection, *self._arguments), daemon=True
        )
        self._process.start()
        return self._process.pid or 0

    def end(self) -> int:
        self._process.kill()
        self._process.join()
        return self._process.exitcode or 0

    def close(self) -> None:
        """Nothing outlives `end`."""
