"""Draws a seeded sample of a fixed size."""

from collections.abc import Iterable, Iterator

from pydantic import PositiveInt

from tabletruth.core.hashing import fraction
from tabletruth.core.identity import example_key
from tabletruth.core.record import Record, Reject
from tabletruth.core.settings import Settings


class SampleSettings(Settings):
    size: PositiveInt | None = None
    seed: int = 0


class Sample:
    def __init__(self, settings: SampleSettings) -> None:
        self._settings = settings

    def __call__(self, records: Iterable[Record]) -> Iterator[Record | Reject]:
        # Drawn by content, so that neither the order nor the names of the input files matter.
        records = list(records)
        draws = [fraction("sample", self._settings.seed, example_key(record)) for record in records]
        chosen = set(sorted(range(len(records)), key=draws.__getitem__)[: self._settings.size])
        message = f"not in the sample of {len(chosen):,}"
        for index, record in enumerate(records):
            yield record if index in chosen else Reject("sample", "not_sampled", message, record)
