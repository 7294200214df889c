"""A table's column of times."""

from collections.abc import Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from bughunt.course.times import NUMERIC, parse_time
from bughunt.reports.tables import Row, Table


def read_dates(table: Table, written: Mapping[Row, str], zone: ZoneInfo) -> dict[Row, datetime]:
    """Read a column of times. One date such as 13/02/2027 settles the order for all."""
    numeric = {row: found for row, text in written.items() if (found := NUMERIC.search(text))}
    day_first = [row for row, found in numeric.items() if int(found[1]) > 12]
    month_first = [row for row, found in numeric.items() if int(found[3]) > 12]
    if day_first and month_first:
        row, other = month_first[0], day_first[0]
        problem = f"{written[row]!r} has the month first, but line {other.line} has the day first"
        raise table.error(row, problem)
    order = bool(day_first) if day_first or month_first else None
    moments = {}
    for row, text in written.items():
        try:
            moments[row] = parse_time(text, zone, order)
        except ValueError as error:
            raise table.error(row, str(error)) from None
    return moments
