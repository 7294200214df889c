"""Synthetic submissions: the released notebook, with known answers typed into it."""

import ast
import json
import random
from collections.abc import Iterator, Mapping
from typing import Any

from bughunt.course.course import Assignment
from bughunt.course.loading import load_assignment

Notebook = dict[str, Any]


def answered(assignment: Assignment, answers: Mapping[str, str]) -> Notebook:
    """The notebook with these sources, by exercise or question id, in its answer cells."""
    notebook: Notebook = json.loads(assignment.notebook.read_bytes())
    for cell in notebook["cells"]:
        marks = cell["metadata"].get("nbgrader", {})
        name = marks.get("grade_id", "").removesuffix("-answer")
        cell["source"] = "".join(cell["source"])
        if marks.get("solution") and name in answers:
            cell["source"] = answers[name]
    return notebook


def solved(assignment: Assignment) -> Notebook:
    return answered(assignment, {card.id: card.solution for card in assignment.outline.exercises})


def known_answers(assignment: Assignment) -> dict[str, tuple[list[str], dict[str, str]]]:
    """Per exercise: the right answers' sources, and the wrong ones' by diagnosis, starter first."""
    return {
        file.id: (
            [file.answer_source(code).text() for code in file.rights],
            {wrong.id: file.answer_source(wrong.code).text() for wrong in file.wrongs},
        )
        for file in load_assignment(assignment)
        if not file.question
    }


def reworded(source: str, result: str = "result") -> str:
    """The same behaviour in other words. `result` may be an expression in that name."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and isinstance(last := node.body[-1], ast.Return):
            value = ast.unparse(last.value) if last.value else "None"
            node.body[-1:] = ast.parse(f"result = {value}\nreturn {result}").body
    return ast.unparse(tree)


def synthetic_answers(assignment: Assignment, seed: int = 0) -> Iterator[dict[str, str]]:
    """Students without end. Every other one has all answers right; the rest have some wrong."""
    chance = random.Random(seed)
    known = known_answers(assignment)
    while True:
        yield {name: chance.choice(rights) for name, (rights, _) in known.items()}
        answers = {name: chance.choice(rights) for name, (rights, _) in known.items()}
        for name in chance.sample(list(known), chance.randint(1, len(known))):
            starter, *wrongs = known[name][1].values()
            wrongs[:0] = [starter, reworded(starter)]
            # The planted bug, and then the mistakes that an author lists first, are the commonest.
            answers[name] = chance.choices(wrongs, [0.5, *(1 / n for n in range(1, len(wrongs)))])[
                0
            ]
        yield answers
