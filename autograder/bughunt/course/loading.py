"""Importing exercise files, and reporting a mistake in one with its file and line."""

import hashlib
import inspect
import itertools
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from bughunt.course.course import Assignment, unknown
from bughunt.course.sources import Source, source_of
from bughunt.errors import UserError
from bughunt.suite.exercise import Exercise, Mistake, Question

Case = dict[str, Any]
PLACEHOLDER = re.compile(r"^<!-- *exercise: *(\S+) *-->[ \t]*$", re.MULTILINE)
_active: list[Path] = []


@dataclass(frozen=True)
class HiddenTest:
    function: Any

    @property
    def name(self) -> str:
        return str(self.function.__name__)

    @property
    def title(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @property
    def strategies(self) -> dict[str, Any]:
        """Hypothesis has no public way to read these back; its own plugins use this one."""
        handle = getattr(self.function, "hypothesis", None)
        return dict(handle._given_kwargs) if handle else {}

    @property
    def body(self) -> Callable[..., None]:
        """The test, to be called with `answer` and one case."""
        body: Callable[..., None] = (
            self.function.hypothesis.inner_test if self.strategies else self.function
        )
        return body

    def written_cases(self) -> list[Case]:
        """The cases that `@example` or `pytest.mark.parametrize` spell out."""
        if self.strategies:
            examples = getattr(self.function, "hypothesis_explicit_examples", [])
            return [dict(zip(self.strategies, e.args, strict=False)) | e.kwargs for e in examples]
        tables = []
        for mark in getattr(self.function, "pytestmark", []):
            if mark.name == "parametrize":
                names, rows = mark.args
                names = re.findall(r"\w+", names) if isinstance(names, str) else names
                rows = [_row(row, len(names)) for row in rows]
                tables.append([list(zip(names, row, strict=True)) for row in rows])
        return [dict(itertools.chain(*choice)) for choice in itertools.product(*tables)]


def _row(row: Any, width: int) -> Any:
    if hasattr(row, "marks"):  # pytest.param(...)
        return row.values
    return [row] if width == 1 else row


@dataclass(frozen=True)
class ExerciseFile:
    """An imported exercise or written question."""

    assignment: Assignment
    path: Path
    module: ModuleType

    @property
    def id(self) -> str:
        return exercise_id(self.path)

    @property
    def title(self) -> str:
        return inspect.cleandoc(self.module.__doc__ or "").partition("\n")[0]

    @property
    def story(self) -> str:
        return inspect.cleandoc(self.module.__doc__ or "").partition("\n")[2].strip()

    @property
    def question(self) -> Question | None:
        question = getattr(self.module, "question", None)
        return question if isinstance(question, Question) else None

    @property
    def exercise(self) -> Exercise:
        exercise: Exercise = self.module.exercise
        return exercise

    @property
    def starter(self) -> Mistake:
        assert self.exercise.planted  # _validate saw to it
        return self.exercise.planted

    @property
    def name(self) -> str:
        return str(self.starter.code.__name__)

    @property
    def rights(self) -> list[Any]:
        return [self.exercise.reference, *self.exercise.rights]

    @property
    def wrongs(self) -> list[Mistake]:
        return [self.starter, *self.exercise.mistakes]

    @cached_property
    def tests(self) -> list[HiddenTest]:
        others = [*self.rights, *(w.code for w in self.wrongs), *self.exercise.suspects]
        return [
            HiddenTest(value)
            for name, value in vars(self.module).items()
            if name.startswith("test_") and callable(value) and value not in others
        ]

    def source(self, code: Any, name: str | None = None) -> Source:
        try:
            return source_of(code, self.assignment.folder.parent, name)
        except LookupError as error:
            raise UserError(str(error)) from None

    def answer_source(self, code: Any) -> Source:
        """A known answer as a student would write it, under the exercise's name."""
        source = self.source(code, self.name)
        if self.name in source.helper_names:
            raise self.error(f"{code.__name__} calls another {self.name}; write it out", code)
        return source

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the code of the tests and the known answers, but not with the story."""
        exercise = self.exercise
        codes = [test.function for test in self.tests] + self.rights
        codes += [known.code for known in self.wrongs] + [s.code for s in exercise.subjects]
        texts = [self.source(code).text() for code in codes] + [w.id for w in self.wrongs]
        texts += [f"{s.right} {s.description}" for s in exercise.subjects]
        texts.append(repr((exercise.tolerance, exercise.unordered, sorted(exercise.open_laws))))
        return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:20]

    def error(self, problem: str, code: Any = None) -> UserError:
        """An error at the definition of `code`, or else at the exercise's declaration."""
        starts = [rf"(def|class) {code.__name__}\b"] if code else []
        lines = list(enumerate(self.path.read_text("utf-8-sig").split("\n"), 1))
        found = (
            number
            for start in (*starts, r"(exercise|question)\b")
            for number, text in lines
            if re.match(start, text)
        )
        return UserError(f"{self.path}, line {next(found, 1)}: {problem}")

    def blame(self, error: BaseException, lead: str, code: Any = None) -> UserError:
        """An exception, at the line of the course that raised it, or else at `code`."""
        root = self.assignment.folder.parent
        found = located(error, root, lead)
        return found if str(found).startswith(str(root)) else self.error(str(found), code)


def exercise_id(path: Path) -> str:
    return path.stem.lower().replace("_", "-")


def exercise_paths(assignment: Assignment) -> list[Path]:
    """In the lesson's order. Those that the lesson does not place come last."""
    lesson = assignment.folder / "lesson.md"
    if not lesson.is_file():
        raise UserError(f"{lesson} is missing")
    paths = [p for p in sorted(assignment.folder.glob("[!_.]*.py")) if p.name != "conftest.py"]
    by_id = {exercise_id(path): path for path in paths}
    placed: dict[str, Path] = {}
    for number, line in enumerate(_lines(lesson), 1):
        if not re.match(r"\s*<!--\s*exercise\b", line, re.IGNORECASE):
            continue
        where, found = f"{lesson}, line {number}", PLACEHOLDER.match(line)
        if not found:
            raise UserError(f"{where}: expected `<!-- exercise: its-id -->` alone on its line")
        if found[1] not in by_id:
            raise UserError(f"{where}: {unknown('exercise', found[1], by_id)}")
        if found[1] in placed:
            raise UserError(f"{where}: {found[1]} is placed twice")
        placed[found[1]] = by_id[found[1]]
    return list((placed | by_id).values())


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not readable as text; save it as UTF-8") from None


def load_assignment(assignment: Assignment) -> list[ExerciseFile]:
    return [load_file(assignment, path) for path in exercise_paths(assignment)]


def load_exercise(assignment: Assignment, name: str) -> ExerciseFile:
    for path in exercise_paths(assignment):
        if exercise_id(path) == name:
            return load_file(assignment, path)
    raise UserError(f"{assignment.id} has lost the file of {name}; run `bughunt build`")


def load_file(assignment: Assignment, path: Path) -> ExerciseFile:
    _activate(assignment.course.root)
    name = re.sub(r"\W", "_", f"bughunt_exercise_{assignment.id}_{path.stem}")
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except SyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        raise located(error, assignment.folder.parent) from None
    file = ExerciseFile(assignment, path, module)
    for problem, code in _mistakes(file):
        raise file.error(problem, code)
    return file


def located(error: BaseException, root: Path, lead: str = "") -> UserError:
    """An author's exception, at the innermost line of the course's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).is_relative_to(root)]
    where = f"{ours[-1].filename}, line {ours[-1].lineno}: " if ours else ""
    return UserError(f"{where}{lead}{type(error).__name__}: {' '.join(str(error).split())}")


def _activate(root: Path) -> None:
    """Make this course's packages importable, and forget those of any other course."""
    folders = [root / "solutions", root / "assignments"]
    if _active == folders:
        return
    for name, module in list(sys.modules.items()):
        location = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if location and any(Path(location).is_relative_to(folder) for folder in _active):
            del sys.modules[name]
    stale = {str(folder) for folder in (*_active, *folders)}
    sys.path[:] = [*map(str, folders), *(entry for entry in sys.path if entry not in stale)]
    _active[:] = folders


def _mistakes(file: ExerciseFile) -> Iterator[tuple[str, Any]]:
    if not file.title:
        yield "the file needs a docstring, whose first line is the title", None
    if file.question:
        return
    exercise = getattr(file.module, "exercise", None)
    if not isinstance(exercise, Exercise):
        yield "expected `exercise = Exercise(...)`; start a helper file's name with _", None
        return
    if exercise.planted is None:
        yield "there is no @exercise.starter(id, advice)", None
    if exercise.reference is None:
        yield "there is no right answer: pass reference=, or use @exercise.solution", None
    yield from _mistakes_in_answers(file)
    if exercise.kind == "test":
        if {subject.right for subject in exercise.subjects} != {True, False}:
            yield "write-the-test needs both @exercise.accepts and @exercise.rejects", None
    elif not file.tests:
        yield "there is no test_ function", None
    for test in file.tests:
        if not test.title:
            yield f"{test.name} needs a docstring, which learners see as its title", test.function
        try:
            written = test.written_cases()
        except (TypeError, ValueError):
            yield f"each row that parametrizes {test.name} needs one value per name", test.function
            return
        given = {"answer", *(test.strategies or next(iter(written), {}))}
        if any({"answer", *case} != given for case in written):
            yield f"each @example of {test.name} must give just what @given does", test.function
        if set(inspect.signature(test.body).parameters) != given:
            problem = f"{test.name} must take `answer`, and either drawn or parametrized values"
            yield problem, test.function


def _mistakes_in_answers(file: ExerciseFile) -> Iterator[tuple[str, Any]]:
    exercise = file.exercise
    reference, starter = exercise.reference, file.starter.code
    home = getattr(sys.modules.get(getattr(reference, "__module__", "")), "__file__", None) or ""
    ours = Path(home).is_relative_to(file.assignment.folder.parent)
    if not ours or not getattr(reference, "__name__", "").isidentifier():
        yield "the right answer must be a `def` or a class written under solutions/", None
    if inspect.isfunction(reference) and inspect.isfunction(starter):
        counts = {len(inspect.signature(code).parameters) for code in (reference, starter)}
        if len(counts) > 1:
            yield "the starter must take the same arguments as the right answer", starter
    names = [wrong.id for wrong in file.wrongs]
    for index, wrong in enumerate(file.wrongs):
        if wrong.id in names[:index]:
            yield f"another wrong answer is already called {wrong.id!r}", wrong.code
    if not isinstance(exercise.tolerance, tuple | list) or len(exercise.tolerance) != 2:
        yield "tolerance= takes two numbers, absolute and relative, such as (1e-9, 1e-6)", None
