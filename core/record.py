"""The one record that flows through every step."""

import copyreg
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Self

from tabletruth.core.text import column_key

# A cell is [row, column], counted from 0 in `rows`; the header is row -1.
Cell = list[int]
HEADER_ROW = -1

TRAIN, VALIDATION, TEST = STANDARD_SPLITS = ("train", "validation", "test")
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], TRAIN),
    **dict.fromkeys(["val", "valid", "validation", "dev"], VALIDATION),
    **dict.fromkeys(["test", "testing"], TEST),
}


@dataclass(frozen=True, slots=True)
class Source:
    """Where a record came from. None stands for unknown."""

    name: str | None = None
    url: str | None = None
    time: str | None = None
    licence: str | None = None
    redistributable: bool | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """A cleaner's decision on one sentence. `start` and `end` point into the uncleaned summary."""

    text: str
    start: int
    end: int
    keep: bool
    score: float
    reason: str
    message: str = ""
    evidence: list[Cell] = field(default_factory=list)
    repair: str | None = None  # "cut": `text` is what is left of that span; "added": it is new


@dataclass(frozen=True, slots=True)
class Noise:
    """One change made on purpose. `start` and `end` point into the noisy summary."""

    kind: str
    start: int
    end: int
    text: str
    replaced: str = ""


@dataclass(slots=True)
class Record:
    """A table and its text. A step never changes its caller's record: it returns a copy."""

    id: str = ""
    title: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    summary: str = ""
    references: list[str] = field(default_factory=list)
    sentences: list[str] | None = None
    labels: list[str] | None = None
    domain: str | None = None
    chart_type: str | None = None
    highlights: list[Cell] = field(default_factory=list)
    context: dict[str, str] = field(default_factory=dict)
    source: Source = Source()
    split: str | None = None
    fold: int | None = None
    author: str | None = None
    input: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    noise: list[Noise] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def has_table(self) -> bool:
        return bool(self.header or self.rows)

    @property
    def has_text(self) -> bool:
        return bool(self.summary.strip())

    def context_value(self, *keys: str) -> str | None:
        """The value of the first of these keys in `context` or else `extra`; `company` also finds `CompanyName`."""
        if not self.context and not self.extra:
            return None
        filled = [item for item in (self.extra | self.context).items() if item[1] not in (None, "")]
        values = {_bare_key(key): value for key, value in filled}
        return next((str(values[key]) for key in map(_bare_key, keys) if key in values), None)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Undoes `to_dict`. Other keys, such as a reject's, are ignored."""
        own = {name: values[name] for name in FIELDS if name in values}
        own["source"] = Source(**values["source"])
        own["verdicts"] = [Verdict(**each) for each in values["verdicts"]]
        own["noise"] = [Noise(**each) for each in values["noise"]]
        return cls(**own)

    def copy(self) -> "Record":
        """A shallow one, in a fraction of the time that `replace` takes."""
        return Record(*_VALUES[Record](self))

    def to_dict(self, columns: Sequence[str] = ()) -> dict[str, Any]:
        """The record as JSON-ready values, sharing its lists. `columns` are moved out of `extra`, to the top."""
        values = _shallow_dict(self)
        values["source"] = _shallow_dict(self.source)
        values["verdicts"] = [_shallow_dict(verdict) for verdict in self.verdicts]
        values["noise"] = [_shallow_dict(change) for change in self.noise]
        if columns:
            values["extra"] = {key: value for key, value in self.extra.items() if key not in columns}
            values |= {key: self.extra[key] for key in columns}
        return values


FIELDS = tuple(each.name for each in fields(Record))


@dataclass(frozen=True, slots=True)
class Reject:
    """A record that a step set aside. One that could not be read has a `place` and perhaps its `raw` text instead."""

    step: str
    reason: str
    message: str
    record: Record | None = None
    place: str | None = None
    raw: str | None = None

    def to_dict(self) -> dict[str, Any]:
        cause = {"step": self.step, "reason": self.reason, "message": self.message}
        if self.record is None:
            return {"id": None, **cause, "place": self.place, "raw": self.raw}
        return {"id": self.record.id, **cause, **self.record.to_dict()}


def with_coauthor(author: str | None, other: str) -> str:
    """Each who had a hand in a text, in turn: `source+template`."""
    return "+".join(dict.fromkeys([*(author or "source").split("+"), other]))


def parted(items: Iterable[Record | Reject]) -> tuple[list[Record], list[Reject]]:
    items = list(items)
    return [item for item in items if isinstance(item, Record)], [item for item in items if isinstance(item, Reject)]


def _shallow_dict(instance: Record | Source | Verdict | Noise) -> dict[str, Any]:
    # dataclasses.asdict copies every cell, which takes longer than the rest of a build.
    return dict(zip(instance.__slots__, _VALUES[type(instance)](instance), strict=True))


_VALUES: dict[type, Any] = {kind: attrgetter(*kind.__slots__) for kind in (Record, Source, Verdict, Noise)}
for _kind in _VALUES:  # several times as fast as the default, for the way to a worker or the disk
    copyreg.pickle(_kind, lambda instance: (type(instance), _VALUES[type(instance)](instance)))


def _bare_key(key: str) -> str:
    return column_key(key).removesuffix("name")
