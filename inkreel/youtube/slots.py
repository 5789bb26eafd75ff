"""The weekly times at which the owner's videos come out."""

import re
from collections.abc import Collection
from datetime import UTC, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from inkreel.errors import InvalidInput

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MIN_GAP = timedelta(minutes=30)


def parse_slots(text: str) -> list[tuple[int, time]]:
    """Read `tue 18:00, sat 9:30` as weekdays and times, in the week's order."""
    slots = set()
    for part in text.lower().split(","):
        found = re.fullmatch(r"\s*([a-z]{3,})\s+([01]?\d|2[0-3]):([0-5]\d)\s*", part)
        days = [number for number, day in enumerate(_DAYS) if found and day.startswith(found[1])]
        if not (found and days):
            raise InvalidInput(f"{text!r} is not a list of weekly times, such as fri 18:00.")
        slots.add((days[0], time(int(found[2]), int(found[3]))))
    return sorted(slots)


def next_free_slot(
    slots: str, zone: ZoneInfo, after: datetime, taken: Collection[datetime]
) -> datetime:
    """Return the next free slot, in UTC. Slots keep their local time when summer time changes."""
    weekly, today = parse_slots(slots), after.astimezone(zone).date()
    days = (today + timedelta(days=ahead) for ahead in count())
    moments = (
        datetime.combine(day, hour, zone).astimezone(UTC)
        for day in days
        for weekday, hour in weekly
        if weekday == day.weekday()
    )
    return next(moment for moment in moments if moment > after and is_free(moment, taken))


def is_free(moment: datetime, taken: Collection[datetime]) -> bool:
    return all(abs(moment - other) >= _MIN_GAP for other in taken)
