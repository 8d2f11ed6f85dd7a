"""`Data` and `Summaries` columns: the hallucination paper's released files, and AutoChart's."""

from collections.abc import Iterable, Mapping
from typing import Any

from tabletruth.builders.readers.reading import Reading
from tabletruth.builders.readers.records import record_from_row
from tabletruth.core.errors import RecordError
from tabletruth.core.record import Record
from tabletruth.core.text import column_key

_TEXT_KEYS = ("summaries", "summariesprocessed", "summary")


def text_column(columns: Iterable[Any]) -> str | None:
    """The name of the text column, if these are such a file's columns."""
    by_key = {column_key(column): str(column) for column in columns}
    if "data" not in by_key or by_key.keys() & {"rows", "table", "header"}:
        return None
    return next((by_key[key] for key in _TEXT_KEYS if key in by_key), None)


def linearized_record(row: Mapping[Any, Any], reading: Reading) -> Record:
    if not (column := reading.settings.summary_column or text_column(row)):
        raise RecordError(f"has no Data and Summaries columns, only {', '.join(map(str, row))}")
    # The released texts end in their source file's line break.
    row = {key: value.strip() if key == column and isinstance(value, str) else value for key, value in row.items()}
    record = record_from_row(row, reading, {"table": "Data", "summary": column})
    if record.input:
        record.domain = record.domain or "chart"
    record.author = record.author or "source"
    return record
