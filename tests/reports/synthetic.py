"""A small course and synthetic results, so that reports are tested without grading anything."""

import msgspec

from bughunt.cli.main import main
from bughunt.course.course import Course
from bughunt.course.outline import ExerciseCard, Outline, QuestionCard
from bughunt.files import write_atomically
from bughunt.grading.result import ExerciseResult, Result
from bughunt.learner.verdict import Evidence, Verdict
from bughunt.records import gradebook
from bughunt.records.folder import Folder
from bughunt.reports.publish import publish
from bughunt.submission import Origin

PASSED = Verdict("passed", 1.0)
EXERCISES = ("hinge", "bound")
OUTLINE = Outline(
    title="Surrogates",
    exercises=tuple(
        ExerciseCard(
            id=name,
            title=f"The {name}",
            kind="fix",
            name=name,
            contract=f"Return the `{name}`.",
            hints=("A secret hint.",),
            explanation="The secret explanation.",
            starter="",
            solution="secret_solution()",
            mistakes={},
        )
        for name in EXERCISES
    ),
    questions=(QuestionCard("why", "Why?", "Say why.", "The secret model answer."),),
)


def wrong(diagnosis=None, credit=0.0, behaviour=None):
    evidence = Evidence("It bounds the 0-1 loss", (("m", "0.5"),), "1.0", "0.69")
    advice = diagnosis and f"Advice on {diagnosis}."
    return Verdict("failed", credit, diagnosis, advice, evidence, behaviour=behaviour)


class Classroom:
    """A course of two assignments, each with two exercises of 5 points, and its output folder."""

    def __init__(self, root):
        self.root, self.folder = root, Folder(root / "graded")
        for name in ("hw1", "hw2"):
            built = root / "solutions" / name / "built"
            built.mkdir(parents=True)
            (built / "outline.json").write_bytes(msgspec.json.encode(OUTLINE))
            notebook = b'{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": []}'
            write_atomically(root / "assignments" / name / f"{name}.ipynb", notebook)
        self.configure()

    def configure(self, top="", due="", why=0):
        points = f"points: {{hinge: 5, bound: 5, why: {why}}}"
        (self.root / "course.yml").write_text(
            f"format: 1\nlate: {{percent_per_day: 10}}\n{top}\nassignments:\n"
            f"  - {{id: hw1, due: {due or 'null'}, {points}}}\n  - {{id: hw2, {points}}}\n"
        )

    @property
    def assignment(self):
        return Course(self.root).assignment("hw1")

    def hand_in(self, student, verdict=PASSED, *, code="pass", result=(), **origin):
        """The first exercise passes, and `verdict` is the second's. None is not graded."""
        fields = {"status": "not_graded", "notes": ("The file is a PDF.",)}
        if verdict:
            answers = [ExerciseResult(5.0 * v.credit, 5.0, v, code) for v in (PASSED, verdict)]
            fields = {
                "status": "graded",
                "exercises": dict(zip(EXERCISES, answers, strict=True)),
                "written": {"why": "Because."},
            }
        fields = {"assignment": "hw1", **fields, **dict(result)}
        self.folder.save(Result(origin=Origin(student, **origin), **fields))

    def with_gradebook(self):
        """The arguments that an adjustment starts with."""
        gradebook.prepare(self.folder, self.assignment)
        return self.folder, self.assignment

    def publish(self):
        return publish(self.folder, self.assignment)

    def page(self, student):
        return self.folder.feedback_path("hw1", student)

    def run(self, *args):
        return main([*map(str, args), "--course", str(self.root), "--out", str(self.folder.root)])
