"""The output folder: its lock, its result files and where things go. Imports nothing heavy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.grading.result import Result
from bughunt.records.student_ids import Register, file_stem, folded

DEFAULT_ROOT = Path("graded")

Record = TypeVar("Record")


class Folder:
    def __init__(self, root: Path = DEFAULT_ROOT) -> None:
        self.root = root.absolute()
        self.internal = self.root / ".bughunt"
        self.gradebook = self.root / "gradebook.db"
        self._register = Register(self.internal / "students.jsonl")
        self._locked = False

    def create(self) -> None:
        """Make the folder, closed to other users. One that exists keeps its mode."""
        if self.internal.is_dir():
            return
        if self.root.exists() and not self.root.is_dir():
            raise UserError(f"{self.root} is a file; the output needs a folder")
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.internal.mkdir(exist_ok=True)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other commands out. The holder may take it again.

        The kernel frees the lock when its holder dies, and filelock closes a forked child's copy.
        """
        import filelock

        if self._locked:
            yield
            return
        self.create()
        try:
            held = filelock.FileLock(self.internal / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise UserError(
                f"another `bughunt grade` or other command is running on {self.root}; "
                "try again when it has finished"
            ) from None
        with held:
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    def save(self, result: Result) -> None:
        self.create()
        path = self.result_path(result.assignment, result.origin.student)
        write_atomically(path, msgspec.json.encode(result))

    def load(self, assignment_id: str, student: str) -> Result | None:
        """None if the file is absent or damaged: either way the work must be graded again."""
        result = read_record(self.result_path(assignment_id, student), Result)
        return result if result and result.origin.student == student else None

    def results(self, assignment_id: str) -> Iterator[Result]:
        for path in sorted((self.root / "results" / assignment_id).glob("*.json"), key=str):
            result = read_record(path, Result)
            # A copy that a person or a syncing service left is not a second submission.
            if result and folded(path.stem) == folded(file_stem(result.origin.student)):
                yield result

    def assignments(self) -> list[str]:
        """Those with results."""
        return sorted(f.name for f in self.root.glob("results/*") if any(f.glob("*.json")))

    def result_path(self, assignment_id: str, student: str) -> Path:
        return self.root.joinpath("results", assignment_id, f"{file_stem(student)}.json")

    def feedback_path(self, assignment_id: str, student: str) -> Path:
        key = self.key(student)
        return self.root.joinpath("feedback", key, assignment_id, f"{assignment_id}.html")

    def marking_path(self, assignment_id: str, student: str) -> Path:
        """The notebook that formgrader shows."""
        key = self.key(student)
        return self.root.joinpath("autograded", key, assignment_id, f"{assignment_id}.ipynb")

    def key(self, student: str) -> str:
        """The student's id in nbgrader: their own, unless that is unfit for a folder's name."""
        self.create()
        return self._register.key(student)

    def student(self, key: str) -> str:
        return self._register.student(key)


class _Versioned(msgspec.Struct):
    format: int = 1


def read_record(path: Path, schema: type[Record]) -> Record | None:
    """A JSON file of ours, or None if it is absent or damaged."""
    try:
        content = path.read_bytes()
        try:
            return msgspec.json.decode(content, type=schema)
        except msgspec.ValidationError:
            if msgspec.json.decode(content, type=_Versioned).format > 1:
                raise UserError(f"{path} was written by a newer bughunt; upgrade") from None
            return None
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None
