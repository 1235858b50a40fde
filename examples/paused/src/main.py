"""Reserve spare seed packets at an allotment club."""

from dataclasses import dataclass
from datetime import date, timedelta

HOLD_LENGTH = timedelta(days=7)


@dataclass(frozen=True)
class Hold:
    """One member's claim on a packet."""

    member: str
    since: date


def reserve(shelf: dict[str, Hold], packet: str, member: str, today: date) -> str:
    """Hold a packet for a member, unless it is held already.

    >>> shelf = {}
    >>> reserve(shelf, "runner beans", "plot 4", date(2026, 3, 2))
    'runner beans: held for plot 4'
    >>> reserve(shelf, "runner beans", "plot 9", date(2026, 3, 3))
    'runner beans: already held until 2026-03-09'
    """
    if hold := shelf.get(packet):
        return f"{packet}: already held until {hold.since + HOLD_LENGTH}"
    shelf[packet] = Hold(member, today)
    return f"{packet}: held for {member}"
