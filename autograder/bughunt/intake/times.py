"""The times that an LMS or nbgrader writes."""

import re
from datetime import datetime, timedelta, timezone

# Hours east of UTC. Abbreviations that several zones share (CST, IST, AST) are left out, so the
# course's own zone decides for them.
_OFFSETS = {
    "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10,
    "SAST": 2, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "NZST": 12, "NZDT": 13,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11,
}  # fmt: skip
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_BRIGHTSPACE = re.compile(
    r"(?:(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?)|(?P<day_first>\d\d?) (?P<then_month>[a-z]{3})"
    r"[a-z]*\.?),? (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?m\.?)?"
)


def in_zone(time: datetime, abbreviation: str) -> datetime:
    if abbreviation not in _OFFSETS:
        return time
    return time.replace(tzinfo=timezone(timedelta(hours=_OFFSETS[abbreviation])))


def nbgrader_time(text: str) -> datetime | None:
    """From timestamp.txt: 2027-02-01 23:58:07.123456 UTC."""
    time, _, zone = text.strip().rpartition(" ")
    try:
        if zone.isalpha():
            return in_zone(datetime.fromisoformat(time), zone)
        return datetime.fromisoformat(text.strip())
    except ValueError:
        return None


def blackboard_time(stamp: str) -> datetime | None:
    """From a file name: 2027-02-01-23-58-07."""
    try:
        return datetime.fromisoformat(f"{stamp[:10]}T{stamp[11:].replace('-', ':')}")
    except ValueError:
        return None


def brightspace_time(text: str) -> datetime | None:
    """From a folder name: Feb 1, 2027 120 AM, which is 1:20 (strptime would make it 12:00)."""
    if not (parts := _BRIGHTSPACE.fullmatch(text.lower())):
        return None
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    try:
        month = _MONTHS.index(parts["month"] or parts["then_month"]) + 1
        day = int(parts["day"] or parts["day_first"])
        return datetime(int(parts["year"]), month, day, hour, int(parts["minute"]))
    except ValueError:
        return None
