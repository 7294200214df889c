"""A Dask cluster as the workers. They run the same `Grader`, on a course that is sent to them."""

import atexit
import io
import shutil
import tempfile
import threading
import zipfile
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bughunt import __version__
from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.grading.batch import Job
from bughunt.grading.digests import course_files
from bughunt.grading.result import Result
from bughunt.submission import Submission

if TYPE_CHECKING:
    from bughunt.grading.grader import Grader

CONNECT_SECONDS = 10
_one_at_a_time = threading.Lock()
_current: dict[tuple[bytes, Job], "Grader"] = {}


def packed_course(assignment: Assignment) -> bytes:
    """A zip of what grading one assignment needs."""
    root, buffer = assignment.course.root, io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (root / "course.yml", *course_files(assignment)):
            archive.write(path, path.relative_to(root))
    return buffer.getvalue()


def _grade(course: bytes, job: Job, version: str, submission: Submission) -> Result:
    if version != __version__:
        raise UserError(f"a worker has bughunt {__version__}, but this machine has {version}")
    with _one_at_a_time:
        if (course, job) not in _current:
            while _current:
                _current.popitem()[1].close()
            folder = Path(tempfile.mkdtemp(prefix="bughunt-course-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            zipfile.ZipFile(io.BytesIO(course)).extractall(folder)
            _current[course, job] = replace(job, course=folder).grader()
        return _current[course, job].grade(submission)


class ClusterWorkers:
    def __init__(self, job: Job, assignment: Assignment, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UserError("--cluster needs Dask: install bughunt with [cluster]") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise UserError(f"no Dask scheduler answers at {address}") from None
        self._job, self.count = job, len(self._client.nthreads())
        if not self.count:
            self.close()
            raise UserError(f"the Dask scheduler at {address} has no workers")
        # As a task, the course reaches each worker once, and again if its holders are lost.
        self._course = self._client.submit(bytes, packed_course(assignment))
        self._executor = self._client.get_executor(pure=False)

    def submit(self, submission: Submission) -> Future[Result]:
        future: Future[Result]
        future = self._executor.submit(_grade, self._course, self._job, __version__, submission)
        return future

    def close(self) -> None:
        self._client.close()
