"""Cuts a stream of records into lists that fit in memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from tabletruth.core.record import Record, Reject

Held = TypeVar("Held")

_LARGE_RECORD = 20_000


def size_of(item: Record | Reject) -> int:
    """Roughly its bytes in memory. The last row stands for all, since this is asked of every record in every step."""
    if isinstance(item, Reject):
        return 500 + (size_of(item.record) if item.record else len(item.raw or ""))
    table = len(item.rows) * (65 * (len(item.header) + 1) + len("".join(item.rows[-1]))) if item.rows else 0
    extra = sum(map(len, map(str, item.extra.values()))) if item.extra else 0
    return 1200 + table + extra + 2 * (len(item.summary) + len(item.input)) + 600 * len(item.verdicts)


def windows(
    items: Iterable[Held],
    size: int,
    record_of: Callable[[Held], Any] = lambda item: item,
    kind_of: Callable[[Held], object] | None = None,
) -> Iterator[list[Held]]:
    """Lists of `size` items, or of fewer where the records are large. With `kind_of`, each has items of one kind."""
    waiting: dict[object, list[Held]] = {}
    used: dict[object, int] = {}
    for item in items:
        kind = kind_of(item) if kind_of else None
        waiting.setdefault(kind, []).append(item)
        used[kind] = used.get(kind, 0) + size_of(record_of(item))
        if used[kind] >= size * _LARGE_RECORD or len(waiting[kind]) == size:
            del used[kind]
            yield waiting.pop(kind)
    yield from waiting.values()
