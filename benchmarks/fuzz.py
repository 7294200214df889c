"""Fuzz the readers of untrusted input: python benchmarks/fuzz.py TARGET --seconds N.

Uses atheris (pip install atheris) where it is installed, and Hypothesis otherwise. A finding is
an exception other than the documented refusal, a broken promise, or an input that takes seconds.
"""

import argparse
import contextlib
import importlib.util
import io
import json
import struct
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Check = Callable[[bytes], None]

HANG_SECONDS = 10
STARTER = "def hinge(y, s):\n    return max(0, -y * s)\n"
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": "# Margins \U0001f41b"},
            {"cell_type": "code", "source": [STARTER], "outputs": [float("nan"), "\ud800"]},
        ]
    }
).encode()


@dataclass(frozen=True)
class Target:
    load: Callable[[], Check]
    """Imports the code under test, which atheris must see being imported, and gives the check."""
    seeds: tuple[bytes, ...]


def _notebook() -> Check:
    from bughunt.intake.notebook import Unreadable, read_cells

    def check(data: bytes) -> None:
        for filename in ("hw.ipynb", "hw.py"):
            try:
                cells, _ = read_cells(data, filename)
            except Unreadable as refusal:
                assert b"\n" not in str(refusal).encode()
            else:
                assert not any({0, 13} & set(cell.source.encode()) for cell in cells)

    return check


def _collector() -> Check:
    """Collects the bytes as a class's zip."""
    from bughunt.errors import UserError
    from bughunt.intake.collect import Expected, collect
    from bughunt.submission import Cell

    expected = Expected(
        "hw1", (Cell("code", STARTER),), frozenset({"hinge"}), {"hw2": frozenset({"platt"})}
    )
    folder = tempfile.TemporaryDirectory()

    def check(data: bytes) -> None:
        path = Path(folder.name, "class.zip")
        path.write_bytes(data)
        try:
            intake = collect(path, expected)
        except UserError:
            return
        with intake:
            submissions = list(intake)
        assert len({submission.origin.student for submission in submissions}) == len(intake)
        for submission in submissions:
            assert submission.origin.student.encode()
            assert bool(submission.cells) != bool(submission.problem)
            assert "bughunt failed" not in (submission.problem or ""), submission.problem

    return check


