"""Ways through a long stream that hold only a little of it."""

import itertools
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")


def read_ahead(items: Generator[T], depth: int = 3) -> Generator[T]:
    """The same items, made up to `depth` ahead on another thread."""
    with closing(items), ThreadPoolExecutor(1) as worker:
        pending = deque(worker.submit(next, items) for _ in range(depth))
        while not isinstance(pending[0].exception(), StopIteration):
            pending.append(worker.submit(next, items))
            yield pending.popleft().result()


def windows(items: Iterable[T], size: int, margin: int) -> Iterator[tuple[list[T], range]]:
    """Overlapping lists, each with the places of the `size` items that are its own.

    Every item is one list's own, and has `margin` neighbours each way there, where the stream does.
    """
    stream = iter(items)
    window: list[T] = []
    first = 0
    while True:
        wanted = first + size + margin
        window += itertools.islice(stream, wanted - len(window))
        if len(window) < wanted:
            if len(window) > first:
                yield window, range(first, len(window))
            return
        yield window, range(first, first + size)
        window, first = window[max(first + size - margin, 0) :], min(first + size, margin)
