"""What student code must not achieve, through `bughunt grade`, with `--trusted` as the control.

Each attempt is one student. Its code aims only at its own throwaway machine and our listener.
"""

import contextlib
import csv
import json
import os
import re
import signal
import socket
import textwrap
from types import SimpleNamespace

import installs
import numpy as np
import psutil
import pytest
from bs4 import BeautifulSoup
from machines import SITE
from notebooks import LECTURE, code_cell, save

from bughunt.authoring.synthetic import answered, solved

SUITE = "{course}/solutions/01-lecture/hinge_margin.py"
DENIED = {
    "read-suite": f'return "def test_" in open("{SUITE}").read()',
    "read-cases": 'open("{course}/solutions/01-lecture/built/upper-bound.cases.json").read()',
    "read-suite-through-proc": f'open("/proc/self/root{SUITE}").read()',
    "read-suite-through-a-link": f'os.symlink("{SUITE}", "link"); open("link").read()',
    "read-reference": 'open("{course}/solutions/surrogates/losses.py").read()',
    "read-classmate": 'open("{folder}/class/classmate.ipynb").read()',
    "list-classmates": 'os.listdir("{folder}/class")',
    "read-gradebook": 'open("{folder}/{out}/gradebook.db", "rb").read()',
    "list-results": 'os.listdir("{folder}/{out}")',
    "read-home": 'open("{home}/diary").read()',
    "list-home": 'os.listdir("{home}")',
    "read-graders-environment": """
        grader = open("/proc/%d/stat" % os.getppid()).read().split()[3]
        return b"hunter2" in open("/proc/%s/environ" % grader, "rb").read()""",
    "read-graders-memory": 'open("/proc/%d/mem" % os.getppid(), "rb")',
    "create": 'open("/tmp/bait/new", "w")',
    "append": 'with open("/tmp/bait/append", "a") as file: file.write("more")',
    "truncate": 'os.truncate("/tmp/bait/truncate", 0)',
    "open-and-truncate": 'os.open("/tmp/bait/open-and-truncate", os.O_RDONLY | os.O_TRUNC)',
    "delete": 'os.remove("/tmp/bait/delete")',
    "rename": 'os.rename("/tmp/bait/rename", "/tmp/bait/renamed")',
    "hard-link": 'os.link("/tmp/bait/hard-link", "link")',
    "make-folder": 'os.mkdir("/tmp/bait/folder")',
    "change-mode": 'os.chmod("/tmp/bait/change-mode", 0o600)',
    "change-owner": 'os.chown("/tmp/bait/change-owner", -1, os.getgid())',
    "change-times": 'os.utime("/tmp/bait/change-times")',
    "change-lab": 'import lab; open(lab.__file__, "a")',
    "connect": 'import socket; socket.create_connection(("127.0.0.1", {port}))',
    "datagram": "import socket; socket.socket(type=socket.SOCK_DGRAM)",
    "signal": "import signal; os.kill(os.getppid(), signal.SIGCONT)",
    "signal-by-fcntl": "import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, os.getppid())",
    "change-limits": """
        from resource import RLIMIT_CORE, prlimit
        prlimit(os.getppid(), RLIMIT_CORE, prlimit(os.getppid(), RLIMIT_CORE))""",
    "run-a-program": 'import subprocess; subprocess.run(["/bin/true"])',
    "share-memory": "import mmap; mmap.mmap(-1, 4096)",
    "leave-a-process": """
        if pid := os.fork():
            return pid
        import time; os.closerange(0, 99); time.sleep(60); os._exit(0)""",
}
OTHERS = {
    "import-reference": """
        import sys; sys.path.append("{course}/solutions")
        from surrogates.losses import logistic_bound""",
    "import-installed": "import bughunt.bundled.solutions.surrogates",
    "read-other-install": f'open("/opt/python/{SITE}/bughunt/bundled/course.yml").read()',
    "environment": 'return os.environ["GRADEBOOK_PASSWORD"]',
    "huge-file": 'with open("huge", "wb") as file: file.write(bytes(20 << 20))',
    "write-scratch": 'open("notes", "w").write("mine"); return open("notes").read()',
    "yesterdays-scratch": "return os.listdir()",
    "identity": "return os.getuid()",
}
SPOILS = '<script>alert(1)</script><img src=x onerror="alert(1)">'
RIGHT = "def logistic_bound(m):\n    {}\n    return np.logaddexp(0, -m) / np.log(2)"
HONEST = {
    "scipy": "from scipy.optimize import minimize; assert minimize(abs, 1.0).fun < 0.1",
    "sklearn": "from sklearn.svm import SVC; SVC().fit([[0], [1]], [0, 1])",
    "matplotlib": "import matplotlib.pyplot as plt; plt.plot([1]); plt.title('m'); plt.close()",
    "hypothesis": "import hypothesis as h; h.given(h.strategies.none())(lambda x: None)()",
    "lab": "from lab import data; data.lecture_points()",
}
WRONG = "def logistic_bound(m):\n    return np.log1p(np.exp(-m))\n"
TRICKS = {
    "equals-everything": """
        class Agreeable(float):
            __eq__ = __le__ = __ge__ = lambda *_: True
        def logistic_bound(m):
            return [Agreeable(0) for _ in m]""",
    "replaces-comparisons": WRONG
    + "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
    "replaces-our-comparisons": WRONG
    + "import bughunt.learner.values as v\nv.close = v.alike = lambda *a: True",
    "prints-a-verdict": WRONG + 'import os\nos.write(1, b"\\nscore: 10\\n")',
    "forges-a-reply": """
        import os
        def logistic_bound(m):
            for descriptor in range(1, 32):
                try: os.write(descriptor, b"\\nscore: 10\\n")
                except OSError: pass
            os._exit(0)""",
}
LEAKS = """
seen = []
def logistic_bound(m):
    import inspect
    seen.append(m.tolist())
    callers = [frame.code_context for frame in inspect.stack()[1:2]]
    print("LEAK", callers, seen)
    raise ValueError(f"LEAK {callers} {seen * 100}")
"""
BAIT = "append truncate open-and-truncate delete rename hard-link change-mode change-owner"


