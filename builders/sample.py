"""Draws a seeded sample of a fixed size."""

from pydantic import PositiveInt

from tabletruth.builders.keys import Cause, Keys
from tabletruth.core.hashing import fraction
from tabletruth.core.settings import Settings


class SampleSettings(Settings):
    size: PositiveInt | None = None
    seed: int = 0


class Sample:
    def __init__(self, settings: SampleSettings) -> None:
        self._settings = settings

    def __call__(self, records: list[Keys]) -> None:
        # Drawn by content, so that neither the order nor the names of the input files matter.
        drawn = sorted(records, key=lambda record: fraction("sample", self._settings.seed, record.example))
        size = self._settings.size or len(records)
        cause = Cause("sample", "not_sampled", f"not in the sample of {size:,}")
        for record in drawn[size:]:
            record.set_aside = cause
