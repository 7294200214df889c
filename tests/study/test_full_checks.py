"""What a notebook gains inside a workspace."""

import random
import sys

import numpy as np
from hypothesis import settings
from learner.typing_in import Learner
from notebooks import COURSE, LECTURE

from bughunt.course.bank import read_bank
from bughunt.course.loading import load_exercise
from bughunt.grading.judge import Judge
from bughunt.grading.search import size
from bughunt.learner.verdict import Verdict
from bughunt.sandbox.calls import LocalRunner
from bughunt.study import checker
from bughunt.study.notebook import attach

HINGE = next(card for card in LECTURE.outline.exercises if card.id == "hinge-margin")
NOISY = "import random\ndef logistic_bound(m):\n    return m * np.random.rand() * random.random()"


def test_attach_needs_the_right_course_and_assignment(workspace, tmp_path, monkeypatch):
    assert attach({}, "bughunt", "01-lecture")
    assert attach({}, "another-course", "01-lecture") is None
    assert attach({}, "bughunt", "99-unknown") is None
    monkeypatch.chdir(tmp_path)
    assert attach({}, "bughunt", "01-lecture") is None
    monkeypatch.chdir(LECTURE.notebook.parent)
    assert attach({}, "bughunt", "01-lecture").workspace.root == COURSE.root


def test_a_damaged_workspace_falls_back_on_the_visible_checks_and_says_so(workspace, capsys):
    (workspace.internal / "workspace.json").write_text("{")
    learner = Learner(LECTURE, capsys)
    assert "workspace.json is damaged" in learner.greeting.err
    assert "small subset" in learner(f"{HINGE.solution}\ncheck(HingeLoss)")


def test_a_fault_of_the_course_is_no_verdict(own_course, monkeypatch, capsys):
    monkeypatch.chdir(own_course)  # it has no exercise files
    learner = Learner(LECTURE, capsys)
    assert "could not be loaded" in learner(f"{HINGE.solution}\ncheck(HingeLoss)")
    assert "not right yet" not in learner("progress()")


def test_the_explanation_comes_with_a_pass_and_the_solution_only_on_request(workspace, capsys):
    learner = Learner(LECTURE, capsys)
    before = learner(f"{HINGE.starter}\ncheck(HingeLoss)\n" + "hint()\n" * 5)
    assert HINGE.explanation not in before
    assert "get_gradient(" not in before
    assert HINGE.solution in learner('solution("hinge-margin")')
    assert HINGE.explanation in learner(f"{HINGE.solution}\ncheck(HingeLoss)")


def test_a_pass_survives_a_restart_and_a_check_of_an_unrun_cell(workspace, capsys):
    Learner(LECTURE, capsys)(f"{HINGE.solution}\ncheck(HingeLoss)")
    restarted = Learner(LECTURE, capsys)
    assert "Run the cell that defines it" in restarted('check("hinge-margin")')
    assert "✓ `hinge-margin`" in restarted("progress()")


def test_a_check_leaves_random_state_settings_and_import_path_alone(workspace, capsys):
    def state():
        chance = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2:]
        return chance, np.random.bit_generator.randbits, np.geterr(), settings.default, sys.path[:]

    learner = Learner(LECTURE, capsys)
    with np.errstate(all="raise"):
        before = state()
        assert "not right yet" in learner(f"{NOISY}\ncheck('upper-bound')")
        assert "passed" in learner(f"{HINGE.solution}\ncheck(HingeLoss)")
        assert state() == before


def test_only_a_large_counterexample_is_shrunk_afresh(monkeypatch):
    file = load_exercise(LECTURE, "hinge-margin")
    cases = read_bank(file).cases
    largest = Judge(file, {name: sorted(found, key=size)[-20:] for name, found in cases.items()})
    uphill = next(wrong.code for wrong in file.wrongs if wrong.id == "uphill")
    stored = largest.judge(LocalRunner(uphill))
    monkeypatch.setattr(checker, "SHRINK_SECONDS", 30)  # so that a busy machine gets as far
    fresh = checker.full_verdict(largest, uphill)
    assert len(str(fresh.evidence.inputs)) < len(str(stored.evidence.inputs))
    assert Verdict(**vars(fresh) | {"evidence": stored.evidence}) == stored

    monkeypatch.delattr(checker, "shrink")
    assert checker.full_verdict(Judge(file), uphill).diagnosis == "uphill"
