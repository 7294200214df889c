"""What kind of file a name promises."""

import re

from bughunt.intake.entries import Entry
from bughunt.intake.limits import Unreadable
from bughunt.intake.notebook import is_script_name

_OTHER_ARCHIVE = re.compile(r"\.(?:rar|7z|tar|tgz|gz|bz2|xz)\Z", re.I)
_DOCUMENT = re.compile(r"\.(?:pdf|html?|docx?|odt|rtf|pages)\Z", re.I)
_SUFFIX = re.compile(
    r"(?<=.)(?:\.(?:ipynb|py|txt|json|zip|rar|7z|tar|tgz|gz|bz2|xz|pdf|html?|docx?|odt|rtf|pages))"
    r"{1,3}\Z",
    re.I | re.S,
)
_NOTEBOOK_START = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{.*?"(?:cells|nbformat|worksheets|kernelspec)"\s*:', re.S
)


def stem(entry: Entry) -> str:
    """The name without the endings that we know, so that ada.lovelace keeps its dot."""
    return entry.name if entry.is_folder else _SUFFIX.sub("", entry.name)


def is_zip(entry: Entry) -> bool:
    return not entry.is_folder and entry.name.lower().endswith(".zip")


def is_other_archive(entry: Entry) -> bool:
    return _OTHER_ARCHIVE.search(entry.name) is not None and ".csv." not in entry.name


def is_document(entry: Entry) -> bool:
    return _DOCUMENT.search(entry.name) is not None


def is_notebook(entry: Entry) -> bool:
    """By its name or, whatever it was renamed to, by how it starts."""
    if entry.is_folder or is_document(entry) or is_zip(entry) or is_other_archive(entry):
        return False
    if ".ipynb" in entry.name.lower() or is_script_name(entry.name):
        return True
    try:
        return _NOTEBOOK_START.match(entry.read(2000)) is not None
    except Unreadable:
        return False


def could_be_work(entry: Entry) -> bool:
    return (
        entry.is_folder
        or entry.refusal is not None
        or is_zip(entry)
        or is_other_archive(entry)
        or is_notebook(entry)
    )
