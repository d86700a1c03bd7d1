"""How many cores a job may keep busy, and the one place that tells the libraries."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import cv2
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

_lock = threading.Lock()
_shares: list[int] = []
"""Of the jobs that are running in this process."""
_restore = ExitStack()


def count() -> int:
    """The running job's share, or else all that this process may use."""
    with _lock:
        return _shares[0] if _shares else cv2.getNumberOfCPUs()


@contextmanager
def share(cores: int | None = None) -> Iterator[None]:
    """Hold OpenCV and the decoder to `cores`, by default all, and BLAS to one.

    Our matrices are small, and idle BLAS threads spin on the core that decodes. The settings are
    the whole process's, so the first job to begin makes them, and the last to end undoes them.
    """
    with _lock:
        if not _shares:
            _restore.enter_context(threadpool_limits(1, "blas"))
            if cores is not None:
                _restore.callback(cv2.setNumThreads, cv2.getNumThreads())
                cv2.setNumThreads(cores if cores > 1 else 0)  # On macOS, only 0 is obeyed.
        _shares.append(cores or cv2.getNumberOfCPUs())
    try:
        yield
    finally:
        with _lock:
            _shares.pop()
            if not _shares:
                _restore.close()
