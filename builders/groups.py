"""Which records must share a split."""

from collections.abc import Sequence

from tabletruth.builders.keys import Keys
from tabletruth.core.text import fold


def group_keys(records: Sequence[Keys], by_entity: bool = True) -> list[str]:
    """One key a record. Records with equal tables, or with the same company, team or the like, get the same."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := parents.get(key, key)) != key:
            parents[key] = parents.get(parent, parent)
            key = parents[key]
        return key

    for record in records if by_entity else ():
        if record.entity:
            # "entity" sorts before "table", so a group keeps its key, and its split, as it gains tables.
            first, second = sorted([root(f"entity {fold(record.entity).casefold()}"), root(f"table {record.table}")])
            parents[second] = first
    return [root(f"table {record.table}") for record in records]
