"""Our own records, and a user's columns as records."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import cache, lru_cache
from typing import Any

from pydantic import TypeAdapter

from tabletruth.builders.readers.reading import Reading
from tabletruth.builders.readers.table_values import table_in, table_of
from tabletruth.builders.readers.values import as_text, plain, structured
from tabletruth.core.errors import RecordError
from tabletruth.core.record import FIELDS, SPLIT_NAMES, Cell, Noise, Record, Source, Verdict
from tabletruth.core.sentences import locate_sentences
from tabletruth.core.text import column_key
from tabletruth.core.unlinearize import input_shows_table, with_recovered_table

_SOURCE_KEYS = frozenset(each.name for each in fields(Source))
_TABLE_FIELDS = frozenset({"rows", "header", "table", "input"})
_EMPTY_BY_DEFAULT = {name: type(value) for name in FIELDS if (value := getattr(Record(), name)) in ([], {})}
_FIELD_OF_KEY = {column_key(field): field for field in (*FIELDS, "table")}


def record_from_row(row: Mapping[Any, Any], reading: Reading, named: dict[str, str] | None = None) -> Record:
    """Columns that are not ours, or that hold something else under one of our names, go to `extra`."""
    columns = _field_columns(tuple(row), *((named | reading.named_columns) if named else reading.named_columns).items())
    values = {field: row[column] for field, column in columns.items()}
    if reading.needs_table and _TABLE_FIELDS.isdisjoint(values):
        listed = ", ".join(map(str, row)) or "none"
        raise RecordError(f"has no table (its columns: {listed}); name the one that holds it with --table-column")
    record = Record(
        as_text(values.pop("id", ""), "its id").strip(), as_text(values.pop("title", ""), "its title").strip()
    )
    _take_table(record, values)
    _take_optional_fields(record, values)
    _take_text(record, values)
    if values or len(columns) < len(row):
        taken = {column for field, column in columns.items() if field not in values}
        record.extra |= {str(column): plain(value) for column, value in row.items() if column not in taken}
    if record.has_table and record.input and not input_shows_table(record):
        # The user's own column of that name, or a string from before the table was edited.
        record.extra["input"], record.input = record.input, ""
    return with_recovered_table(record) if record.input and not record.has_table else record


def find_column(row: Collection[Any], name: str) -> Any:
    return name if name in row else next((column for column in row if column_key(column) == column_key(name)), None)


@lru_cache(maxsize=64)
def _field_columns(row: tuple[Any, ...], *named: tuple[str, str]) -> Mapping[str, Any]:
    columns = {}
    for field, name in named:
        if (column := find_column(row, name)) is None:
            raise RecordError(f"has no column '{name}'; its columns are {', '.join(map(str, row))}")
        columns[field] = column
    # The text that the user chose replaces our own, along with all that is derived from it.
    replaced = set(columns)
    if "summary" in columns and column_key(columns["summary"]) != "summary":
        replaced |= {"sentences", "labels", "references", "verdicts", "noise"}
    if "table" in columns:
        replaced |= {"input"} if column_key(columns["table"]) == "rows" else {"rows", "header", "input"}
    chosen = set(columns.values())
    for column in row:
        field = _FIELD_OF_KEY.get(column_key(column), "")
        if field and field not in replaced and column not in chosen and (field not in columns or column == field):
            columns[field] = column
    if "header" in columns and column_key(columns.get("table")) == "rows":
        columns["rows"] = columns.pop("table")
    return columns


def _take_table(record: Record, values: dict[str, Any]) -> None:
    if "rows" in values or ("header" in values and "table" not in values):
        record.header, record.rows = table_of(values.pop("header", None), values.pop("rows", None))
    elif "header" in values:
        record.header, record.rows = table_of(values.pop("header"), values.pop("table"))
    elif "table" in values:
        if table := table_in(values["table"]):
            record.header, record.rows = table
            del values["table"]
        elif not values.get("input"):
            values["input"] = values.pop("table")


def _take_optional_fields(record: Record, values: dict[str, Any]) -> None:
    for field in [*filter(_OPTIONAL_FIELDS.__contains__, values)]:
        value = values[field]
        # Most fields of the records that we write are empty.
        if value is not None and (type(value) is not _EMPTY_BY_DEFAULT.get(field) or value):
            try:
                if (value := plain(value)) is not None and value != "":
                    setattr(record, field, _OPTIONAL_FIELDS[field](value))
            except (ValueError, RecordError):
                continue
        del values[field]


def _take_text(record: Record, values: dict[str, Any]) -> None:
    summary = values.pop("summary", None)
    if not isinstance(summary, str) and isinstance(texts := plain(summary), list):
        record.references = _texts(texts)
        summary = texts[0] if texts else ""
    record.summary = as_text(summary, "its summary")
    if record.sentences:
        record.summary = record.summary or " ".join(sentence.strip() for sentence in record.sentences)
        locate_sentences(record.summary, record.sentences)
    elif record.has_text:
        record.sentences = None
    if summary is None and not record.summary and not record.verdicts and record.references:
        record.summary = record.references[0]
    if record.labels is not None and record.sentences is None:
        record.extra = {**record.extra, "labels": record.labels}
        record.labels = None
    elif record.labels is not None and len(record.labels) != len(record.sentences or []):
        raise RecordError(f"has {len(record.labels)} labels for {len(record.sentences or [])} sentences")


def _name(value: Any) -> str | None:
    return None if value is None else as_text(value, "it").strip() or None


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError
    return value


def _split(value: Any) -> str | None:
    name = _name(value)
    return name and SPLIT_NAMES.get(name.lower(), name)


def _texts(value: Any) -> list[str]:
    if not isinstance(items := structured(value), list):
        raise ValueError
    return [as_text(item, "it") for item in items]


def _mapping(value: Any) -> dict[str, Any]:
    if not isinstance(mapping := plain(structured(value)) if isinstance(value, str) else value, dict):
        raise ValueError
    return mapping


def _context(value: Any) -> dict[str, str]:
    return {key: as_text(item, "it") for key, item in _mapping(value).items() if item is not None}


def _source(value: Any) -> Source:
    if isinstance(value, str) and isinstance(structured(value), str):
        return Source(url=value) if value.startswith(("http://", "https://")) else Source(name=value)
    given = {key.lower().replace("license", "licence"): _name(item) for key, item in _mapping(value).items()}
    if not given.keys() <= _SOURCE_KEYS:
        raise ValueError
    answer = (given.pop("redistributable", None) or "").lower()
    return Source(**given, redistributable={"true": True, "false": False}.get(answer))


def _list_of(kind: Any) -> Callable[[Any], Any]:
    adapter = cache(lambda: TypeAdapter(list[kind]))
    return lambda value: adapter().validate_python(structured(value)) if value else []


def _fold(value: Any) -> int:
    if not 0 <= (number := float(as_text(value, "it"))) < 2**31 or not number.is_integer():
        raise ValueError
    return int(number)


def _highlights(value: Any) -> list[Cell]:
    cells: list[Cell] = _cell_list(value)
    if any(len(cell) != 2 or not all(-1 <= index < 2**31 for index in cell) for cell in cells):
        raise ValueError
    return cells


_cell_list = _list_of(Cell)

# Each takes a plain value, and raises ValueError where the column holds something other than our field.
_OPTIONAL_FIELDS: dict[str, Callable[[Any], Any]] = {
    "references": _texts,
    "sentences": _texts,
    "labels": _texts,
    "domain": _name,
    "chart_type": _name,
    "highlights": _highlights,
    "context": _context,
    "source": _source,
    "split": _split,
    "fold": _fold,
    "author": _name,
    "input": _string,
    "verdicts": _list_of(Verdict),
    "noise": _list_of(Noise),
    "extra": _mapping,
}
