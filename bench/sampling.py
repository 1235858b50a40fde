"""Repeats a measurement, fewer times the slower it is."""

import time
from collections.abc import Callable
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
