"""Counts what goes into and comes out of each step."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tabletruth.builders.keys import Keys
from tabletruth.core.record import Record, Reject


class Funnel:
    def __init__(self, set_aside: Callable[[Reject], None]) -> None:
        self.set_aside = set_aside
        self.steps: list[dict[str, Any]] = []
        self.examples: dict[tuple[str, str], tuple[str, str]] = {}  # by step and reason, the first's name and message

    def passed(
        self, step: str, items: Iterable[Record | Reject], figures: Callable[[], Mapping[str, Any]] = dict
    ) -> Iterator[Record]:
        """The records that go on. The step is noted, with its `figures`, once they all have."""
        reasons: Counter[str] = Counter()
        count = 0
        for item in items:
            if isinstance(item, Record):
                count += 1
                yield item
            else:
                reasons[item.reason] += 1
                name = item.record.id if item.record else item.place
                self.examples.setdefault((step, item.reason), (str(name), item.message))
                self.set_aside(item)
        self.note(step, count, reasons, **figures())

    def weighed(self, step: str, records: list[Keys]) -> list[Keys]:
        """Notes a step that worked on keys, and returns those that go on. Their rejects are written later."""
        reasons: Counter[str] = Counter()
        for record in records:
            if cause := record.set_aside:
                reasons[cause.reason] += 1
                self.examples.setdefault((step, cause.reason), (record.id, cause.message))
        self.note(step, len(records) - reasons.total(), reasons)
        return [record for record in records if not record.set_aside]

    def note(self, step: str, count: int, reasons: Counter[str] | None = None, **figures: Any) -> None:
        reasons = reasons or Counter()
        counts = {"in": count + reasons.total(), "out": count, "rejected": reasons.total()}
        self.steps.append({"step": step, **counts, "reasons": dict(reasons.most_common()), **figures})
