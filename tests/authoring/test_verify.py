import json
import re

import pytest
from authors import bughunt, edit, line_of, succeed

HEAD = '''"""A title"""
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from bughunt.suite import Exercise, as_numbers, expect_close

exercise = Exercise(contract="", hints=["a", "b", "c"], explanation="")
'''
HINGE = '''
@exercise.solution
def reference(y, scores):
    return np.sum(y * (y * scores < 1))

@exercise.starter("nothing", "It gives no number.")
def pull(y, scores):
    return [0, 0]

@exercise.right
def inclusive(y, scores):
    return y[y * scores <= 1].sum()

def rows(margins, most=4):
    pairs = st.lists(st.tuples(st.sampled_from([1.0, -1.0]), margins), min_size=1, max_size=most)
    return pairs.map(lambda p: {"y": np.array(p)[:, 0], "scores": np.prod(p, axis=1)})

WIDE = st.integers(-30, 30).map(lambda n: n / 10).filter(lambda m: m != 1)

@given(batch=rows(WIDE))
def test_values(answer, batch):
    """Rows inside the margin pull."""
    expect_close(answer(**batch), reference(**batch))
'''
EDGE = '''
@given(batch=rows(st.sampled_from([0.999999, 1.000001])))
def test_edge(answer, batch):
    """The pull stops at 1."""
    expect_close(answer(**batch), reference(**batch))
'''
COMPARE = "expect_close(answer(**batch), reference(**batch))"


def course(folder, text):
    (folder / "solutions/a").mkdir(parents=True)
    (folder / "course.yml").write_text("format: 1\nassignments:\n  - id: a\n")
    (folder / "solutions/a/lesson.md").write_text("# A\n")
    path = folder / "solutions/a/pull.py"
    path.write_text(HEAD + text)
    succeed("build", "--course", folder)
    return path


def verified(folder):
    status, output = bughunt("verify", "--json", "--course", folder)
    return status, json.loads(output)["exercises"]["pull"]


def added(survivor):
    return re.search(r"^\+ +(.*)", survivor["diff"], re.MULTILINE)[1]


def test_a_strong_suite_passes_and_the_free_choice_at_the_kink_is_equivalent(tmp_path):
    course(tmp_path, HINGE + EDGE)
    status, result = verified(tmp_path)
    assert status == 0
    assert result["mutants"] - 1 == result["killed"] > 20 and result["equivalent"] == 1
    assert "y * scores <= 1" in succeed("verify", "--all", "--course", tmp_path)


WEAKENINGS = {
    "a law dropped": (HINGE, "scores < 0.999"),
    "a gap in the margins": (HINGE.replace("m != 1", "not 0.5 < m < 1.1"), "scores < 0.6"),
    "small margins only": (HINGE.replace("integers(-30, 30)", "integers(-5, 5)"), "scores < 2"),
    "one row only": ((HINGE + EDGE).replace("most=4", "most=1"), "np.mean("),
    "a loose tolerance": ((HINGE + EDGE).replace(COMPARE, COMPARE[:-1] + ", atol=9)"), "> 1"),
    "the shape only": ((HINGE + EDGE).replace(COMPARE, "as_numbers(answer(**batch))"), "> 1"),
}


@pytest.mark.parametrize("how", WEAKENINGS)
def test_a_weak_suite_fails_and_the_case_given_kills_the_survivor(tmp_path, how):
    text, slip = WEAKENINGS[how]
    path = course(tmp_path, text)
    status, result = verified(tmp_path)
    survivor = next(each for each in result["survivors"] if slip in added(each))
    assert status == 1
    assert survivor["expected"] != survivor["actual"]
    assert set(json.loads(survivor["inputs"]["y"])) <= {-1, 1}

    if "@example" in survivor["case"]:
        edit(path, "def test_values", f"{survivor['case']}\ndef test_values")
    else:
        path.write_text(f"{path.read_text()}\n{survivor['case']}\n")
    succeed("build", "--course", tmp_path)
    assert added(survivor) not in map(added, verified(tmp_path)[1]["survivors"])


def test_a_survivor_is_printed_as_a_diff_with_its_input(tmp_path):
    course(tmp_path, HINGE)
    status, output = bughunt("verify", "--course", tmp_path)
    assert status == 1
    assert "+    return np.sum(y * (y * scores < 0.999))" in output
    assert re.search(r"scores = \[-?0\.999\d*\]", output)
    assert "# above test_values\n@example(batch={'y': np.array(" in output
    assert output.endswith("Not verified: pull\n")


def test_junk_that_earns_credit_is_noted(tmp_path):
    shape = '\ndef test_shape(answer):\n    """One number."""\n'
    shape += "    as_numbers(answer(*np.ones((2, 1))))\n"
    course(tmp_path, HINGE + EDGE + shape)
    assert "returning zeros earns 33%" in verified(tmp_path)[1]["notes"]


def test_two_wrong_fixes_that_behave_alike_are_reported(tmp_path):
    wrong = '\n@exercise.wrong("{0}", "")\ndef {0}(y, scores):\n    return np.sum({1})\n'
    twins = wrong.format("first", "y") + wrong.format("second", "y[::-1]")
    path = course(tmp_path, HINGE + EDGE + twins)
    status, result = verified(tmp_path)
    [problem] = result["problems"]
    assert status == 1
    assert f"{path}, line {line_of(path, 'def second')}: second is diagnosed as first" in problem


def test_mutants_that_loop_are_killed(tmp_path):
    text = '''
@exercise.solution
def reference(n):
    total = 0
    while n > 0:
        total += n
        n -= 1
    return total

@exercise.starter("square", "")
def pull(n):
    return n * n

@given(n=st.integers(0, 30))
def test_values(answer, n):
    """It is the triangular number."""
    expect_close(answer(n), n * (n + 1) / 2)
'''
    course(tmp_path, text)
    status, result = verified(tmp_path)
    assert status == 0 and result["killed"] > 10


def test_a_stale_build_is_one_line(tmp_path):
    edit(course(tmp_path, HINGE), "most=4", "most=3")
    expected = "bughunt: pull has changed since it was built; run `bughunt build`\n"
    assert bughunt("verify", "--course", tmp_path) == (2, expected)


def test_a_stock_assignment_is_verified_by_several_processes():
    exercises = json.loads(succeed("verify", "01-lecture", "--json", "--jobs", 2))["exercises"]
    assert len(exercises) == 5
    assert all(e["killed"] >= 0.9 * e["mutants"] > 10 for e in exercises.values())
