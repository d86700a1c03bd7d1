"""Times calls beside each other, so that a change in the machine's pace affects them alike."""

import time
from collections.abc import Callable

LEAST_ROUNDS = 3
LEAST_SECONDS = 0.3
LONG_SECONDS = 4
"""A race that has lasted this long has no need of more rounds."""


def race(*calls: Callable[[], object]) -> list[float]:
    """The least seconds that each call took, with freeing its result, over alternating rounds."""
    best = [float("inf")] * len(calls)
    start, rounds = time.perf_counter(), 0
    while time.perf_counter() - start < (LEAST_SECONDS if rounds >= LEAST_ROUNDS else LONG_SECONDS):
        for place, call in enumerate(calls):
            before = time.perf_counter()
            call()
            best[place] = min(best[place], time.perf_counter() - before)
        rounds += 1
    return best


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
