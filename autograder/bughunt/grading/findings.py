"""Putting what happened to a notebook into words: its notes, and why an answer is not there."""

from dataclasses import replace

from bughunt.course.outline import ExerciseCard
from bughunt.grading.sitting import Sitting
from bughunt.learner.plan import Step
from bughunt.learner.statements import shape, split
from bughunt.learner.verdict import Verdict

MAX_NOTES = 20
MAX_CODE_CHARACTERS = 20_000


def trouble(sitting: Sitting, step: Step) -> str | None:
    """Why a step did not run to its end."""
    if error := step.statement.error:
        return f"{error} (cell {step.cell}, line {step.statement.error_line})"
    if step in sitting.stopped:
        return f"it {sitting.stopped[step]}"
    return sitting.errors.get(step)


def _with_place(step: Step, cause: str) -> str:
    return f"{step.place}: {cause.replace(f'(cell {step.cell}, ', '(')}"


def _misspelt(sitting: Sitting, step: Step) -> bool:
    return (trouble(sitting, step) or "").startswith("SyntaxError")


def notes(sitting: Sitting, cards: tuple[ExerciseCard, ...]) -> list[str]:
    plan = sitting.plan
    found = list(plan.notes)
    for step in plan.steps:
        if step.statement.magic and step.own:
            found.append(f"Skipped {step.place}: magics and shell lines are not run.")
        elif step.cell and (cause := trouble(sitting, step)):
            found.append(f"Set aside {_with_place(step, cause)}.")
        elif step in sitting.noisy:
            found.append(f"Set aside the output of {step.place}: it printed more than 1 MB.")
    if sitting.lean:
        found.append("Code that no answer needs was skipped: it took too much time or memory.")
    for card in cards:
        steps = [step for step in plan.definitions(card.name) if not trouble(sitting, step)]
        if len(steps) > 1:
            last = steps[-1].cell
            found.append(
                f"`{card.name}` is defined {len(steps)} times; the last, in cell {last}, counts."
            )
    if len(found) > MAX_NOTES:
        found[MAX_NOTES:] = [f"There were {len(found) - MAX_NOTES} more notes of this kind."]
    return found


def _standing_definition(sitting: Sitting, name: str) -> Step | None:
    steps = sitting.plan.definitions(name)
    return next((step for step in reversed(steps) if not trouble(sitting, step)), None)


def graded_code(sitting: Sitting, card: ExerciseCard) -> str:
    """The definition that counts, any that failed, and the student's helpers."""
    replaced = [s for s in sitting.plan.definitions(card.name) if not trouble(sitting, s)][:-1]
    steps = [s for s in sitting.plan.needed_by([card.name]) if s.own and s not in replaced]
    code = "\n\n".join(step.statement.text for step in steps)
    return code[:MAX_CODE_CHARACTERS] + "\n…" * (len(code) > MAX_CODE_CHARACTERS)


def explain(sitting: Sitting, card: ExerciseCard, verdict: Verdict | None) -> Verdict:
    """Give the first cause rather than its consequence. `None` is an answer that does not exist.

    This changes words only: the credit is whatever the answer's behaviour earned.
    """
    if verdict and verdict.status == "passed":
        return verdict
    plan, standing = sitting.plan, _standing_definition(sitting, card.name)
    starter = split(card.starter)[-1].text
    text = standing.statement.text if standing else ""
    absent = verdict is None or (
        not verdict.credit and (text == starter or shape(text) == shape(starter))
    )
    detail = (verdict and verdict.evidence and verdict.evidence.detail) or ""
    cells = {step.cell for step in plan.definitions(card.name)}
    suspects = plan.needed_by([card.name]) if absent or "NameError" in detail else []
    suspects += [step for step in plan.steps if step.cell in cells and _misspelt(sitting, step)]
    for step in suspects:
        if cause := trouble(sitting, step):
            advice = f"Part of this answer did not run, in {_with_place(step, cause)}."
            kind = "syntax-error" if _misspelt(sitting, step) else "did-not-run"
            if verdict and not absent and "NameError" not in detail:
                return replace(verdict, advice=f"{verdict.advice or ''} {advice}".strip())
            return Verdict("failed", verdict.credit if verdict else 0.0, kind, advice)
    if verdict is None:
        return Verdict("not_attempted", advice=f"The notebook does not define `{card.name}`.")
    if absent:
        return Verdict("not_attempted", advice=f"`{card.name}` is still the starter.")
    return verdict
