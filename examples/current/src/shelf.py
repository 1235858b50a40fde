"""Reserve spare seed packets at an allotment club."""


def reserve(shelf: dict[str, str], packet: str, member: str) -> str:
    """Hold a packet for a member, unless it is held already.

    >>> shelf = {}
    >>> reserve(shelf, "runner beans", "plot 4")
    'runner beans: held for plot 4'
    >>> reserve(shelf, "runner beans", "plot 9")
    'runner beans: already held'
    """
    if packet in shelf:
        return f"{packet}: already held"
    shelf[packet] = member
    return f"{packet}: held for {member}"
