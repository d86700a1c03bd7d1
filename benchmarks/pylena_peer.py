"""Times pylena, which has no build after Python 3.13, in an interpreter of its own."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np

from timing import Timed, least_time


class Pylena:
    """Starts this file in `python`, the path of an interpreter that has pylena."""

    def __init__(self, python: str) -> None:
        self._process = subprocess.Popen(
            [python, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def max_tree(self, connectivity: int = 4) -> Callable[[np.ndarray], Timed]:
        return partial(self._time, connectivity=connectivity)

    def _time(self, image: np.ndarray, connectivity: int) -> Timed:
        # Plain bytes, as the two sides may have different versions of numpy.
        pickle.dump((image.tobytes(), image.shape, connectivity), self._process.stdin)
        self._process.stdin.flush()
        return Timed(pickle.load(self._process.stdout))


def serve() -> None:
    import pylena

    while sys.stdin.buffer.peek(1):
        pixels, shape, connectivity = pickle.load(sys.stdin.buffer)
        image = np.frombuffer(pixels, np.uint8).reshape(shape).copy()
        seconds = least_time(partial(pylena.morpho.maxtree, image, connectivity))
        pickle.dump(seconds, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    serve()
