"""Ways through a long stream that hold only a little of it."""

import itertools
import pickle
import zlib
from array import array
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import IO

from vidglean import cores

MOST_THREADS = 4
"""More would only wait for the GIL, each holding a frame."""


def read_ahead[T](items: Generator[T], depth: int = 3) -> Generator[T]:
    """The same items, made up to `depth` ahead on another thread, if there is a core for one."""
    if cores.count() == 1:
        yield from items
        return
    with closing(items), ThreadPoolExecutor(1) as worker:
        pending = deque(worker.submit(next, items) for _ in range(depth))
        while not isinstance(pending[0].exception(), StopIteration):
            pending.append(worker.submit(next, items))
            yield pending.popleft().result()


def mapped[T, Result](call: Callable[[T], Result], items: Iterable[T]) -> Iterator[Result]:
    """As `map`, on a thread for each core. It reads only a little ahead."""
    threads = min(cores.count(), MOST_THREADS)
    if threads == 1:
        yield from map(call, items)
        return
    with ThreadPoolExecutor(threads) as workers:
        yield from workers.map(call, items, buffersize=threads)


def windows[T](items: Iterable[T], size: int, margin: int) -> Iterator[tuple[list[T], range]]:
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


class Spool[T]:
    """A list that waits in a temporary file. It is filled, and then read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._ends = file, array("q", [0])

    def append(self, item: T) -> None:
        self._ends.append(self._ends[-1] + self._file.write(zlib.compress(pickle.dumps(item), 1)))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, place: int) -> T:
        start, end = self._ends[place : place + 2]
        self._file.seek(start)
        item: T = pickle.loads(zlib.decompress(self._file.read(end - start)))
        return item

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))
