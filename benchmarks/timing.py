"""Times calls beside each other, so that a change in the machine's pace affects them alike."""

import time
from collections.abc import Callable
from typing import NamedTuple

LEAST_ROUNDS = 3
LEAST_SECONDS = 0.3
LONG_SECONDS = 4
"""A race that has lasted this long has no need of more rounds."""
TURN_SECONDS = 0.02
"""A quicker call is repeated for this long, so that it meets warm caches."""


class Timed(NamedTuple):
    """Returned by a call that measures itself, such as one made in another process."""

    seconds: float


def least_time(call: Callable[[], object]) -> float:
    """The least seconds that a call took, with freeing its result, in one turn."""
    best, start = float("inf"), time.perf_counter()
    while (before := time.perf_counter()) - start < TURN_SECONDS:
        if isinstance(result := call(), Timed):
            return result.seconds
        del result
        best = min(best, time.perf_counter() - before)
    return best


def race(*calls: Callable[[], object]) -> list[float]:
    """The least seconds that each call took over alternating rounds."""
    best = [float("inf")] * len(calls)
    start, rounds = time.perf_counter(), 0
    while time.perf_counter() - start < (LEAST_SECONDS if rounds >= LEAST_ROUNDS else LONG_SECONDS):
        best = [min(least, least_time(call)) for least, call in zip(best, calls, strict=True)]
        rounds += 1
    return best


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
