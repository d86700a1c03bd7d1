"""Executors for batches: processes on this machine, or a Dask cluster."""

import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from vidglean.errors import InputError

CONNECTION_SECONDS = 10


class Processes(ThreadPoolExecutor):
    """Worker processes that end with their parent, and of which one may die without the rest.

    A ProcessPoolExecutor fails all its calls when one worker dies, so each thread here has a pool
    of one. They are spawned, since OpenCV's and FFmpeg's threads do not survive a fork.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._held_end = self._context.Pipe(duplex=False)
        self._pools: dict[int, ProcessPoolExecutor] = {}

    def submit[**P, T](
        self, call: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        def in_a_process() -> T:
            thread = threading.get_ident()
            if thread not in self._pools:
                self._pools[thread] = ProcessPoolExecutor(
                    1, self._context, _follow_parent, (self._lifeline,)
                )
            try:
                return self._pools[thread].submit(call, *args, **kwargs).result()
            except BrokenProcessPool:
                self._pools.pop(thread).shutdown()
                raise OSError("its process ended abruptly, perhaps for lack of memory") from None

        return super().submit(in_a_process)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Calls that are still running are not waited for, but ended."""
        super().shutdown(wait=False, cancel_futures=True)
        self._held_end.close()
        super().shutdown()
        for pool in self._pools.values():
            pool.shutdown()
        self._lifeline.close()


def _follow_parent(lifeline: Connection) -> None:
    """An orphan would go on writing where the next run does. Ctrl-C is the parent's to handle."""

    def wait_and_end() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_end, daemon=True).start()


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """The workers of the Dask scheduler at `address`."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'vidglean[dask]'") from None
    try:
        client = distributed.Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        # The calls write files, so an earlier call's result must not stand in for one.
        yield client.get_executor(pure=False)
