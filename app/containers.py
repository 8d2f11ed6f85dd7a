"""Takes records out of whatever a caller holds them in, and hands results back in the same."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from tabletruth.builders.output.folder import ANNOTATION_PLAN
from tabletruth.builders.output.variants import by_split
from tabletruth.builders.readers import described, read
from tabletruth.builders.readers.files import numbered_rows, read_file
from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.builders.readers.rows import read_rows
from tabletruth.core.errors import InputError
from tabletruth.core.progress import log
from tabletruth.core.record import FIELDS, SPLIT_NAMES, Record
from tabletruth.core.schema import to_dataset


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_dataset_dict(data: object) -> bool:
    return _is_a(data, "datasets", "DatasetDict")


def checked(data: Any) -> Any:
    if isinstance(data, Record) or (isinstance(data, Mapping) and not is_dataset_dict(data)):
        raise InputError("expected several records but got one; put it in a list")
    if not is_path(data) and not isinstance(data, Iterable):
        raise InputError(f"expected a path, records, a Dataset or a DataFrame, not {type(data).__name__}")
    return data


def settled(data: Any) -> Any:
    """The data in a form that can be read twice."""
    if is_path(data) or _is_a(data, "pandas", "DataFrame") or _is_a(data, "datasets", "Dataset", "DatasetDict"):
        return data
    return list(checked(data))


def items_in(data: Any, reading: Reading) -> Iterable[Item]:
    if is_path(data):
        return _read_annotated(reading) if (reading.path / ANNOTATION_PLAN).is_file() else read(reading)
    parts = data.items() if is_dataset_dict(data) else [(None, data)]
    reading.note_splits(split for split, _ in parts)
    items = (
        read_rows(numbered_rows(_rows(part), split or "the data"), reading, SPLIT_NAMES.get(split or "", split))
        for split, part in parts
    )
    return described(chain.from_iterable(items), reading)


def held_like(data: Any, records: list[Record], columns: Sequence[str] = ()) -> Any:
    if is_dataset_dict(data):
        return type(data)({name: to_dataset(own, columns) for name, own in by_split(records).items()})
    if _is_a(data, "datasets", "Dataset"):
        return to_dataset(records, columns)
    if _is_a(data, "pandas", "DataFrame"):
        index = data.index if len(data) == len(records) else None
        return type(data)([record.to_dict(columns) for record in records], columns=[*FIELDS, *columns], index=index)
    if columns or (isinstance(data, list) and data and isinstance(data[0], Mapping)):
        return [record.to_dict(columns) for record in records]
    return records


def _read_annotated(reading: Reading) -> list[Item]:
    """A folder that `annotate export` wrote is its tables, with the summaries that have come back."""
    from tabletruth.builders.annotation.task import TABLES, Returned

    returned = Returned(reading.path)
    for problem in returned.problems():
        log.warning(problem)
    tables = described(read_file(reading.path / TABLES, reading), reading)
    return [returned.described(item) if isinstance(item, Record) else item for item in tables]


def _rows(data: Any) -> Iterable[Any]:
    if _is_a(data, "pandas", "DataFrame"):
        return list(data.to_dict("records"))
    if _is_a(data, "datasets", "Dataset"):
        return (row for batch in data.with_format("arrow").iter(1000) for row in batch.to_pylist())
    return (row.to_dict() if isinstance(row, Record) else row for row in data)


def _is_a(data: object, module: str, *classes: str) -> bool:
    # A caller who holds one has imported its library; nobody else should have to.
    return module in sys.modules and isinstance(data, tuple(getattr(sys.modules[module], name) for name in classes))
