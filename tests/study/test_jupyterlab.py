import json

import pytest
from notebooks import LECTURE
from playwright.sync_api import expect
from study.lab_browser import cell_at, opened, run, started

from bughunt.study.workspace import find_workspace

HINGE = next(card for card in LECTURE.outline.exercises if card.id == "hinge-margin")
PATIENCE = 90_000


@pytest.mark.browser
def test_a_learner_fails_takes_a_hint_edits_and_passes(tmp_path):
    home, root = tmp_path / "home", tmp_path / "my course"
    rival = home / ".local/share/jupyter/kernels/python3/kernel.json"
    rival.parent.mkdir(parents=True)
    rival.write_text(json.dumps({"argv": ["false"], "display_name": "Rival", "language": "python"}))
    ids = [cell["id"] for cell in json.loads(LECTURE.notebook.read_bytes())["cells"]]
    setup, answer, check = map(ids.index, ("setup", "hinge-margin-answer", "hinge-margin"))

    with started(root, home) as address, opened(address) as page:

        def shows(outputs, text):
            expect(outputs).to_contain_text(text, timeout=PATIENCE)

        # Stepping down from the title must not skip the collapsed set-up cell.
        page.locator(".jp-Notebook h1").click()
        for _ in range(setup + 2):
            page.keyboard.press("Shift+Enter")
        shows(cell_at(page, setup), "Ready for self-study")
        run(page, answer, HINGE.starter.replace("< 1", "<= 1"))
        verdict = run(page, check)
        shows(verdict, "hinge-margin: not right yet")
        shows(verdict, "Every row pulls")
        expect(verdict.get_by_alt_text("Your curve over the right one")).to_be_visible()

        page.get_by_role("button", name="Insert a cell below").first.click()
        shows(run(page, check + 1, 'hint("hinge-margin")'), "a hint for your last attempt")

        run(page, answer, HINGE.starter.replace("np.sign(y_pred)", "y_pred"))
        verdict = run(page, check)
        shows(verdict, "hinge-margin: passed")
        shows(verdict, "That is the perceptron rule")
    assert find_workspace(root).journal.get("hinge-margin").status == "passed"
