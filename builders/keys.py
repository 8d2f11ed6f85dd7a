"""The little that duplicates, samples and splits need of a record, so that all records can be weighed at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from operator import attrgetter
from typing import Any, NamedTuple, Self

from tabletruth.core.identity import example_key, table_key
from tabletruth.core.record import Record, Reject


class Cause(NamedTuple):
    step: str
    reason: str
    message: str


@dataclass(slots=True)
class Keys:
    """A step that weighs records against each other writes its decisions here."""

    id: str
    split: str | None
    fold: int | None
    table: str
    example: str
    entity: str | None = None  # its company, team or the like
    day: date | None = None
    fault: Cause | None = None  # what the filter has against the record itself
    set_aside: Cause | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Keys, _VALUES(self)

    @classmethod
    def of(cls, record: Record) -> Self:
        table = table_key(record)
        return cls(record.id, record.split, record.fold, table, example_key(record, table))


_VALUES = attrgetter(*Keys.__slots__)


def decided(records: Iterable[Record], all_keys: Iterable[Keys]) -> Iterator[Record | Reject]:
    """The records, which must be the caller's own to change, as their keys now have them."""
    for record, keys in zip(records, all_keys, strict=True):
        record.id, record.split, record.fold = keys.id, keys.split, keys.fold
        yield Reject(*keys.set_aside, record) if keys.set_aside else record
