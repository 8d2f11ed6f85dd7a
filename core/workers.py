"""Spreads a step's work over this machine's cores, or over a Ray cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pydantic import PositiveInt

from tabletruth.core.errors import WorkerError, first_line
from tabletruth.core.pool import discard_pool, pool_of, worker_count
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.settings import Settings
from tabletruth.core.windows import windows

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
    for chunk, results in _by_chunk(function, windows(records, CHUNK)):
        yield from zip(chunk, results, strict=True)


def _by_chunk(
    function: Callable[[list[Record]], Any], chunks: Iterator[list[Record]]
) -> Iterator[tuple[list[Record], Any]]:
    """This process starts on the work, and keeps at it until the workers are ready, so a small input waits for none."""
    spent, count = 0.0, 0
    first_task: Future[Any] | None = None
    for chunk in chunks:
        if not count and spent >= SECONDS_ALONE and (count := worker_count(_WORKERS.get())) > 1:
            first_task = _start(function, count)
        if first_task and _has_started(first_task):
            if (error := first_task.exception()) is None:
                yield from _in_processes(function, chain([chunk], chunks), count)
                return
            cause = first_line(error).partition(". ")[0]
            log.warning(f"The workers did not start, so this step runs in one process ({cause}).")
            discard_pool(count)
            first_task = None
        start = time.perf_counter()
        results = function(chunk)
        spent += time.perf_counter() - start
        yield chunk, results


def _start(function: Callable[[list[Record]], Any], count: int) -> Future[Any]:
    """A task without records, which is done once a worker can run the function."""
    try:
        first_task: Future[Any] = pool_of(count).submit(function, [])
    except (OSError, NotImplementedError, BrokenExecutor) as error:  # such as a system without semaphores
        first_task = Future()
        first_task.set_exception(error)
    return first_task


def _has_started(first_task: Future[Any]) -> bool:
    return first_task.done()


def _in_processes(
    function: Callable[[list[Record]], Any], chunks: Iterable[list[Record]], count: int
) -> Iterator[tuple[list[Record], Any]]:
    pool = pool_of(count)
    sent: deque[tuple[list[Record], Future[Any]]] = deque()
    try:
        for chunk in chunks:
            sent.append((chunk, pool.submit(function, chunk)))
            # Enough ahead that the workers go on while a window of their results is written.
            if len(sent) > MODEL_WINDOW // CHUNK + 2 * count:
                yield sent[0][0], sent.popleft()[1].result()
        while sent:
            yield sent[0][0], sent.popleft()[1].result()
    except BrokenExecutor as error:
        discard_pool(count)
        raise WorkerError(
            "a worker process died, perhaps for lack of memory; run again with fewer --workers"
        ) from error
    finally:
        for _, future in sent:
            future.cancel()
