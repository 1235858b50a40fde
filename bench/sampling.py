"""Repeats a measurement, fewer times the slower it is."""

import time
from collections.abc import Callable
from statistics import median
from typing import TypeVar

Sample = TypeVar("Sample")
FEWEST, MOST = 3, 500


def sample(measure: Callable[[], Sample], seconds: float) -> list[Sample]:
    """Measures for about that long, after one run that only warms the caches."""
    measure()
    samples: list[Sample] = []
    end = time.monotonic() + seconds
    while len(samples) < FEWEST or (len(samples) < MOST and time.monotonic() < end):
        samples.append(measure())
    return samples


def side_by_side(
    commands: dict[str, list[str]], measure: Callable[[list[str]], float], seconds: float
) -> dict[str, float]:
    """The median for each command, with about that long for each.

    They take turns, so that a slow spell of the machine does not fall on one side of a ratio.
    """
    rounds = sample(lambda: {name: measure(command) for name, command in commands.items()}, seconds * len(commands))
    return {name: median(figures[name] for figures in rounds) for name in commands}
