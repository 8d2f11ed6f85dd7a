"""What every metric takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tabletruth.core.record import Record
from tabletruth.core.workers import mapped

Score = TypeVar("Score")
Counts = NDArray[np.float64]


class Output(NamedTuple):
    """A system's text for one record. All systems share the record, and so its references."""

    text: str
    record: Record


@dataclass(frozen=True)
class Measure:
    """One score. It is a function of counts that add up over texts, so a bootstrap needs no text scored again."""

    name: str
    signature: str
    counts: Counts  # a row for each text
    value: Callable[[Counts], float]  # from a sum of rows; NaN where there is nothing to count


def share(name: str, signature: str, parts: Sequence[float], wholes: Sequence[float], scale: float = 100) -> Measure:
    counts = np.column_stack([parts, wholes]).astype(float)
    return Measure(name, signature, counts, lambda total: scale * total[0] / total[1] if total[1] else np.nan)


def mean(name: str, signature: str, values: Sequence[float], scale: float = 100) -> Measure:
    return share(name, signature, values, [1] * len(values), scale)


def each_scored(
    function: Callable[[Record], Score], outputs: Sequence[Output], with_table: bool = False
) -> list[Score]:
    """On all cores. The function gets a record whose summary is the system's text."""
    records = (
        replace(record, summary=text, verdicts=[], extra={})
        if with_table
        else Record(summary=text, references=record.references)
        for text, record in outputs
    )
    return [score for _, score in mapped(partial(_all_scored, function), records)]


def _all_scored(function: Callable[[Record], Score], records: list[Record]) -> list[Score]:
    return list(map(function, records))


def reference_pairs(outputs: Sequence[Output]) -> list[tuple[str, str]]:
    """Each reference with its text. An empty text is given to no model."""
    pairs = ((reference, text) for text, record in outputs if text.strip() for reference in record.references)
    return list(dict.fromkeys(pairs))


def best_of(outputs: Sequence[Output], scores: dict[tuple[str, str], float]) -> list[float]:
    """Each text's score against its best reference, and 0 for an empty text."""
    return [max(scores.get((each, text), 0.0) for each in record.references) for text, record in outputs]
