"""The students in a bulk download from Canvas, Moodle, Blackboard or Brightspace."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from bughunt.intake.entries import Entry
from bughunt.intake.handin import Attempt, Batch, listed
from bughunt.intake.kinds import could_be_work
from bughunt.intake.limits import Unreadable
from bughunt.intake.lms_names import READERS, Label, Lms
from bughunt.intake.times import in_zone
from bughunt.submission import Origin

Labelled = list[tuple[Label, Entry]]

_RECEIPT_NAME = re.compile(r"[^:\n]+: *(.*) \(([^()\n]+)\)\s*$", re.M)
_RECEIPT_TIME = re.compile(r"\b(\d\d?):(\d\d):(\d\d)\b.* ([A-Z]{3,4})\b")
_RESUBMITTED = re.compile(r"(?:-[0-9]+)+(?=\.\w+\Z)")


def lms_batch(entries: list[Entry]) -> Batch | None:
    """None unless these are the entries of an LMS download."""
    for lms, read in READERS.items():
        labels = [(read(entry.name), entry) for entry in entries]
        labelled = [(label, entry) for label, entry in labels if label]
        strays = [entry for label, entry in labels if not label]
        if labelled and len(labelled) >= sum(map(could_be_work, strays)) and _adds_up(labelled):
            batch = _batch(lms, labelled)
            if lms == "brightspace":
                strays = [entry for entry in strays if entry.name != "index.html"]
            batch.strays = strays
            return batch
    return None


def _adds_up(labelled: Labelled) -> bool:
    """Names like kim_2027_1_hw.ipynb only resemble a download: they would merge the whole class."""
    people = {(label.student, label.name) for label, _ in labelled}
    uploads = [(label.student, label.upload) for label, _ in labelled if label.upload]
    return len(people) == len(dict(people)) and len(uploads) == len(set(uploads))


def _batch(lms: Lms, labelled: Labelled) -> Batch:
    batch = Batch()
    if lms == "blackboard":
        labelled = _with_receipts(labelled)
    by_student: dict[str, Labelled] = defaultdict(list)
    for label, entry in labelled:
        by_student[label.student].append((label, entry))
    for student, files in by_student.items():
        groups = _by_upload(files) if lms == "canvas" else _by_time(files)
        batch.students[student] = [_attempt(lms, group) for group in groups]

    if any(student.startswith("anon_") for student in by_student) and lms == "canvas":
        batch.notes.append(
            "This Canvas download is anonymous, so its ids match no row of the grade sheet. "
            "Download it again once the names are shown."
        )
    undated = [label.entry for label, _ in labelled if not label.time]
    if undated and lms == "brightspace":
        batch.notes.append(f"The date could not be read, so is unknown, in: {listed(undated)}.")
    return batch


def _attempt(lms: Lms, files: Labelled) -> Attempt:
    label = files[0][0]
    origin = Origin(
        label.student,
        label.name,
        lms,
        label.entry,
        submitted_at=label.time,
        marked_late=any(label.late for label, _ in files),
    )
    # A Blackboard receipt is the one file of an attempt with no name of the student's.
    return Attempt(origin, [entry for label, entry in files if lms != "blackboard" or label.file])


def _by_time(files: Labelled) -> list[Labelled]:
    times = [label.time for label, _ in files if label.time]
    if len(times) < len(files):
        return [files]
    # Zones order the hour that repeats in autumn, but only times that all have one compare.
    zoned = all(time.tzinfo for time in times)
    groups = defaultdict(list)
    for time, pair in zip(times, files, strict=True):
        groups[time if zoned else time.replace(tzinfo=None)].append(pair)
    return [groups[time] for time in sorted(groups)]


def _by_upload(files: Labelled) -> list[Labelled]:
    """Canvas gives no time, but a file handed in again gains a number and a higher id."""
    groups: dict[int, Labelled] = defaultdict(list)
    seen: dict[str, int] = defaultdict(int)
    for label, entry in sorted(files, key=lambda pair: -(pair[0].upload or 0)):
        name = _RESUBMITTED.sub("", label.file or "")
        groups[seen[name]].append((label, entry))
        seen[name] += 1
    return [groups[age] for age in sorted(groups, reverse=True)]


def _with_receipts(labelled: Labelled) -> Labelled:
    """Split `<assignment>_<username>`, either of which may hold underscores, and add the zone."""
    receipts: dict[str, Label] = {}
    titles = set()
    for label, entry in labelled:
        if not label.file:
            with suppress(Unreadable):
                receipt = _receipt(label, entry.read(2000).decode(errors="replace"))
                receipts[label.entry] = receipt
                if receipt.student != label.student:
                    titles.add(label.student.removesuffix(receipt.student))
    names = {receipt.student: receipt.name for receipt in receipts.values() if receipt.name}
    title = titles.pop() if len(titles) == 1 else _shared_words(labelled)

    def complete(label: Label) -> Label:
        receipt = receipts.get(label.entry, label)
        student = receipt.student if receipt.name else label.student.removeprefix(title)
        return replace(label, student=student or title, name=names.get(student), time=receipt.time)

    return [(complete(label), entry) for label, entry in labelled]


def _shared_words(labelled: Labelled) -> str:
    columns = zip(*(label.student.split("_")[:-1] for label, _ in labelled), strict=False)
    return "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))


def _receipt(label: Label, text: str) -> Label:
    # Only the heading: the student's own words come further down.
    heading = "\n".join(text.splitlines()[:3])
    person = _RECEIPT_NAME.match(heading)
    if person and label.student.endswith(f"_{person[2]}"):
        label = replace(label, student=person[2], name=person[1] or person[2])
    clock = _RECEIPT_TIME.search(heading)
    if clock and (time := label.time):
        hour, minute, second = map(int, clock.groups()[:3])
        if (hour % 12, minute, second) == (time.hour % 12, time.minute, time.second):
            label = replace(label, time=in_zone(time, clock[4]))
    return label
