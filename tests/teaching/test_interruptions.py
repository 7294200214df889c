"""Kills, Ctrl-C, a full disk and a busy machine change no grade and leave nothing behind."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest
from notebooks import LECTURE, copy_course, save, write_class

from bughunt.authoring.synthetic import answered, solved
from bughunt.grading import grader
from bughunt.grading.grader import Grader
from bughunt.grading.law import Law, try_case
from bughunt.grading.proxy import Answer, Line
from bughunt.intake.notebook import read_cells
from bughunt.sandbox.calls import LocalRunner
from bughunt.sandbox.settings import SandboxError
from bughunt.submission import Origin, Submission

SIZE = 200
LOOP = {"upper-bound": "def logistic_bound(m):\n    while True: pass"}


def start(source, out, *options, **popen):
    command = [
        sys.executable,
        "-m",
        "bughunt",
        "grade",
        "01-lecture",
        source,
        "--out",
        out,
        *options,
    ]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **popen
    )


def finish(process):
    errors = process.communicate(timeout=300)[1]
    assert (process.returncode, errors) == (0, "")


def records(out):
    files = [out / "grades.csv", *out.glob("results/*/*"), *out.glob("feedback/*/*/*.html")]
    return {path.relative_to(out): path.read_bytes() for path in files}


def graded(out):
    return len(list(out.glob("results/*/*.json")))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def gone(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda: all(map(ended, processes))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_class(tmp_path_factory.mktemp("class"), SIZE)


@pytest.fixture(scope="module")
def undisturbed(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    finish(start(source, out))
    assert graded(out) == SIZE
    return records(out)


@pytest.mark.parametrize("kills", [5, pytest.param(20, marks=pytest.mark.slow)])
def test_kills_change_nothing(source, undisturbed, tmp_path, kills):
    chance = random.Random(0)
    # Some while starting, most in mid-batch, and some while the records are being written.
    few = kills // 5
    moments = [0] * few + sorted(chance.sample(range(1, SIZE - 10), 3 * few)) + [SIZE] * few
    for moment in moments:
        process = start(source, tmp_path)
        wait_for(lambda moment=moment: graded(tmp_path) >= moment)
        time.sleep(chance.uniform(0, 0.02 if 0 < moment <= SIZE else 0.5))
        children = family(process)
        process.kill()
        process.communicate()
        wait_for(gone(children))
    finish(start(source, tmp_path))
    assert records(tmp_path) == undisturbed


@pytest.mark.slow
def test_busy_cores_and_a_killed_worker_change_nothing(source, undisturbed, tmp_path):
    busy = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())
    ]
    try:
        process = start(source, tmp_path)
        for moment, generation in ((20, "spawn_main"), (80, "zygote")):
            wait_for(lambda moment=moment: graded(tmp_path) >= moment)
            workers = psutil.Process(process.pid).children()
            worker = next(w for w in workers if "spawn_main" in " ".join(w.cmdline()))
            (worker if generation == "spawn_main" else worker.children()[0]).kill()
        finish(process)
    finally:
        for loop in busy:
            loop.kill()
            loop.wait()
    assert records(tmp_path) == undisturbed


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_ends_a_looping_student_and_a_second_grade_is_told(tmp_path, bughunt):
    course = copy_course(tmp_path / "course", "limits: {cpu_seconds: 600}")
    save(solved(LECTURE), tmp_path / "class" / "a.ipynb")
    save(answered(LECTURE, LOOP), tmp_path / "class" / "b.ipynb")
    out = tmp_path / "out"
    process = start(tmp_path / "class", out, "--course", course, start_new_session=True)
    wait_for(lambda: graded(out) == 1)
    status, _, error = bughunt("grade", "01-lecture", tmp_path / "class", "--out", out)
    assert status == 2
    assert "is running" in error
    children = family(process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=120)[1] == "bughunt: interrupted\n"
    assert process.returncode == 130
    wait_for(gone(children))


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_is_reported_and_the_rerun_completes(source, undisturbed, tmp_path):
    disk, kept = tmp_path / "disk", tmp_path / "kept"
    disk.mkdir()
    grade = '"$0" -m bughunt grade 01-lecture "$1" --out "$2/out"'
    script = (
        f'mount -t tmpfs -o size=1500k none "$2" || exit 9; {grade}; echo $?; cp -a "$2/out" "$3"'
    )
    command = ["unshare", "--mount", "sh", "-c", script, sys.executable, source, disk, kept]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        pytest.skip("this machine allows no private mount")
    assert (done.stdout, done.stderr.count("\n")) == ("2\n", 1)
    assert "No space left" in done.stderr
    assert 0 < graded(kept) < SIZE
    finish(start(source, kept))
    assert records(kept) == undisturbed


def test_a_fault_in_the_middle_of_a_test_is_not_the_students():
    class Failing(LocalRunner):
        def call(self, call, callback):
            raise BrokenPipeError

    law = Law("test", "title", lambda line, case: Answer(line)(1), [{}])
    with pytest.raises(SandboxError):
        try_case(law, Line(Failing(abs), abs), {})


def test_a_fault_of_ours_is_not_graded_and_says_so(monkeypatch):
    submission = Submission(Origin("s"), read_cells(LECTURE.notebook.read_bytes(), "a.ipynb")[0])
    with Grader(LECTURE) as grading:
        with monkeypatch.context() as patch:
            patch.setattr(grader, "Plan", None)
            result = grading.grade(submission)
        assert (result.status, result.score, result.our_fault) == ("not_graded", None, True)
        assert "not the student" in result.notes[0]
        assert grading.grade(submission).status == "graded"
