"""Lend out the club's tools."""

from datetime import date, timedelta

LOAN_LENGTH = timedelta(days=3)


def borrow(loans: dict[str, date], tool: str, today: date) -> str:
    """Lend a tool, unless it is out.

    >>> loans = {}
    >>> borrow(loans, "spade", date(2026, 3, 2))
    'spade: due on 2026-03-05'
    >>> borrow(loans, "spade", date(2026, 3, 3))
    'spade: out until 2026-03-05'
    """
    if tool in loans:
        return f"{tool}: out until {loans[tool]}"
    loans[tool] = today + LOAN_LENGTH
    return f"{tool}: due on {loans[tool]}"


def overdue(loans: dict[str, date], today: date) -> list[str]:
    """The tools that should be back by now.

    >>> overdue({"hoe": date(2026, 3, 1), "rake": date(2026, 3, 9)}, date(2026, 3, 2))
    ['hoe']
    """
    return sorted(tool for tool, due in loans.items() if due < today)
