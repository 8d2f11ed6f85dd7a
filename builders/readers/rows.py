"""Turns rows of named columns, from a file or from memory, into records of the layout that the columns show."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pydantic_core import PydanticSerializationError
from pydantic_core import to_json as json_bytes

from tabletruth.builders.readers.linearized import linearized_record, text_column
from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.builders.readers.records import record_from_row
from tabletruth.builders.readers.totto import totto_record
from tabletruth.builders.readers.values import plain
from tabletruth.builders.readers.vistext import vistext_record
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import LimitError, check_record
from tabletruth.core.record import FIELDS, Record, Reject, Source
from tabletruth.core.schema import to_json
from tabletruth.core.text import column_key

# A row and its place, such as "line 3"; or a Reject where the row could not even be parsed.
PlacedRow = tuple[str, Any] | Reject

# All that `check_record` does not try to write.
_OTHER_TEXTS = attrgetter(
    *(name for name in FIELDS if name not in ("header", "rows", "source")),
    *(f"source.{each.name}" for each in fields(Source)),
)
_LAYOUTS: dict[str, Callable[[Mapping[Any, Any], Reading], Record]] = {
    "linearized": linearized_record,
    "records": record_from_row,
    "totto": totto_record,
    "vistext": vistext_record,
}


def holds_records(columns: list[str], reading: Reading) -> bool:
    """Whether a sheet has a record in each line, rather than being one table."""
    if reading.settings.format == "tables":
        return False
    keys = set(map(column_key, columns))
    with_text = bool(keys & {"summary", "sentences"})
    return (
        reading.settings.format in _LAYOUTS
        or bool(reading.named_columns)
        or {"header", "rows"} <= keys
        or (with_text and bool(keys & {"rows", "table", "input", "data"} or not reading.needs_table))
        or text_column(columns) is not None
    )


def read_rows(rows: Iterable[PlacedRow], reading: Reading, split: str | None = None) -> Iterator[Item]:
    """One item a row. Where not one row can be read, the fault is the file's and is raised."""
    first_reject, any_read = None, False
    for row in rows:
        item = row if isinstance(row, Reject) else _read_row(*row, reading)
        if isinstance(item, Reject):
            first_reject = first_reject or item
        else:
            any_read = True
            item.split = (split or item.split) if reading.is_parted else (item.split or split)
        yield item
    if first_reject and not any_read:
        stray = ", or move the file out of the folder" if reading.path.is_dir() and reading.settings.path else ""
        raise InputError(f"{first_reject.place}: {first_reject.message}{stray}")


def _read_row(place: str, row: Any, reading: Reading) -> Item:
    try:
        if not isinstance(row, (dict, Mapping)):
            raise RecordError("is not an object with named fields, such as title, header, rows and summary")
        layout = _layout(row, reading)
        reading.layouts.add(layout)
        try:
            record = _LAYOUTS[layout](row, reading)
            check_record(record)
            json_bytes(_OTHER_TEXTS(record))
            return record
        except (UnicodeEncodeError, PydanticSerializationError):
            raise RecordError("holds half of a surrogate pair, which is not text") from None
        except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else error
            raise RecordError(f"does not have the shape of the '{layout}' format: {problem}") from error
    except RecordError as error:
        return reading.unreadable(place, error, _raw(row))


def _raw(row: Any) -> str:
    try:
        return to_json(plain(row))
    except LimitError:  # nested too deeply to be written
        return reprlib.repr(row)


def _layout(row: Mapping[Any, Any], reading: Reading) -> str:
    if (wanted := reading.settings.format) in _LAYOUTS:
        return wanted
    if "table" in reading.named_columns:
        return "records"
    if "table_page_title" in row and "table" in row and "example_id" in row:
        return "totto"
    if "datatable" in row and "caption_id" in row:
        return "vistext"
    return "linearized" if "rows" not in row and text_column(row) else "records"
