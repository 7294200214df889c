"""How a class's work is laid out: by an LMS, by nbgrader, or a folder or a file per student."""

import re
from collections.abc import Callable
from contextlib import suppress

from bughunt.intake.entries import Entry
from bughunt.intake.expected import Expected, Likeness
from bughunt.intake.handin import Attempt, Batch, listed
from bughunt.intake.kinds import could_be_work, is_document, is_zip, stem
from bughunt.intake.limits import Allowance, TooMuch, Unreadable
from bughunt.intake.lms import lms_batch
from bughunt.intake.search import SetAside, search
from bughunt.intake.times import nbgrader_time
from bughunt.submission import Origin

_EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


def find_students(
    root: Entry, name: str, expected: Expected, *, zipped: bool, unzip: Callable[[Entry], Entry]
) -> Batch:
    """The students in `root`, a folder or zip called `name`."""
    entries = root.children()
    top = [entry for entry in entries if not entry.is_clutter]
    batch = _laid_out(top, name, expected, zipped, unzip)
    batch.strays += [entry for entry in entries if entry.is_clutter]
    return batch


def _laid_out(
    top: list[Entry], name: str, expected: Expected, zipped: bool, unzip: Callable[[Entry], Entry]
) -> Batch:
    if batch := _known_layout(top, name, expected):
        return batch

    work = [entry for entry in top if could_be_work(entry)]
    if len(work) == 1 and (work[0].is_folder or is_zip(work[0])):
        wrapper = work[0]
        with suppress(Unreadable):
            inner = _contents(wrapper if wrapper.is_folder else unzip(wrapper))
            batch = _known_layout(inner, wrapper.name, expected)
            # Zipping a folder wraps it. On disk, a lone folder is usually a class of one.
            wraps = wrapper.is_folder and (zipped or wrapper.name == expected.assignment)
            if not batch and wraps and _is_a_class(inner, expected):
                batch = _plain(inner)
            if batch:
                batch.strays += [entry for entry in top if entry is not wrapper]
                return batch
    # Several loose downloads of one name are more likely several students' than one's.
    if (zipped or len(_named_as_released(top, expected)) == 1) and _is_one_students(top, expected):
        return Batch({name: [Attempt(Origin(name), top)]})
    return _plain(top)


def _contents(folder: Entry) -> list[Entry]:
    """A folder that cannot be listed is reported when its student's turn comes."""
    with suppress(Unreadable):
        if folder.is_folder:
            return [entry for entry in folder.children() if not entry.is_clutter]
    return []


def _known_layout(entries: list[Entry], name: str, expected: Expected) -> Batch | None:
    for entry in entries:
        if entry.is_folder and entry.name == "submitted":
            inner = _contents(entry)
            if any(child.is_folder for child in inner) or not inner:
                batch = _nbgrader(inner, expected)
                if beside := [other.path for other in entries if other is not entry]:
                    batch.notes.append(f"Only {entry.path} was read, not {listed(beside)}.")
                return batch
    if download := lms_batch(entries):
        return download
    if name == "submitted" or _came_through_nbgrader(entries, expected):
        return _nbgrader(entries, expected)
    return None


def _named_as_released(entries: list[Entry], expected: Expected) -> set[str]:
    own_name = re.compile(rf"{re.escape(expected.assignment)}(?: ?\(\d+\))?", re.I)
    return set(filter(own_name.fullmatch, map(stem, entries)))


def _is_one_students(entries: list[Entry], expected: Expected) -> bool:
    """Whether this is the release, or the notebook under its own name, with no one's beside it."""
    released = _named_as_released(entries, expected)
    return bool(released) and not any(
        _holds_a_notebook(entry, expected)
        for entry in entries
        if stem(entry) not in released and stem(entry) not in expected.others
    )


def _holds_a_notebook(entry: Entry, expected: Expected) -> bool:
    if not entry.is_folder:
        return could_be_work(entry)
    try:
        # Not any script will do: a release carries its helpers as scripts.
        return any(
            found.hides_work
            if isinstance(found, SetAside)
            else expected.recognise(found.cells) is not Likeness.UNRELATED
            for found in search([entry], Allowance())
        )
    except TooMuch:
        return True


def _is_a_class(entries: list[Entry], expected: Expected) -> bool:
    work = [entry for entry in entries if could_be_work(entry)]
    several = len({stem(entry) for entry in work}) > 1 or any(entry.is_folder for entry in work)
    return several and not _is_one_students(entries, expected)


def _plain(entries: list[Entry]) -> Batch:
    """A folder or a file per student. Files that differ only in their ending are one student's."""
    batch = Batch()
    work = [entry for entry in entries if could_be_work(entry)]
    students = {stem(entry) for entry in work}
    # Among students' folders a PDF is the instructor's; among students' files it is a student's.
    if not work or not all(entry.is_folder for entry in work):
        students |= {stem(entry) for entry in entries if is_document(entry)}
    for entry in entries:
        student = stem(entry)
        if student in students and "/" not in student:
            attempts = batch.students.setdefault(student, [Attempt(Origin(student), [])])
            attempts[0].entries.append(entry)
        else:
            batch.strays.append(entry)
    return batch


def _came_through_nbgrader(entries: list[Entry], expected: Expected) -> bool:
    """Students also make folders named after assignments, but not all of them and nothing else."""
    assignments = {expected.assignment, *expected.others}
    uniform, seen = True, False
    for entry in entries:
        for child in _contents(entry):
            seen = True
            if child.is_folder and child.name in assignments:
                if _is_stamped(child):
                    return True
            else:
                uniform = False
    return seen and uniform


def _is_stamped(folder: Entry) -> bool:
    return any(entry.name == "timestamp.txt" for entry in _contents(folder))


def _nbgrader(entries: list[Entry], expected: Expected) -> Batch:
    batch = _plain(entries)
    absent = []
    for student, (attempt,) in list(batch.students.items()):
        handed_in = [
            child
            for entry in attempt.entries
            for child in (_contents(entry) if entry.is_folder else [entry])
        ]
        folders = {entry.name: entry for entry in handed_in if entry.is_folder}
        rest = [
            entry
            for entry in handed_in
            if entry.name != expected.assignment
            and not (entry.is_folder and (entry.name in expected.others or _is_stamped(entry)))
        ]
        if expected.assignment in folders:
            batch.students[student] = [_collected(student, folders[expected.assignment], rest)]
        elif rest:
            batch.students[student] = [Attempt(attempt.origin, rest)]
        elif handed_in:
            absent.append(student)
            del batch.students[student]
    if absent:
        batch.notes.append(f"Left out, having handed in only other assignments: {listed(absent)}.")
    return batch


def _collected(student: str, folder: Entry, beside: list[Entry]) -> Attempt:
    exchange_files = {}
    for entry in _contents(folder):
        if entry.name in _EXCHANGE_FILES and not entry.is_folder:
            with suppress(Unreadable):
                exchange_files[entry.name] = entry.read(1000).decode(errors="replace")
    origin = Origin(
        student,
        lms="nbgrader",
        entry=student,
        submitted_at=nbgrader_time(exchange_files.get("timestamp.txt", "")),
        exchange_files=exchange_files,
    )
    return Attempt(origin, [folder, *beside])
