"""Which records must share a split."""

from collections.abc import Sequence

from tabletruth.core.identity import table_key
from tabletruth.core.record import Record
from tabletruth.core.text import fold


def group_keys(records: Sequence[Record], group_by: Sequence[str]) -> list[str]:
    """One key a record. Records with equal tables, or with the same company, team or the like, get the same."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := parents.get(key, key)) != key:
            parents[key] = parents.get(parent, parent)
            key = parents[key]
        return key

    tables = [f"table {table_key(record)}" for record in records]
    for record, table in zip(records, tables, strict=True):
        if entity := record.context_value(*group_by):
            # "entity" sorts before "table", so a group keeps its key, and its split, as it gains tables.
            first, second = sorted([root(f"entity {fold(entity).casefold()}"), root(table)])
            parents[second] = first
    return [root(table) for table in tables]
