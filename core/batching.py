"""Runs a model on batches of like length, and makes them smaller when memory runs out."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from tabletruth.core.errors import ModelError
from tabletruth.core.models import is_out_of_memory

# For one pass of an encoder. A CPU is as fast as it gets at about a thousand, and larger batches only add padding.
BATCH_TOKENS = {"cpu": 1024, "mps": 8192, "cuda": 32768}

Key = TypeVar("Key")
Result = TypeVar("Result")


class Batcher:
    def __init__(self, tokens: int, device: str, unit: str) -> None:
        """`tokens` is the most in a batch, padding included, and `unit` names one item."""
        self._tokens, self._device, self._unit = tokens, device, unit

    def __call__(
        self, lengths: Mapping[Key, int], run: Callable[[list[Key]], list[Result]]
    ) -> Iterator[dict[Key, Result]]:
        """The results of each batch. The longest go first, so that a lack of memory shows at once."""
        waiting, done = sorted(lengths, key=lengths.__getitem__, reverse=True), 0
        while done < len(waiting):
            longest = max(lengths[waiting[done]], 1)
            batch = waiting[done : done + max(self._tokens // longest, 1)]
            try:
                results = run(batch)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise ModelError(f"{self._device} has too little memory for even one {self._unit}") from error
                self._tokens = len(batch) // 2 * longest
                continue
            done += len(batch)
            yield dict(zip(batch, results, strict=True))
