from pathlib import Path

from notebooks import LECTURE, code_cell, save

from bughunt.authoring.synthetic import answered, solved

HINGE = next(card for card in LECTURE.outline.exercises if card.id == "hinge-margin")
FILE = Path("01-lecture.ipynb")


def test_a_solved_file_passes_with_no_warning(student):
    save(solved(LECTURE), FILE)
    shown = student(f"{HINGE.solution}\ncheck_saved()")
    assert "5 of 5 pass" in shown
    assert "⚠" not in shown


def test_unsaved_work_gets_a_warning(student):
    save(answered(LECTURE, {}), FILE)
    shown = student(f"{HINGE.solution}\ncheck_saved()")
    assert "○ `hinge-margin`: not attempted" in shown
    assert "⚠ The `HingeLoss` that last ran is not the saved one" in shown


def test_a_later_definition_gets_a_warning(student):
    notebook = solved(LECTURE)
    notebook["cells"].append(code_cell(HINGE.starter))
    save(notebook, FILE)
    shown = student("check_saved()")
    assert "4 of 5 pass" in shown
    assert f"⚠ `HingeLoss` in cell {len(notebook['cells'])} replaces the one in cell" in shown


def test_an_answer_that_needs_a_deleted_cell_gets_a_warning(student):
    answer = "def logistic_bound(m):\n    return np.logaddexp(0, -m) / LN2"
    save(answered(LECTURE, {"upper-bound": answer}), FILE)
    assert "passed" in student(f"LN2 = np.log(2)\n{answer}\ncheck('upper-bound')")
    shown = student("check_saved()")
    assert "✗ `upper-bound`" in shown
    assert "only thanks to unsaved or deleted code" in shown


def test_a_missing_or_damaged_file_is_explained(student):
    assert "no saved file" in student("check_saved()")
    FILE.write_text('{"cells": [')
    assert "cannot be read as a notebook" in student("check_saved()")
