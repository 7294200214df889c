"""Due times and penalties. Sums are done in UTC, where every day has 24 hours."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from bughunt.course.config import Late
from bughunt.course.course import Assignment


def in_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """A time that names no zone is in the course's."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def own_due(assignment: Assignment, extension: timedelta) -> datetime | None:
    due = assignment.due
    return due and (due.astimezone(UTC) + extension).astimezone(assignment.course.zone)


def end_of_grace(due: datetime, late: Late) -> datetime:
    return due.astimezone(UTC) + timedelta(minutes=late.grace_minutes)


def late_penalty(submitted: datetime, due: datetime, late: Late, max_score: float) -> float:
    """The points that each started 24 hours after the grace time cost."""
    overdue = submitted.astimezone(UTC).replace(microsecond=0) - end_of_grace(due, late)
    days = max(0, -(-overdue // timedelta(days=1)))
    percent = min(days * Decimal(repr(late.percent_per_day)), Decimal(repr(late.max_percent)))
    return float(percent * Decimal(repr(max_score)) / 100)
