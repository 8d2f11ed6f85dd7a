"""Makes ids unique."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletruth.core.record import Record, Reject
from tabletruth.core.spool import Spool


def renamed(ids: Sequence[str]) -> dict[int, str]:
    """New ids by place: a repeated id gets `#2`, `#3` and so on, rather than costing the record."""
    taken, names = set(ids), {}
    uses: dict[str, int] = {}
    for index, key in enumerate(ids if len(taken) < len(ids) else ()):
        uses[key] = uses.get(key, 0) + 1
        if uses[key] > 1:
            while f"{key}#{uses[key]}" in taken:
                uses[key] += 1
            names[index] = f"{key}#{uses[key]}"
    return names


def with_unique_ids(items: Iterable[Record | Reject]) -> tuple[Spool[Record], Spool[Reject]]:
    records: Spool[Record] = Spool()
    rejects: Spool[Reject] = Spool()
    ids = []
    for item in items:
        if isinstance(item, Record):
            records.append(item)
            ids.append(item.id)
        else:
            rejects.append(item)
    for index, name in renamed(ids).items():
        records[index] = replace(records[index], id=name)
    return records, rejects
