"""Dates as people and spreadsheets spell them. What could mean two moments is refused."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from bughunt.reports.tables import Row, Table

_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d\d)(?![\d:])")
_ISO = "write it as 2027-02-01 23:59"


def read_dates(table: Table, written: Mapping[Row, str], zone: ZoneInfo) -> dict[Row, datetime]:
    """Read a column of times. One date such as 13/02/2027 settles the order for all."""
    numeric = {row: found for row, text in written.items() if (found := _NUMERIC.search(text))}
    day_first = [row for row, found in numeric.items() if int(found[1]) > 12]
    month_first = [row for row, found in numeric.items() if int(found[3]) > 12]
    if day_first and month_first:
        row, other = month_first[0], day_first[0]
        problem = f"{written[row]!r} has the month first, but line {other.line} has the day first"
        raise table.error(row, problem)
    moments = {}
    for row, text in written.items():
        found = numeric.get(row)
        if found and not (day_first or month_first) and int(found[1]) != int(found[3]):
            raise table.error(row, f"{text!r} could have the day or the month first; {_ISO}")
        try:
            moments[row] = _moment(text, zone, day_first=bool(found and day_first))
        except (ValueError, OverflowError):
            raise table.error(row, f"{text!r} is not a date with a time; {_ISO}") from None
    return moments


def _moment(text: str, zone: ZoneInfo, day_first: bool) -> datetime:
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
    return one if one.tzinfo else one.replace(tzinfo=zone)
