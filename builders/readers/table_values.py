"""The shapes in which a data set's column may hold a table."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tabletruth.builders.readers.delimited import parse_delimited
from tabletruth.builders.readers.values import as_text, plain, structured
from tabletruth.core.cells import rectangle
from tabletruth.core.errors import RecordError
from tabletruth.core.limits import check_cells
from tabletruth.core.unlinearize import is_linearized, recover_markdown

Table = tuple[list[str], list[list[str]]]

_HEADER_KEYS = ("header", "headers", "columns", "column_names")
_ROW_KEYS = ("rows", "data", "values")


def table_of(header: Any, rows: Any) -> Table:
    """Text cells in a rectangle, from a header and rows that are lists or mappings."""
    header, rows = _as_list(header, "header"), _as_list(rows, "rows")
    if header and {*map(type, rows)} == {list} and {*map(len, rows)} == {len(header)}:
        with suppress(TypeError):  # nearly every table is a rectangle of text already
            return [*map(str.strip, header)], [[*map(str.strip, row)] for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys([*header, *(key for row in rows for key in row)]))
        check_cells(len(keys) * len(rows))
        header, rows = keys, [[row.get(key) for key in keys] for row in rows]
    if rows and not header:
        raise RecordError("has rows but no header; add a `header` list")
    labels = _cells(header, "the header")
    check_cells(len(labels) * len(rows))
    body = []
    for index, row in enumerate(rows):
        cells = _cells(_as_list(row, f"row {index}"), f"row {index}")
        if any(cells[len(labels) :]):
            raise RecordError(f"row {index} has {len(cells)} cells under a header of {len(labels)}; name every column")
        body.append(cells[: len(labels)])
    return rectangle(labels, body)


def table_in(value: Any) -> Table | None:
    """The table that a value holds; None for a string that is no table of cells, such as a linearized one."""
    value = structured(value)
    if isinstance(value, str):
        return _table_in_text(value)
    if not isinstance(value, list | Mapping):
        value = plain(value) or []
    if isinstance(value, Mapping):
        return _table_in_mapping(value)
    rows = _as_list(value, "table")
    if not rows or isinstance(rows[0], Mapping):
        return table_of([], rows)
    return table_of(rows[0], rows[1:])


def _table_in_mapping(value: Mapping[Any, Any]) -> Table:
    by_name = {str(key).lower(): item for key, item in value.items()}
    header_key = next((key for key in _HEADER_KEYS if key in by_name), None)
    row_key = next((key for key in _ROW_KEYS if key in by_name), None)
    if header_key and row_key:
        return table_of(by_name[header_key], by_name[row_key])
    # Arrow gives each record the keys of all the others, as nulls.
    columns = {key: item for key, item in value.items() if item is not None}
    if all(isinstance(column, Mapping) for column in columns.values()):
        raise RecordError("its table is a mapping of mappings, which could be rows or columns; give a list of rows")
    if not any(isinstance(plain(column), list) for column in columns.values()):
        return table_of(["field", "value"], [list(pair) for pair in columns.items()])
    lists = [_as_list(column, f"column {key!r}") for key, column in columns.items()]
    if len(set(map(len, lists))) > 1:
        raise RecordError("the columns of its table differ in length")
    return table_of(list(columns), [list(row) for row in zip(*lists, strict=True)])


def _table_in_text(text: str) -> Table | None:
    if markdown := recover_markdown(text):
        return None if markdown.title else (markdown.header, markdown.rows)
    if is_linearized(text):
        return None
    try:
        rows = [cells for _, cells in parse_delimited(text) if cells]
    except RecordError:
        return None
    is_rectangle = len(rows) > 1 and len(rows[0]) > 1 and len(set(map(len, rows))) == 1
    return table_of(rows[0], rows[1:]) if is_rectangle else None


def _as_list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list):
        value = structured(value) if isinstance(value, str) else plain(value)
    if value is None or value == "":
        return []
    if not isinstance(value, list):
        raise RecordError(f"its {what} should be a list, such as a JSON array, not {str(value)[:40]!r}")
    return value


def _cells(values: list[Any], what: str) -> list[str]:
    return [(value if type(value) is str else as_text(value, f"a cell of {what}")).strip() for value in values]
