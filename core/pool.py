"""This process's worker processes."""

import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from tabletruth.core.memory import OBJECTS_BETWEEN_COLLECTIONS

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}  # or a `queue.py` in the working directory is run in place of Python's
# By owner, since a fork inherits them, and by size, so that no call has to wait for another thread's to resize one.
_POOLS: dict[tuple[int, int], Any] = {}
_LOCK = threading.Lock()


def worker_count(wanted: int | None) -> int:
    from multiprocessing import current_process, parent_process

    if current_process().daemon:  # it may have no children
        return 1
    return wanted or (1 if parent_process() else _cores())  # the caller's own pool has the cores


def pool_of(count: int) -> Any:
    """loky, unlike the standard pools, neither forks a process that has threads nor runs the caller's script again."""
    from multiprocessing.util import Finalize

    from loky import ProcessPoolExecutor

    with _LOCK:
        if (key := (os.getpid(), count)) not in _POOLS:
            with _safe_path():  # loky's helper processes, which start with the first task, do not get `env`
                pool = ProcessPoolExecutor(
                    count, timeout=120, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD | _SAFE_PATH
                )
                pool.submit(int)
            _POOLS[key] = pool
            # At its end, a child of `multiprocessing` waits for its own children. Queues close at priority 10.
            Finalize(None, pool.shutdown, exitpriority=20)
        return _POOLS[key]


def discard_pool(count: int) -> None:
    """The next call gets a new one."""
    _POOLS.pop((os.getpid(), count), None)


@contextmanager
def _safe_path() -> Iterator[None]:
    added = {name: value for name, value in _SAFE_PATH.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]


@cache
def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())  # within a container's quota


def _start_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if os.getppid() == parent or os.name == "posix":  # on Windows a launcher may stand between the two
        threading.Thread(target=end_with_parent, daemon=True).start()