def _zip(files: list[tuple[str, bytes]], method: int = zipfile.ZIP_STORED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def _file_names() -> Check:
    """Each line is a path in a class's zip; what follows a tab is that file's content."""
    collect = _collector()

    def check(data: bytes) -> None:
        files = {}
        for line in data.replace(b"\0", b"").split(b"\n"):
            name, _, content = line.partition(b"\t")
            if name:
                files[name.decode(errors="replace")] = content.replace(b"|", b"\n") or NOTEBOOK
        collect(_zip(list(files.items())))

    return check


def _channel() -> Check:
    """The bytes as a whole message, as an answer's result, and as a callback's arguments."""
    import numpy as np

    from bughunt.grading.proxy import read_outcome
    from bughunt.learner.values import SHOWN_CHARACTERS, alike, numbers, show
    from bughunt.sandbox import channel
    from bughunt.sandbox.calls import answer_callback

    def halve_in_place(w: np.ndarray, scale: float = 0.5) -> np.ndarray:
        w[:] = np.asarray(w, float) * np.asarray(scale, float)
        return w

    functions = [lambda *args, **kwargs: (args, kwargs), halve_in_place]
    channel.SMALL_VALUE_BYTES = 40  # so that short inputs reach the checks for long ones
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")

    def check(data: bytes) -> None:
        with contextlib.suppress(channel.ChannelError):
            channel.decode_message(data)
        outcome = read_outcome(data)
        (outcome.error or "").encode()
        for value in (outcome.value, *outcome.changed.values()):
            assert len(show(value)) <= SHOWN_CHARACTERS + 1
            assert (array := numbers(value)) is None or array.dtype == float
            for expected in (1.0, np.ones(2), {"w": [1.0, "a"]}):
                alike(value, expected, 1e-9, 1e-9, unordered=True)
        for number in range(len(functions) + 1):
            assert len(answer_callback(functions, number, data)) <= channel.MAX_VALUE_BYTES

    return check


_ARRAY = b"\xc7\x15\x00\x01\x02\x00\x00\x00" + struct.pack("<2d", 1, -2.5)
_EMPTY_ARRAY = b"\xc7\x09\x01\x02\x03\x00\x00\x00\x00\x00\x00\x00"

TARGETS = {
    "channel": Target(
        _channel,
        (
            b"\x91" + _ARRAY,
            b"\x93\x92" + _EMPTY_ARRAY + b"\x81\xa1w\x92\x01\xa1a\xc0\x81\x00" + _ARRAY,
            b"\x92\xc0\xadValueError: x",
            b"\x92\x91" + _ARRAY + b"\x81\xa5scale\xcb" + struct.pack(">d", 2),
            b"\x92\xff\x92\xc4\x01a\xc4\x00",
            b"\x91\x93\xd6\xff\x00\x00\x00\x01\x81\x91\x01\xc3\xcf" + b"\xff" * 8,
        ),
    ),
    "file-names": Target(
        _file_names,
        (
            b"doejo_LATE_12_345_hw-1.ipynb\ndoejo_12_300_hw.ipynb\nanon_x1_7_a.py\nkim_9_text.html",
            b"Jo Doe_12_assignsubmission_file_/hw.ipynb\nKim_9_assignsubmission_file_hw.zip",
            b"HW_1_jo_d_attempt_2027-02-01-09-05-30_hw.ipynb\n"
            b"HW_1_jo_d_attempt_2027-02-01-09-05-30.txt\tName: Jo (jo_d)|HW|At: 9:05:30 AM EST",
            b"12-345 - Jo Doe - Feb 1, 2027 905 AM/hw.ipynb\n"
            b"12-345 - Jo Doe - 2 February, 2027 2105 - hw.ipynb\nindex.html",
            b"submitted/jo/hw1/hw.ipynb\nsubmitted/kim/hw2/hw.ipynb\n"
            b"submitted/jo/hw1/timestamp.txt\t2027-02-01 09:05:30.000001 UTC",
            b"class/jo/hw1 (1).IPYNB\nclass/kim.ipynb.txt\nclass/../x.py\n__MACOSX/._jo\n/a.pdf",
        ),
    ),
    "notebook": Target(
        _notebook,
        (
            NOTEBOOK,
            b'\xef\xbb\xbf{"worksheets": [{"cells": [{"input": ["a", "b"]}]}]}',
            b"# coding: utf-8\n\n# In[1]:\n\n\n"
            b"get_ipython().run_cell_magic('time', '', 'def f():\\n  pass')\n\n\n# Text\n",
            b"# ---\n# jupyter:\n# ---\n\n# %% [markdown]\n# Hi\n\n# %%\n@d\ndef f():\n  '''a'''",
            b'"""a\n\nAutomatically generated by Colab.\n\nOriginal file is located at\n\n"""\n\n'
            b"# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# f()\n",
        ),
    ),
    "zip": Target(
        _collector,
        (
            _zip([("jo/hw.ipynb", NOTEBOOK), ("zoë.ipynb", NOTEBOOK)], zipfile.ZIP_DEFLATED),
            _zip([("jo.zip", _zip([("a/hw.ipynb", NOTEBOOK)])), ("kim/", b"")]),
        ),
    ),
}


def with_atheris(target: Target, seconds: int) -> None:
    import atheris

    with atheris.instrument_imports(include=["bughunt"]):
        check = target.load()
    # libFuzzer ends the process itself, so this folder outlives the run, with any finding in it.
    corpus = Path(tempfile.mkdtemp(prefix="bughunt-fuzz-"))
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-timeout={HANG_SECONDS}", "-len_control=0"]
    atheris.Setup([sys.argv[0], *options, f"-artifact_prefix={corpus}/", str(corpus)], check)
    atheris.Fuzz()


def with_hypothesis(target: Target, seconds: int) -> None:
    from hypothesis import given, settings
    from hypothesis import strategies as st

    check = target.load()
    seeds, place = st.sampled_from(target.seeds), st.integers(0, max(map(len, target.seeds)))
    excerpt = st.builds(lambda seed, at, n: seed[at : at + n], seeds, place, st.integers(0, 40))
    edits = st.lists(st.tuples(place, st.integers(0, 8), st.binary(max_size=8) | excerpt))
    runs = 0

    @settings(max_examples=500, database=None, deadline=HANG_SECONDS * 1000)
    @given(seeds, edits)
    def run(data: bytes, edits: list[tuple[int, int, bytes]]) -> None:
        nonlocal runs
        runs += 1
        for at, dropped, added in edits:
            data = data[:at] + added + data[at + dropped :]
        check(data)

    end = time.monotonic() + seconds
    while time.monotonic() < end:
        run()
    print(f"Done {runs} runs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=600)
    args = parser.parse_args()
    fuzz = with_atheris if importlib.util.find_spec("atheris") else with_hypothesis
    fuzz(TARGETS[args.target], args.seconds)


if __name__ == "__main__":
    main()
