"""The process that students are forked from.

It starts as a new interpreter with a clean environment, and never sees a suite, the reference or
a submission: it only passes each child a socket.
"""

import contextlib
import gc
import os
import shutil
import signal
import socket
from pathlib import Path

import msgspec

from bughunt.sandbox import student
from bughunt.sandbox.confine import Confinement
from bughunt.sandbox.settings import Settings


def main(descriptor: int, folder: Path) -> None:
    control = socket.socket(fileno=descriptor)
    try:
        with contextlib.suppress(ConnectionError):
            _serve(control, folder)
    finally:  # also when the grader was killed, which closed its end
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def _serve(control: socket.socket, folder: Path) -> None:
    try:
        settings = msgspec.json.decode(control.recv(1 << 16), type=Settings)
        student.prepare(folder, list(settings.preload))
        confinement = Confinement(settings, folder)
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
        return
    gc.freeze()  # a collection in a child would copy every page that it looks at
    control.send(b"ready")
    while descriptors := socket.recv_fds(control, 16, 1)[1]:
        child = os.fork()
        if child == 0:
            try:
                control.close()
                connection = socket.socket(fileno=descriptors[0])
                confinement.apply(keep=connection.fileno())
                student.serve(connection)
            finally:
                os._exit(1)
        os.close(descriptors[0])
        try:
            control.send(b"%d" % child)
            control.recv(16)  # until the grader is done with it, or gone
        finally:
            os.kill(child, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        control.send(b"%d" % status)
