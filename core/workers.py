"""Spreads a step's work over this machine's cores, or over a Ray cluster."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pydantic import PositiveInt

from tabletruth.core.errors import WorkerError
from tabletruth.core.record import Record
from tabletruth.core.settings import Settings
from tabletruth.core.spool import windows

if TYPE_CHECKING:
    from tabletruth.core.cluster import Cluster

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)
Advance = Callable[[int], object]

# A model's inputs are sorted by length within this many records: enough to make padding rare.
MODEL_WINDOW = 1000
CHUNK = 100
SECONDS_ALONE = 0.3


class WorkSettings(Settings):
    workers: PositiveInt | None = None
    ray: str | None = None


class Step(Protocol[Result_co]):
    """Work whose result for a record does not depend on the other records."""

    signature: dict[str, str]

    def results(self, records: Iterable[Record], advance: Advance) -> Iterator[Result_co]:
        """One for each record, in order."""

    def twin(self) -> "Callable[[], Step[Result_co]]":
        """Can be pickled, and makes the same step on another machine."""

    @property
    def wants_gpu(self) -> bool: ...


_WORKERS: ContextVar[int | None] = ContextVar("workers", default=None)
_CLUSTER: "ContextVar[Cluster | None]" = ContextVar("cluster", default=None)


@contextmanager
def spread_over(workers: int | None = None, ray: str | None = None) -> Iterator[None]:
    """By default, all the cores."""
    settings, cluster = WorkSettings.parse({"workers": workers, "ray": ray}), None
    if settings.ray:
        from tabletruth.core.cluster import Cluster

        cluster = Cluster(settings.ray, settings.workers)
    tokens = _WORKERS.set(settings.workers), _CLUSTER.set(cluster)
    try:
        yield
    finally:
        _WORKERS.reset(tokens[0])
        _CLUSTER.reset(tokens[1])
        if cluster:
            cluster.close()


def results_of(step: Step[Result], records: Iterable[Record], advance: Advance) -> Iterator[Result]:
    cluster = _CLUSTER.get()
    return cluster.results(step, records, advance) if cluster else step.results(records, advance)


def mapped(
    function: Callable[[list[Record]], list[Result]], records: Iterable[Record]
) -> Iterator[tuple[Record, Result]]:
    """Each record with its result, in order. The function gets chunks, perhaps in other processes."""
    try:
        for chunk, results in _by_chunk(function, windows(records, CHUNK)):
            yield from zip(chunk, results, strict=True)
    except BrokenExecutor as error:
        raise WorkerError(
            "a worker process died, perhaps for lack of memory; run again with fewer --workers"
        ) from error


def _by_chunk(
    function: Callable[[list[Record]], Any], chunks: Iterator[list[Record]]
) -> Iterator[tuple[list[Record], Any]]:
    """This process starts on the work, and keeps at it until the workers are ready, so a small input waits for none."""
    spent, ready = 0.0, None
    for chunk in chunks:
        if ready is None and spent >= SECONDS_ALONE and (count := _worker_count()) > 1:
            ready = _pool(count).submit(function, [])
        if ready and _has_started(ready):
            yield from _in_processes(function, chain([chunk], chunks), count)
            return
        start = time.perf_counter()
        results = function(chunk)
        spent += time.perf_counter() - start
        yield chunk, results


def _has_started(first_task: Future[Any]) -> bool:
    return first_task.done()


def _worker_count() -> int:
    from multiprocessing import current_process

    # A worker of the caller's own pool may have no children.
    return 1 if current_process().daemon else _WORKERS.get() or _cores()


@cache
def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())  # within a container's quota


def _pool(count: int) -> Any:
    """loky, unlike the standard pools, neither forks a process that has threads nor runs the caller's script again."""
    from loky import get_reusable_executor

    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    return get_reusable_executor(count, timeout=120, initializer=_start_worker, initargs=(os.getpid(),), env=one_thread)


def _in_processes(
    function: Callable[[list[Record]], Any], chunks: Iterable[list[Record]], count: int
) -> Iterator[tuple[list[Record], Any]]:
    pool = _pool(count)
    sent: deque[tuple[list[Record], Future[Any]]] = deque()
    try:
        for chunk in chunks:
            sent.append((chunk, pool.submit(function, chunk)))
            # Enough ahead that the workers go on while a window of their results is written.
            if len(sent) > MODEL_WINDOW // CHUNK + 2 * count:
                yield sent[0][0], sent.popleft()[1].result()
        while sent:
            yield sent[0][0], sent.popleft()[1].result()
    finally:
        for _, future in sent:
            future.cancel()


def _start_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    gc.set_threshold(100_000)
    if os.getppid() == parent or os.name == "posix":  # on Windows a launcher may stand between the two
        threading.Thread(target=end_with_parent, daemon=True).start()
