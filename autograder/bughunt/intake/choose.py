"""Which of the files that one student handed in is graded."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from bughunt.intake.expected import Expected, Likeness
from bughunt.intake.handin import Attempt, listed
from bughunt.intake.limits import SUBMISSION_COPIES, Allowance, TooMuch
from bughunt.intake.notebook import is_script_name
from bughunt.intake.script import rejoined
from bughunt.intake.search import Notebook, SetAside, search
from bughunt.intake.work import Work, work_in
from bughunt.submission import Submission

_MOST_NOTES = 20


@dataclass(frozen=True, eq=False)
class _Copy:
    notebook: Notebook
    likeness: Likeness
    expected: Expected

    @cached_property
    def work(self) -> Work:
        return work_in(self.notebook.cells, self.expected.names)

    @cached_property
    def is_worked(self) -> bool:
        released = self.expected.released
        return self.work.adds_to(released, released)

    def yields_to(self, other: "_Copy") -> str | None:
        """Why `other` is graded rather than this, if that is certain."""
        better = other.notebook.path
        if other.is_worked and not self.is_worked:
            return f"is untouched, unlike {better}"
        if other.is_worked and (self.likeness, other.likeness) == (
            Likeness.FRAGMENT,
            Likeness.COPY,
        ):
            return f"holds few of the answers, unlike {better}"
        # Exports add to the text and escape it, so beside a notebook only their code tells.
        export = is_script_name(self.notebook.path) and not is_script_name(better)
        if self.work.adds_to(other.work, self.expected.released, in_prose=not export):
            return None
        return f"holds no work that is not in {better}"


@dataclass
class _Findings:
    """One attempt's different copies of the assignment, and what became of its other files."""

    copies: list[_Copy] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    too_much: str | None = None

    def add(self, copy: _Copy) -> None:
        # Of two that hold the same work, the notebook is better than its export.
        ranked = sorted([*self.copies, copy], key=lambda c: is_script_name(c.notebook.path))
        for loser in ranked[::-1]:
            causes = (loser.yields_to(other) for other in ranked if other is not loser)
            if cause := next(filter(None, causes), None):
                ranked.remove(loser)
                self.set_aside.append(SetAside(loser.notebook.path, cause))
        self.copies = ranked

    @property
    def obstacles(self) -> list[SetAside]:
        return [file for file in self.set_aside if file.hides_work]

    @property
    def holds_work(self) -> bool:
        return bool(self.too_much or self.obstacles or any(c.is_worked for c in self.copies))


def choose(attempts: list[Attempt], expected: Expected) -> Submission:
    """The submission of a student whose attempts are given with the one that counts first."""
    allowance = Allowance()
    counted, findings = 0, _examine(attempts[0], expected, allowance)
    # A later upload of just a PDF, or of the original, does not cancel the work itself.
    for number in range(1, len(attempts)):
        if findings.holds_work:
            break
        other = _examine(attempts[number], expected, allowance)
        if other.holds_work or (other.copies and not findings.copies):
            counted, findings = number, other
    notes = []
    for number, attempt in enumerate(attempts):
        if number != counted:
            cause = "holds no work on this assignment" if number < counted else "does not count"
            files = listed([entry.path for entry in attempt.entries]) or "no file"
            notes.append(f"Set aside: another attempt ({files}), which {cause}.")
    return _submission(attempts[counted], findings, expected, notes)


def _examine(attempt: Attempt, expected: Expected, allowance: Allowance) -> _Findings:
    findings = _Findings()
    try:
        for found in search(attempt.entries, allowance):
            if isinstance(found, SetAside):
                if found.path.rpartition("/")[2] not in attempt.origin.exchange_files:
                    findings.set_aside.append(found)
                continue
            likeness = expected.recognise(found.cells)
            if isinstance(likeness, str):
                cause = f"is the notebook of {likeness}, not of {expected.assignment}"
                findings.set_aside.append(SetAside(found.path, cause))
            elif likeness is Likeness.UNRELATED:
                cause = f"holds neither the lesson nor the answers of {expected.assignment}"
                findings.set_aside.append(SetAside(found.path, cause))
            else:
                findings.add(_Copy(found, likeness, expected))
                if len(findings.copies) > SUBMISSION_COPIES:
                    break
    except TooMuch as error:
        findings.too_much = str(error)
    return findings


def _submission(
    attempt: Attempt, findings: _Findings, expected: Expected, other_attempts: list[str]
) -> Submission:
    problem, named = _problem(findings, expected)
    files = sorted(findings.set_aside, key=lambda file: not file.hides_work)
    notes = other_attempts + [f"Set aside: {file}" for file in files if file not in named]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Set aside: {len(notes) - _MOST_NOTES:,} more."]
    if problem:
        return Submission(attempt.origin, notes=tuple(notes), problem=problem)

    notebook = findings.copies[0].notebook
    origin = replace(attempt.origin, file=notebook.path)
    if origin.lms == "canvas":
        # Canvas matches what is uploaded back to one file, not to a student.
        holders = (e.name for e in attempt.entries if f"{notebook.path}/".startswith(f"{e.path}/"))
        origin = replace(origin, entry=next(holders))
    cells = notebook.cells
    if is_script_name(notebook.path):
        cells = rejoined(cells, expected.cells)
    return Submission(origin, cells, (*notebook.repairs, *notes))


def _problem(findings: _Findings, expected: Expected) -> tuple[str | None, list[SetAside]]:
    """Why nothing can be graded, if so, and the files which that names."""
    copies, obstacles = findings.copies, findings.obstacles[:3]
    if findings.too_much:
        return findings.too_much, []
    if len(copies) > 1:
        names = listed([copy.notebook.path for copy in copies])
        return f"There are different worked copies, and nothing says which is later: {names}.", []
    if copies and obstacles and not copies[0].is_worked:
        causes = " ".join(map(str, obstacles))
        return (
            f"{causes} The copy that can be read, {copies[0].notebook.path}, is untouched.",
            obstacles,
        )
    if copies:
        return None, []
    if not findings.set_aside:
        return "No file was handed in.", []
    if obstacles:
        return " ".join(map(str, obstacles)), obstacles
    # Notebooks say more about what went wrong than the data files around them.
    named = sorted(findings.set_aside, key=lambda file: not file.path.endswith(".ipynb"))[:3]
    causes = " ".join(map(str, named))
    return f"No notebook of {expected.assignment} was handed in. {causes}", named
