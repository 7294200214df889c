"""Notebooks as students leave them: damage costs only the answers that depend on it."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebooks import LECTURE, code_cell, text_cell

from bughunt.authoring.synthetic import answered, solved
from bughunt.submission import WRITTEN_PLACEHOLDER

SOLUTIONS = {card.id: card.solution for card in LECTURE.outline.exercises}
BOUND = "def logistic_bound(m):\n    return np.logaddexp(0, -m) / np.log(2)"
QUESTION = "what-accuracy-hides"


def with_bound(source, before=(), after=()):
    notebook = answered(LECTURE, SOLUTIONS | {"upper-bound": source})
    cells = notebook["cells"]
    notebook["cells"] = [*cells[:3], *map(code_cell, before), *cells[3:], *map(code_cell, after)]
    return notebook


def bound(result):
    """The verdict on the last exercise, once the others are seen to be unharmed."""
    others = [e.score for name, e in result.exercises.items() if name != "upper-bound"]
    assert others == [2, 2, 2, 2]
    return result.exercises["upper-bound"].verdict


def test_solved_is_full_marks_without_notes(grade):
    result = grade(solved(LECTURE))
    assert (result.score, result.notes, result.untouched) == (10, (), False)


def test_untouched_is_zero_and_flagged(grade):
    result = grade(answered(LECTURE, {}))
    assert (result.status, result.score, result.untouched) == ("graded", 0, True)
    assert {e.verdict.status for e in result.exercises.values()} == {"not_attempted"}


def test_the_last_definition_counts(grade):
    wrong = "def logistic_bound(m):\n    return m"
    assert grade(with_bound(wrong, after=[BOUND])).score == 10
    result = grade(with_bound(BOUND, after=[wrong]))
    assert bound(result).status == "failed"
    assert result.exercises["upper-bound"].code == wrong
    assert "defined 2 times" in result.notes[0]


def test_the_answers_alone_are_enough(grade):
    assert "import expit" not in SOLUTIONS["logistic-labels"]
    assert grade({"cells": [code_cell(s) for s in SOLUTIONS.values()], "nbformat": 4}).score == 10


@pytest.mark.parametrize("source", ["", BOUND.replace("logistic_bound", "my_bound")])
def test_a_missing_answer_is_named(grade, source):
    verdict = bound(grade(with_bound(source)))
    assert verdict.status == "not_attempted"
    assert "logistic_bound" in verdict.message


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def logistic_bound(m)\n    return m", 1),
        ("\n\ndef logistic_bound(m):\n    x = (1 +\n    return m", 4),
        ("def logistic_bound(m):\n    x = 1\n      return m", 3),
        ("def logistic_bound(m):\n    x = m\nreturn x", 3),
        ("%%time\ndef logistic_bound(m):\n    return m +", 3),
        ("def helper(m):\n    return m +\n\ndef logistic_bound(m):\n    return helper(m)", 2),
    ],
)
def test_a_syntax_error_is_reported_with_its_line(grade, source, line):
    verdict = bound(grade(with_bound(source)))
    assert (verdict.status, verdict.credit) == ("failed", 0)
    assert "SyntaxError" in verdict.message
    assert f"line {line})" in verdict.message
    assert "NameError" not in verdict.message


def test_a_syntax_error_spares_the_other_answers_in_its_cell(grade):
    cell = "\n\n".join(["def logistic_bound(m:\n    pass", *list(SOLUTIONS.values())[:4]])
    assert bound(grade({"cells": [code_cell(cell)], "nbformat": 4})).diagnosis == "syntax-error"


@pytest.mark.parametrize(
    ("source", "later"),
    [
        ("def logistic_bound(m):\n    return soft(-m) / LN2", "LN2 = log(2)"),
        ("def logistic_bound(m, c=LN2):\n    return soft(-m) / c", "LN2 = log(2)"),
        ("logistic_bound = scaled(soft)", "scaled = lambda f: lambda m: f(-m) / log(2)"),
    ],
)
def test_helpers_and_imports_may_come_later(grade, source, later):
    after = [later, "def soft(z):\n    return np.logaddexp(0, z)", "from math import log"]
    result = grade(with_bound(source, after=after))
    assert (result.score, result.notes) == (10, ())


def test_a_helper_may_share_a_name_with_the_lesson(grade):
    source = "hinge = lambda m: np.logaddexp(0, -m)\n"
    source += "logistic_bound = lambda m: hinge(m) / np.log(2)"
    assert grade(with_bound(source)).score == 10


def test_a_helper_may_be_written_to_a_file(grade):
    source = "from mine import LN2\ndef logistic_bound(m):\n    return np.logaddexp(0, -m) / LN2"
    written = "%%writefile mine.py\nimport math\nLN2 = math.log(2)"
    assert grade(with_bound(source, before=[written])).score == 10


@pytest.mark.parametrize(
    ("scratch", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("while True: pass", "time limit"),
        ("import time\ntime.sleep(1e6)", "time limit"),
        ("sum(range(10**12))", "time limit"),
        ("input('name?')", "EOFError"),
        ("exit()", "SystemExit"),
        ("import os\nos._exit(0)", "made Python exit"),
        ("import ctypes\nctypes.string_at(0)", "crashed Python"),
        ("hoard = []\nwhile True: hoard.append(bytearray(10**7))", "memory limit"),
        ("print('x' * 50_000_000)", "printed"),
        ("import os\nos.closerange(3, 32)", "made Python exit"),
        ("def f(): f()\nf()", "RecursionError"),
        ("this is not Python at all", "SyntaxError"),
        ("x = " + "(" * 5000, "SyntaxError"),
        ("x = '" + "y" * 1_100_000 + "'", "1,000,000 characters"),
    ],
    ids=lambda value: value[:25],
)
def test_a_scratch_cell_is_named_and_set_aside(grade, scratch, cause):
    result = grade(with_bound(BOUND, before=[scratch]))
    assert result.score == 10
    (note,) = result.notes
    assert "cell 4" in note
    assert cause in note


def test_a_line_that_hangs_below_an_answer_spares_it(grade):
    assert grade(with_bound(BOUND + "\n\nwhile True: pass")).score == 10


def test_endless_bad_scratch_is_given_up_on(grade):
    result = grade(with_bound(BOUND, before=["import os\nos._exit(1)"] * 50))
    assert result.score == 10
    assert len(result.notes) == 4


@pytest.mark.parametrize("brief", ["time.sleep(0.03)", "sum(range(10**6))"])
def test_many_brief_statements_add_up(grade, brief):
    result = grade(with_bound(BOUND, before=["import time\n" + f"{brief}\n" * 3000, "1 / 0"]))
    assert result.score == 10
    assert not any("ZeroDivisionError" in note for note in result.notes)  # it was never reached


def test_scratch_that_holds_the_memory_is_not_blamed_on_the_answer(grade):
    source = (
        "def logistic_bound(m):\n    np.empty(10**7)\n    return np.logaddexp(0, -m) / np.log(2)"
    )
    assert grade(with_bound(source, before=["kept = np.empty(2 * 10**7)"])).score == 10


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("while True: pass", "time limit of 0.6 s"),
        ("import time; time.sleep(0.3)", "time limit of 0.6 s"),
        ("return np.ones(10**9)", "memory limit of 200 MB"),
        ("import os; os._exit(0)", "made Python exit"),
        ("import ctypes; ctypes.string_at(0)", "crashed Python"),
    ],
)
def test_an_answer_that_hangs_or_crashes_fails_alone(grade, body, limit):
    hinge = f"class HingeLoss:\n    def get_cost(*_):\n        {body}\n    get_gradient = get_cost"
    result = grade(answered(LECTURE, SOLUTIONS | {"hinge-margin": hinge}))
    assert [e.score for e in result.exercises.values()] == [2, 0, 2, 2, 2]
    assert limit in result.exercises["hinge-margin"].verdict.message


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline\n" + BOUND,
        "%%time\n" + BOUND,
        "%%capture out\n" + BOUND,
        "%time logistic_bound = lambda m: np.logaddexp(0, -m) / np.log(2)",
        "np.exp?\n" + BOUND,
        "import matplotlib.pyplot as plt\n" + BOUND + "\nplt.plot([1])\nplt.show()",
        "from google.colab import drive\nimport math\n" + BOUND.replace("np.log(2)", "math.log(2)"),
        "from numpy import *\n" + BOUND.replace("np.", ""),
        "  " + BOUND.replace("\n", "\n  "),
        BOUND.replace("(m):", "(m: np.Missing) -> Nothing:"),
        BOUND.replace("    return", "    print('\\0\\ud800', m)\n    return"),
        BOUND.replace(
            "    return", "    import warnings; warnings.warn('x'); np.log(0)\n    return"
        ),
        BOUND + "\ncheck('upper-bound')\nhint('upper-bound')",
    ],
)
def test_notebook_habits_cost_nothing(grade, source):
    assert grade(with_bound(source)).score == 10


def test_one_crash_does_not_take_scratch_away_from_other_answers(grade):
    crash = "class HingeLoss:\n    get_cost = get_gradient = lambda *_: __import__('os')._exit(0)"
    source = "BASE = []\nBASE.append(2)\n" + BOUND.replace("(2)", "(BASE[0])")
    result = grade(answered(LECTURE, SOLUTIONS | {"hinge-margin": crash, "upper-bound": source}))
    assert (result.score, result.notes) == (8, ())


def test_shell_lines_are_skipped_with_a_note(grade):
    result = grade(with_bound("!pip install x\n" + BOUND))
    assert result.score == 10
    assert "!pip install x" in result.notes[0]


def test_global_settings_reach_no_case_and_no_classmate(grade):
    meddling = (
        "check = 3\nnp.random.seed(1)\nnp.seterr(all='raise')\nnp.leak = 1\n"
        "import warnings, sys\nwarnings.simplefilter('error')\nsys.stdout.close()\nsys.stdout = 1"
    )
    noisy = BOUND.replace("    return", "    print(np.log(0))\n    return")
    assert grade(with_bound(noisy, after=[meddling])).score == 10
    assert "AttributeError" in grade(with_bound(BOUND, after=["np.leak"])).notes[0]


def test_chance_repeats_on_a_regrade(grade):
    dice = "np.random.rand() + np.random.default_rng().random() + random.random() + hash('a') % 7"
    notebook = with_bound(f"import random\ndef logistic_bound(m):\n    return m + {dice}")
    assert grade(notebook) == grade(notebook)


def test_a_written_answer_is_found_wherever_it_was_typed(grade):
    notebook = solved(LECTURE)
    assert grade(notebook).written == {QUESTION: ""}
    place = [cell["source"] for cell in notebook["cells"]].index(WRITTEN_PLACEHOLDER)
    for cell in (text_cell("Signs only."), code_cell("# Signs only.")):
        cells = [*notebook["cells"][: place + 1], cell, *notebook["cells"][place + 1 :]]
        assert "Signs only." in grade(notebook | {"cells": cells}).written[QUESTION]
    assert grade(answered(LECTURE, {QUESTION: "In place."})).written == {QUESTION: "In place."}


SCRATCH = ["1 / 0", "nothing", "def (", "!ls", "exit()", "import os; os._exit(3)", "X = y = None"]
DAMAGE = st.tuples(
    st.sampled_from(["duplicate", "move", "retype", "strip", "delete", "scratch", "reverse"]),
    st.one_of(st.integers(0, 99), st.sampled_from(list(SOLUTIONS.values()))),
    st.integers(0, 99),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(DAMAGE, min_size=1, max_size=15))
def test_random_damage_never_changes_the_score(grade, damage):
    notebook = solved(LECTURE)
    cells = notebook["cells"]
    for action, which, where in damage:
        sources = [cell["source"] for cell in cells]
        index = sources.index(which) if isinstance(which, str) else which % len(cells)
        cell = cells[index]
        if action == "duplicate":
            cells.insert(where, copy.deepcopy(cell))
        elif action == "move":
            cells.insert(where, cells.pop(index))
        elif action == "retype":
            cell["cell_type"] = ("code", "markdown", "raw")[where % 3]
        elif action == "strip":
            cells[index] = {"cell_type": cell["cell_type"], "source": cell["source"]}
        elif action == "delete" and cell["source"] not in SOLUTIONS.values():
            del cells[index]
        elif action == "scratch":
            cells.insert(where, code_cell(SCRATCH[index % len(SCRATCH)]))
        elif action == "reverse":
            cells.reverse()
    assert grade(notebook).score == 10


def test_points_that_changed_after_the_release_are_no_work_of_the_students(grade):
    notebook = answered(LECTURE, {})
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("2 points*", "1.5 points*")
        cell["source"] = cell["source"].replace("Written question*", "Written question · 1 point*")
    result = grade(notebook)
    assert (result.untouched, result.written) == (True, {QUESTION: ""})
