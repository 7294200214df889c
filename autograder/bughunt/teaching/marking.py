"""Grading a class: intake, then grading, then records, then reports."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.grading.batch import Job, LocalWorkers, Workers, grade_all
from bughunt.grading.digests import suite_digest, work_digest
from bughunt.grading.released import expected_work
from bughunt.grading.result import Result, not_graded
from bughunt.intake.collect import collect
from bughunt.intake.handin import listed
from bughunt.records import gradebook
from bughunt.records.adjustments import set_times
from bughunt.records.folder import Folder
from bughunt.records.standing import Standing
from bughunt.reports.publish import publish
from bughunt.reports.roster import course_roster, read_times
from bughunt.sandbox.settings import strongest_method
from bughunt.submission import Submission
from bughunt.teaching import by_hand, early_adjustments


@dataclass(frozen=True)
class Request:
    assignment: Assignment
    source: Path
    folder: Folder
    jobs: int | None = None
    trusted: bool = False
    cluster: str | None = None
    student: str | None = None
    times: Path | None = None


@dataclass
class Run:
    """What one run did."""

    students: set[str] = field(default_factory=set)
    unchanged: int = 0
    moved: list[str] = field(default_factory=list)
    """Whose automatic score changed, and why."""
    notes: list[str] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)
    """For the whole class, not only for this run's students."""


def grade_class(request: Request, report: Callable[[int, int], None] = lambda *_: None) -> Run:
    """Grade what has changed. `report` is told how many are done, and of how many."""
    assignment, folder = request.assignment, request.folder
    course = assignment.course
    # Whatever can be refused is refused before anything is written.
    roster = course_roster(course)
    times = read_times(request.times, course.zone) if request.times else {}
    suite = suite_digest(assignment)
    if not (request.trusted or request.cluster):
        strongest_method()
    intake = collect(
        request.source,
        expected_work(assignment),
        attempts=course.config.attempts,
        student=request.student,
        ignore=[folder.root],
    )
    with intake, closing(_workers(request, len(intake))) as workers, folder.lock():
        gradebook.prepare(folder, assignment)
        run = Run(notes=intake.notes)
        unreadable: list[Submission] = []

        def save(submission: Submission, result: Result) -> None:
            student, work = submission.origin.student, work_digest(submission)
            result = msgspec.structs.replace(result, work_digest=work, suite_digest=suite)
            if (earlier := folder.load(assignment.id, student)) and earlier.score != result.score:
                run.moved.append(_movement(earlier, result))
            folder.save(result)
            done(student)

        def done(student: str) -> None:
            run.students.add(student)
            report(len(run.students), len(intake))

        def outdated(submissions: Iterable[Submission]) -> Iterator[Submission]:
            for submission in submissions:
                if _is_current(
                    folder.load(assignment.id, submission.origin.student), submission, suite
                ):
                    run.unchanged += 1
                    done(submission.origin.student)
                elif submission.problem:
                    unreadable.append(submission)
                else:
                    yield submission

        submissions = outdated(_submissions(request, intake))
        for submission, result in grade_all(assignment.id, submissions, workers):
            save(submission, result)
        for submission in unreadable:  # last, so that a refusal to grade has changed no result
            save(submission, not_graded(assignment.id, submission, submission.problem or ""))
        workers.close()
        gradebook.sync(folder, assignment)
        run.notes += early_adjustments.attach(folder, assignment, roster)
        if times and (strangers := set_times(folder, assignment, times)):
            run.notes.append(f"{request.times} has times for no submission: {listed(strangers)}.")
        run.standings = publish(folder, assignment)
    return run


def _submissions(request: Request, intake: Iterable[Submission]) -> Iterable[Submission]:
    if request.student is None:
        return by_hand.overlay(request.folder, request.assignment.id, intake)
    (submission,) = intake
    if submission.problem:  # an unreadable attachment must not wipe out a grade
        raise UserError(f"nothing was changed. {submission.problem}")
    return [by_hand.keep(request.folder, request.assignment.id, submission)]


def _workers(request: Request, submissions: int) -> Workers:
    assignment = request.assignment
    closed = (request.source.resolve(), request.folder.root)
    job = Job(assignment.course.root, assignment.id, not request.trusted, closed)
    if request.cluster:
        from bughunt.grading.cluster import ClusterWorkers

        return ClusterWorkers(job, assignment, request.cluster)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A worker takes as long to start as some dozens of submissions take to grade.
    return LocalWorkers(job, request.jobs or min(cores or 1, 1 + submissions // 10))


def _is_current(result: Result | None, submission: Submission, suite: str) -> bool:
    return (
        result is not None
        and not result.our_fault
        and (result.suite_digest, result.work_digest) == (suite, work_digest(submission))
        and result.origin == submission.origin
        and set(submission.notes) <= set(result.notes)
    )


def _movement(earlier: Result, later: Result) -> str:
    def points(score: float | None) -> str:
        return "not graded" if score is None else f"{score:g}"

    causes = ["the work changed"] * (earlier.work_digest != later.work_digest)
    causes += ["the suite, points or limits changed"] * (earlier.suite_digest != later.suite_digest)
    before = {name: result.score for name, result in earlier.exercises.items()}
    parts = [
        f"{name} {before.get(name, 0):g} to {result.score:g}"
        for name, result in later.exercises.items()
        if before and before.get(name, 0) != result.score
    ]
    why = "; ".join(filter(None, [" and ".join(causes) or "graded again", ", ".join(parts)]))
    return f"{later.origin.student}: {points(earlier.score)} to {points(later.score)} ({why})"
