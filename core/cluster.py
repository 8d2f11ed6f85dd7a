"""Runs a step on Ray Data, with a copy of the step, and so of its model, in each actor."""

import logging
import pickle
import re
import socket
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tabletruth import __version__
from tabletruth.core.errors import SettingsError, TabletruthError, WorkerError, first_line
from tabletruth.core.extras import require
from tabletruth.core.record import Record
from tabletruth.core.windows import windows
from tabletruth.core.workers import MODEL_WINDOW, Advance, Result, Step, spread_over

_SECONDS_TO_CONNECT = 10


class Cluster:
    def __init__(self, address: str, actors: int | None) -> None:
        """A connection that the caller has made is used, and left open."""
        require("ray", "--ray", extra="ray")
        import ray

        self._actors, self._is_ours = actors, not ray.is_initialized()
        if self._is_ours:
            _check_reachable(address)
            try:
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, RuntimeError, ValueError) as error:
                raise WorkerError(f"--ray {address}: {first_line(error)}") from error

    def close(self) -> None:
        import ray

        if self._is_ours:
            ray.shutdown()

    def results(self, step: Step[Result], records: Iterable[Record], advance: Advance) -> Iterator[Result]:
        """The windows are those of a local run, so the model sees the same batches. Ray redoes a lost actor's work."""
        import pyarrow as pa
        import ray
        from ray.data import ActorPoolStrategy, from_arrow_refs

        blocks: list[Any] = [
            ray.put(pa.table({"window": pa.array([pickle.dumps(window)], pa.large_binary())}))
            for window in windows(records, MODEL_WINDOW)
        ]
        if not blocks:
            return
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) * step.wants_gpu
        count = min(self._actors or gpus or int(resources.get("CPU", 1)), len(blocks))
        with _quiet_context():
            dataset: Any = from_arrow_refs(blocks).map_batches(
                _Actor,
                fn_constructor_args=(step.twin(), __version__),
                batch_size=None,
                batch_format="pyarrow",
                compute=ActorPoolStrategy(min_size=1, max_size=count, initial_size=count),
                num_cpus=0 if gpus else 1,
                num_gpus=int(bool(gpus)),
            )
        for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
            for answer in map(pickle.loads, batch["answer"].to_pylist()):
                if isinstance(answer, TabletruthError):
                    raise answer
                signature, results = answer
                step.signature.update(signature)  # the device that counts is the actors'
                advance(len(results))
                yield from results


class _Actor:
    def __init__(self, make: Callable[[], Step[Any]], version: str) -> None:
        self._make, self._version = make, version
        self._step: Step[Any] | None = None

    def __call__(self, batch: Any) -> Any:
        import pyarrow as pa

        answers = [pickle.dumps(self._answer(pickle.loads(window))) for window in batch["window"].to_pylist()]
        return pa.table({"answer": pa.array(answers, pa.large_binary())})

    def _answer(self, records: list[Record]) -> object:
        """An expected failure goes back as a value, so that it reaches the user as its one line."""
        try:
            if self._version != __version__:
                raise WorkerError(f"a node has tabletruth {__version__}; install {self._version} on each")
            self._step = self._step or self._make()
            with spread_over(workers=1):
                return self._step.signature, list(self._step.results(records, lambda _: None))
        except TabletruthError as error:
            return error


def _quiet_context() -> Any:
    """Keeps the order, and leaves the terminal to our own progress bar."""
    from ray.data import DataContext

    context = DataContext.get_current().copy()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    for name in ("ray", "ray.data"):
        logging.getLogger(name).setLevel(logging.ERROR)
    return DataContext.current(context)


def _check_reachable(address: str) -> None:
    """Ray itself goes on trying for many minutes."""
    if address == "auto":
        return
    if not (match := re.fullmatch(r"\[?([^/\s]+?)\]?:(\d{1,5})", address)):
        raise SettingsError(f"--ray {address}: should be HOST:PORT or auto; run the command on a cluster's node")
    try:
        socket.create_connection((match[1], int(match[2])), _SECONDS_TO_CONNECT).close()
    except (OSError, OverflowError) as error:
        raise WorkerError(f"--ray {address}: nothing answers there; start a cluster with `ray start --head`") from error
