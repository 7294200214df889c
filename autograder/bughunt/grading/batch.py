"""Spreading submissions over workers. This module loads no suite; only the workers do."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from itertools import islice
from multiprocessing import connection
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from bughunt.course.course import Course
from bughunt.errors import UserError
from bughunt.grading.result import Result, our_fault
from bughunt.sandbox.settings import ONE_THREAD
from bughunt.submission import Submission

if TYPE_CHECKING:
    from bughunt.grading.grader import Grader

QUEUED_PER_WORKER = 32
MAX_QUEUED_CHARACTERS = 100_000_000


@dataclass(frozen=True)
class Job:
    course: Path
    assignment: str
    confined: bool = True
    closed: tuple[Path, ...] = ()

    def grader(self) -> "Grader":
        from bughunt.grading.grader import Grader

        return Grader(Course(self.course).assignment(self.assignment), self.confined, self.closed)


class Workers(Protocol):
    count: int

    def submit(self, submission: Submission) -> Future[Result]: ...

    def close(self) -> None: ...


_grader = cache(Job.grader)


def _grade(job: Job, submission: Submission) -> Result:
    return _grader(job).grade(submission)


def _start_worker() -> None:
    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        connection.wait([parent.sentinel] if parent else [])
        os._exit(1)

    os.environ.update(ONE_THREAD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


class LocalWorkers:
    """Processes on this machine. They start at the first submission, and again after a crash."""

    def __init__(self, job: Job, count: int) -> None:
        self.job, self.count = job, count
        self._pool: ProcessPoolExecutor | None = None
        self._others = multiprocessing.active_children()

    def submit(self, submission: Submission) -> Future[Result]:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self.count, context, _start_worker)
        try:
            return self._pool.submit(_grade, self.job, submission)
        except BrokenExecutor:
            self.close()
            return self.submit(submission)

    def close(self) -> None:
        """Workers hold nothing that needs saving, and a sandbox tidies up when its owner goes."""
        pool, self._pool = self._pool, None
        if pool:
            for worker in set(multiprocessing.active_children()) - set(self._others):
                worker.kill()
            pool.shutdown()


def grade_all(
    assignment: str,
    submissions: Iterable[Submission],
    workers: Workers,
) -> Iterator[tuple[Submission, Result]]:
    """Results as they come, with few submissions in memory."""
    waiting = iter(submissions)
    running: dict[Future[Result], tuple[Submission, int]] = {}
    lost: list[Submission] = []
    queued = 0

    def fill() -> None:
        nonlocal queued
        for submission in islice(waiting, QUEUED_PER_WORKER * workers.count - len(running)):
            size = sum(len(cell.source) for cell in submission.cells)
            running[workers.submit(submission)] = (submission, size)
            queued += size
            if queued > MAX_QUEUED_CHARACTERS:
                return

    fill()
    while running:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            submission, size = running.pop(future)
            queued -= size
            if isinstance(error := future.exception(), UserError):
                raise error
            if error:
                lost.append(submission)
            else:
                yield submission, future.result()
        if queued <= MAX_QUEUED_CHARACTERS:
            fill()
    yield from _retry(assignment, lost, workers)


def _retry(
    assignment: str, lost: list[Submission], workers: Workers
) -> Iterator[tuple[Submission, Result]]:
    """One at a time, so that a submission that takes its worker down takes no other with it."""
    for submission in lost:
        try:
            result = workers.submit(submission).result()
        except UserError:
            raise
        except Exception as error:
            result = our_fault(assignment, submission, f"{type(error).__name__}: {error}")
        yield submission, result
