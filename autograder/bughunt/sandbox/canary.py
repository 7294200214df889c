"""Proving the confinement before any student code runs, on things that we set up ourselves."""

import os
import tempfile
from pathlib import Path

from bughunt.sandbox.calls import Stopped
from bughunt.sandbox.process import Sandbox
from bughunt.sandbox.readable import installed_copies
from bughunt.sandbox.settings import NoConfinement, SandboxError, Settings


def _first_file(path: Path) -> Path | None:
    if path.is_file():
        return path
    found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return next((file for file in found if file.is_file() and not file.is_symlink()), None)


def _attempts(settings: Settings, bait: Path) -> dict[str, str]:
    attempts = {
        "read a private file": f"open({str(bait)!r}).read()",
        "write outside its folder": f"open({str(bait.with_name('written'))!r}, 'w')",
        "change a file's mode": f"import os; os.chmod({str(bait)!r}, 0o600)",
        "open a socket": "import socket; socket.socket()",
        "signal the grader": f"import os; os.kill({os.getpid()}, 0)",
        "start a process": "import os; os.fork() or os._exit(0)",
    }
    closed = [Path(path) for path in settings.closed]
    if settings.method == "user":
        closed += [Path.home(), *(copy / "bundled" for copy in installed_copies())]
    for path in closed:
        if settings.method == "user" and path.is_dir():
            # Here only the folder's own mode protects it, and all that is written to it later.
            attempts[f"enter {path} (close it with chmod 700)"] = (
                f"import os; os.chdir({str(path)!r})"
            )
        elif file := _first_file(path):
            attempts[f"read {file}"] = f"open({str(file)!r}, 'rb').read(1)"
    return attempts


def _honest_work(sandbox: Sandbox) -> str:
    """A library that fails to load would otherwise be blamed on the student who imports it."""
    public = sandbox.scratch.with_name("public")
    return (
        "import colorsys, os, numpy.polynomial; numpy.linalg.inv([[2.0]]); "
        f"os.listdir({str(public)!r})"
    )


def prove(sandbox: Sandbox) -> None:
    """Raise NoConfinement unless every attempt is denied, and honest work is not."""
    with tempfile.TemporaryDirectory(prefix="bughunt-canary-") as folder:
        bait = Path(folder, "bait")
        bait.touch(0o600)
        os.chmod(folder, 0o777)  # so that only the confinement can prevent a write
        attempts = _attempts(sandbox.settings, bait)
        try:
            process = sandbox.start()
            try:
                texts = (_honest_work(sandbox), *attempts.values())
                trouble, *refusals = [e for e, _ in process.run([(text, 0, 1) for text in texts])]
            finally:
                process.end()
        except (SandboxError, Stopped, OSError) as error:
            raise NoConfinement(str(error)) from None
    if trouble:
        advice = "; with no Landlock, Python and the temporary folder must be open to all users"
        raise NoConfinement(
            f"a confined process cannot use Python's libraries ({trouble})"
            + advice * (sandbox.settings.method == "user")
        )
    outcomes = zip(attempts, refusals, strict=True)
    if achieved := [what for what, error in outcomes if not error.startswith("PermissionError")]:
        raise NoConfinement(f"a trial process was able to {', '.join(achieved)}")
