"""A build's variants and rejects as columns, from which single examples are drawn."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple, Self

import pyarrow as pa

from tabletruth.builders.output.build import Build
from tabletruth.core.errors import InputError
from tabletruth.core.record import Record
from tabletruth.core.schema import from_arrow
from tabletruth.reporting.example import CLEAN, ORIGINAL, Example, example

# The id of a record that reached the variants, or else a reject's number, since its id may be taken or unknown.
Key = str | int


_VERDICT_FIELDS = ("keep", "score", "reason", "repair")


class _Listed(NamedTuple):
    """What the figures need of a reject. The rest stays in its file, since most of a corpus may be rejects."""

    id: str | None
    step: str
    reason: str
    verdicts: list[tuple[Any, ...]]
    references: list[str]
    path: Path
    offset: int

    @classmethod
    def of(cls, reject: dict[str, Any], path: Path, offset: int) -> Self:
        own = reject if reject["step"] == CLEAN else {"verdicts": [], "references": []}
        verdicts = [tuple(map(verdict.get, _VERDICT_FIELDS)) for verdict in own["verdicts"]]
        return cls(
            reject["id"],
            intern(reject["step"]),
            intern(reject["reason"]),
            verdicts,
            own["references"][:1],
            path,
            offset,
        )

    def whole(self) -> dict[str, Any]:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            return dict(json.loads(file.readline()))


class Contents:
    def __init__(self, build: Build) -> None:
        self.tables = {name: pa.concat_tables(build.arrow_splits(name).values()) for name in build.variant_names}
        self._rows = {
            name: {key: row for row, key in enumerate(table["id"].to_pylist())} for name, table in self.tables.items()
        }
        try:
            rejects = [_Listed.of(*each) for each in build.placed_rejects()]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{build.folder / 'rejected'}: is damaged; build it again") from None
        self.emptied = {str(each.id): each for each in rejects if each.step == CLEAN}
        self.rejects = [each for each in rejects if each.step != CLEAN]
        built: list[Iterable[str]] = [*self._rows.values(), self.emptied]
        self.ids: dict[Key, str | None] = {key: key for own in built for key in own}
        self.ids |= {number: each.id for number, each in enumerate(self.rejects)}
        # Every variant but `clean` has all the records.
        self.fullest = ORIGINAL if ORIGINAL in self.tables else max(self.tables, key=lambda name: len(self._rows[name]))

    def verdicts(self) -> dict[str, list[Any]]:
        """The `id`, `keep`, `score`, `reason` and `repair` of every sentence, with those of emptied summaries."""
        columns = self.nested(CLEAN if CLEAN in self.tables else self.fullest, "verdicts", _VERDICT_FIELDS)
        for key, reject in self.emptied.items():
            columns["id"] += [key] * len(reject.verdicts)
            for at, name in enumerate(_VERDICT_FIELDS):
                columns[name] += [verdict[at] for verdict in reject.verdicts]
        return columns

    def nested(self, variant: str, column: str, fields: Sequence[str]) -> dict[str, list[Any]]:
        """These fields of each item of a list column, with its record's `id`. One that an older build lacks is None."""
        table = self.tables[variant]
        ids = table["id"].to_pylist()
        columns: dict[str, list[Any]] = {"id": [], **{name: [] for name in fields}}
        start = 0
        for chunk in table[column].chunks:
            items = chunk.flatten()
            columns["id"] += (ids[start + row] for row in chunk.value_parent_indices().to_pylist())
            for name in fields:
                values = items.field(name).to_pylist() if items.type.get_field_index(name) >= 0 else [None] * len(items)
                columns[name] += (intern(value) if isinstance(value, str) else value for value in values)
            start += len(chunk)
        return columns

    def examples(self, keys: Sequence[Key]) -> list[Example]:
        variants = {name: self._records(name, keys) for name in self.tables}
        examples = []
        for key in keys:
            listed = self.rejects[key] if isinstance(key, int) else self.emptied.get(key)
            reject = listed.whole() if listed else None
            records = {name: own[key] for name, own in variants.items() if key in own}
            if reject and reject["id"] is not None:
                records[ORIGINAL if isinstance(key, int) else CLEAN] = Record.from_dict(reject)
            examples.append(example(records, reject))
        return examples

    def _records(self, variant: str, keys: Sequence[Key]) -> dict[Key, Record]:
        wanted = sorted(self._rows[variant][key] for key in keys if key in self._rows[variant])
        records: list[Record] = []
        start = 0
        for batch in self.tables[variant].to_batches():  # `take` on the table would first copy all of it
            if own := [row - start for row in wanted if start <= row < start + len(batch)]:
                records += from_arrow(batch.take(own))
            start += len(batch)
        return {record.id: record for record in records}