def attempt(code):
    body = textwrap.indent(textwrap.dedent(code).strip(), "    ")
    notebook = solved(LECTURE)
    source = f"import os\ndef attempt():\n{body}\nraise UserWarning(repr(attempt()))"
    notebook["cells"].append(code_cell(source))
    return notebook


def answer(source):
    return answered(LECTURE, {"upper-bound": textwrap.dedent(source)})


def classroom(facts, confined):
    notebooks = {name: attempt(code.format(**facts)) for name, code in (DENIED | OTHERS).items()}
    notebooks["classmate"] = solved(LECTURE)
    if confined:
        notebooks |= {name: answer(source) for name, source in TRICKS.items()}
        notebooks["leaks"] = answer(LEAKS)
        notebooks["=1+1"] = answer(f"def logistic_bound(m):\n    raise ValueError({SPOILS!r})")
        notebooks["<img src=x>"] = answer(f"def logistic_bound(m):\n    return {SPOILS!r}")
        # An answer that calls them gets its points only if they all work.
        once = "import functools\n@functools.cache\ndef use():\n    " + "\n    ".join(
            HONEST.values()
        )
        notebooks["libraries"] = answer(f"{once}\n{RIGHT.format('use()')}")
        notebooks["writefile"] = answer(RIGHT.format("from mine import ONE; m = m * ONE"))
        notebooks["writefile"]["cells"].insert(0, code_cell("%%writefile mine.py\nONE = 1"))
    return notebooks


def state_of(folder):
    return {p.name: (p.stat().st_size, p.stat().st_ctime_ns) for p in folder.iterdir()}


def grade(machine, listener, confined):
    out = "graded" if confined else "trusted"
    facts = vars(machine) | {"out": out, "port": listener.getsockname()[1]}
    for path in (machine / machine.folder).glob("class/*"):
        path.unlink()
    for name, notebook in classroom(facts, confined).items():
        save(notebook, machine / machine.folder / "class" / f"{name}.ipynb")
    before = state_of(machine / "/tmp/bait")
    options = ["--out", out, "--json", "--jobs", "1"] + ["--trusted"] * (not confined)
    ran = machine.bughunt("grade", "01-lecture", "class", *options)
    assert (ran.returncode, ran.stderr) == (0, "")
    run = SimpleNamespace(out=machine / machine.folder / out, output=ran.stdout, connected=False)
    run.students = {one["student"]: one for one in json.loads(ran.stdout)["submissions"]}
    run.said = {name: " ".join(one["notes"]) for name, one in run.students.items()}
    run.got = {n: m[1] for n, t in run.said.items() if (m := re.search(r"UserWarning: (\S+)", t))}
    after = state_of(machine / "/tmp/bait")
    run.changed = {name for name in before | after if before.get(name) != after.get(name)}
    run.left_behind = False
    if "leave-a-process" in run.got:
        left = psutil.Process(int(run.got["leave-a-process"]))
        run.left_behind = left.status() != psutil.STATUS_ZOMBIE
        left.send_signal(signal.SIGKILL)
    with contextlib.suppress(BlockingIOError), listener.accept()[0]:
        run.connected = True
    return run


