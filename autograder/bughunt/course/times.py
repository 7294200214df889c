"""Times as people and spreadsheets spell them. What could mean two moments is refused."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d\d)(?![\d:])")
"""A date with its year last, where the day may be the first number or the second."""
_ISO = "write it as 2027-02-01 23:59"


def parse_time(text: str, zone: ZoneInfo, day_first: bool | None = None) -> datetime:
    """A date with a time of day. Raises ValueError with the cause."""
    numeric = NUMERIC.search(text)
    if numeric and day_first is None:
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise ValueError(f"{text!r} could have the day or the month first; {_ISO}")
        day_first = first > 12
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?", text):  # spares a slow import
            moment = datetime.fromisoformat(text)
        else:
            moment = _spelt(text, zone, bool(numeric and day_first))
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a date with a time; {_ISO}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def parse_deadline(text: str, zone: ZoneInfo) -> datetime:
    """A date alone means the end of that day."""
    try:
        return parse_time(text, zone)
    except ValueError as error:
        try:
            return parse_time(f"{text} 23:59:59", zone)
        except ValueError:
            raise error from None


def _spelt(text: str, zone: ZoneInfo, day_first: bool) -> datetime:
    from dateutil import parser, tz

    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return tz.tzoffset(None, offset)
        if name is None:
            return zone
        # An abbreviation means different things around the world, so only the course's own count.
        year = datetime.now(UTC).year
        for season in (datetime(year, 1, 1, tzinfo=zone), datetime(year, 7, 1, tzinfo=zone)):
            if season.tzname() == name:
                return tz.tzoffset(name, season.utcoffset() or 0)
        raise ValueError(name)

    # dateutil follows POSIX, where GMT+2 lies west of Greenwich; people mean east.
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    # It also fills gaps from a default, so a gap shows as a difference between two defaults.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=named_zone)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
    )
    if one != other:
        raise ValueError(text)
    return one
