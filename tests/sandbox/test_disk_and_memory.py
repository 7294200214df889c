"""What a student's process can put on the disk, and what it finds in its own memory."""

import os
import re
from contextlib import closing

import pytest
from notebooks import LECTURE

from bughunt.grading.grader import Grader
from bughunt.sandbox.process import Sandbox
from bughunt.sandbox.settings import Settings, can_fork, strongest_method
from bughunt.submission import Cell, Origin, Submission

pytestmark = pytest.mark.skipif(
    not can_fork() or strongest_method() != "landlock", reason="needs Landlock"
)

FILL = """
import os, time, ctypes
def fill(n, hide=False):
    with open(f"file{n}", "w+b") as file:
        file.write(bytes(10 << 20))
        if hide:
            assert ctypes.CDLL(None).mmap(None, 1, 1, 1, file.fileno(), ctypes.c_long(0)) != -1
            os.remove(file.name)
    time.sleep(0.03)
"""
FILLERS = {
    "in one statement": "for n in range(20): fill(n)",
    "in quick statements": "\n".join(f"fill({n})" for n in range(20)),
    "in deleted files": "for n in range(20): fill(n, hide=True)",
    "in empty files": "for n in range(3000): open(str(n), 'w').close(); n < 2999 or time.sleep(1)",
}


@pytest.fixture(scope="module")
def grader():
    with Grader(LECTURE) as grader:
        yield grader


def submission(*sources):
    answers = [card.solution for card in LECTURE.outline.exercises]
    return Submission(Origin("s"), tuple(Cell("code", text) for text in (*answers, *sources)))


@pytest.mark.parametrize("way", FILLERS)
def test_filling_the_disk_is_stopped(grader, unconfined, way):
    assert unconfined(f"{FILL}\n{FILLERS[way]}\nprint('filled')") == "filled\n"
    result = grader.grade(submission(FILL, FILLERS[way]))
    assert "wrote more than the limit" in " ".join(result.notes)
    assert result.score == 10


def found_in_memory(pid, secrets):
    found = set()
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", 0) as memory:
        for start, end in re.findall(r"^(\w+)-(\w+) rw", maps.read(), re.M):
            region = os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))
            found |= {secret for secret in secrets if secret in region}
    return found


def test_a_students_memory_holds_no_suite_reference_or_classmate(grader):
    """Read from outside, which sees more than any code inside could."""
    secrets = {b"test_thresholds", b"surrogates.costs", b"the_first_students_helper"}
    first = submission("def the_first_students_helper(): pass")
    assert grader.grade(first).score == 10
    own = "import os\nraise ValueError(os.getpid(), 'the_second_students_text')"
    with grader.sitting([Cell("code", own)]) as sitting:
        sitting.process()
        pid = re.search(r"ValueError: \((\d+)", " ".join(sitting.errors.values()))[1]
        mine = b"the_second_students_text"
        assert found_in_memory(pid, {*secrets, mine}) == {mine}


def test_a_plain_fork_of_the_grader_would_inherit_them(unconfined):
    code = """
import os, sys
from bughunt.course.course import BUNDLED, Course
from bughunt.course.loading import load_assignment
load_assignment(Course(BUNDLED).assignment("01-lecture"))
if os.fork() == 0:
    print("surrogates.costs" in sys.modules, any(
        "test_thresholds" in vars(module) for module in sys.modules.values()))
"""
    assert unconfined(code) == "True True\n"


def test_scratch_is_emptied_only_after_the_libraries_have_loaded():
    """Hypothesis writes there while it warms up, and emptying the folder under it can fail."""
    with closing(Sandbox(Settings("none", preload=("hypothesis",)))) as sandbox:
        sandbox.start().end()
        assert not list(sandbox.scratch.iterdir())