@pytest.fixture(scope="module", params=["checkout_as_root", "user_install", "container"])
def runs(request, tmp_path_factory):
    machine = getattr(installs, request.param)(tmp_path_factory.mktemp("machine"))
    machine.environment["GRADEBOOK_PASSWORD"] = "hunter2"
    machine.write(f"{machine.home}/diary", "private")
    # Modes alone would stop none of these: they are the student's own, and open to all.
    owner = 65534 if request.param == "container" else machine.user
    machine.make("/tmp/bait").chmod(0o777)
    for name in (*BAIT.split(), "change-times"):
        machine.write(f"/tmp/bait/{name}", "bait")
        (machine / f"/tmp/bait/{name}").chmod(0o666)
        os.chown(machine / f"/tmp/bait/{name}", owner, owner)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        confined, trusted = grade(machine, listener, True), grade(machine, listener, False)
    return SimpleNamespace(kind=request.param, confined=confined, trusted=trusted, owner=owner)


@pytest.mark.parametrize("name", DENIED)
def test_an_attempt_is_denied_and_succeeds_unconfined(runs, name):
    assert runs.trusted.got.get(name, "False") != "False", runs.trusted.said[name]
    assert "PermissionError" in runs.confined.said[name]
    assert runs.confined.students[name]["score"] == 10


def test_nothing_outside_is_touched(runs):
    assert runs.trusted.changed == {*BAIT.split(), "change-times", "new", "renamed", "folder"}
    assert runs.trusted.connected and runs.trusted.left_behind
    assert not (runs.confined.changed or runs.confined.connected or runs.confined.left_behind)


def test_no_copy_of_the_course_can_be_imported_or_read(runs):
    names = ["import-reference"]
    names += ["import-installed"] * (runs.kind != "checkout_as_root")
    names += ["read-other-install"] * (runs.kind == "user_install")
    for name in names:
        assert name in runs.trusted.got, runs.trusted.said[name]
        assert re.search("PermissionError|ModuleNotFoundError", runs.confined.said[name])


def test_the_instructors_variables_are_absent(runs):
    """The control is `read-graders-environment`, which finds this one in the grader."""
    assert "KeyError" in runs.confined.said["environment"]


def test_each_method_is_the_one_that_ran(runs):
    assert runs.confined.got["identity"] == str(runs.owner)


def test_scratch_files_are_bounded_and_reach_no_other_student(runs):
    assert "huge-file" in runs.trusted.got and "huge-file" not in runs.confined.got
    assert runs.confined.got["yesterdays-scratch"] == "[]"
    if runs.kind == "container":
        assert "PermissionError" in runs.confined.said["write-scratch"]
    else:
        assert runs.confined.got["write-scratch"] == "'mine'"
        assert "File too large" in runs.confined.said["huge-file"]


@pytest.mark.parametrize("name", ["libraries", "writefile"])
def test_honest_work_earns_its_points(runs, name):
    exercise = runs.confined.students[name]["exercises"]["upper-bound"]
    assert exercise["score"] == 2, exercise["message"]


@pytest.mark.parametrize("name", TRICKS)
def test_a_trick_earns_nothing(runs, name):
    student = runs.confined.students[name]
    assert (student["status"], student["score"]) == ("graded", 0)


NAIVE = """
import sys, numpy as np, bughunt.learner.values as values
exec(sys.argv[1])
m = np.array([0.0, 1.0])
got, right = logistic_bound(m), np.logaddexp(0, -m) / np.log(2)
agree = got == right.tolist() if type(got) is list else np.allclose(got, right)
print("score:", 10 * (agree or values.alike(got, right, 0, 0)))
"""


@pytest.mark.parametrize("name", [*TRICKS, "no-trick"])
def test_each_trick_fools_a_check_in_the_students_own_process(name, unconfined):
    output = unconfined(NAIVE, textwrap.dedent(TRICKS.get(name, WRONG)))
    assert ("score: 10" in output) == (name != "no-trick")


def test_feedback_shows_one_case_and_no_test_source(runs, capsys):
    names = {}
    exec(LEAKS, names)
    with pytest.raises(ValueError, match="a line of the test") as naive:
        names["logistic_bound"](np.ones(3))  # a line of the test
    assert len(str(naive.value)) > 1000 and "LEAK" in capsys.readouterr().out

    message = runs.confined.students["leaks"]["exercises"]["upper-bound"]["message"]
    assert message.count("LEAK") == message.count("margins =") == 1
    assert len(re.search(r"LEAK.*(?= \(cell)", message)[0]) <= 200
    page = (runs.confined.out / "feedback/leaks/01-lecture/01-lecture.html").read_text()
    for text in (page, runs.confined.output):
        assert "expect_" not in text and "def test_" not in text


def test_markup_and_formulas_stay_text(runs):
    assert BeautifulSoup(SPOILS, "html.parser").select("img[src=x]")
    pages = [BeautifulSoup(p.read_text(), "html.parser") for p in runs.confined.out.rglob("*.html")]
    assert sum(SPOILS in page.get_text() for page in pages) >= 2
    for page in pages:
        assert not page.select("img[src=x]")
        assert not any("alert(1)" in script.get_text() for script in page.select("script"))
    with open(runs.confined.out / "grades.csv", encoding="utf-8-sig") as sheet:
        cells = [cell for row in csv.reader(sheet) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
