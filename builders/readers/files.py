"""Reads one file of any type: rows of records, or a plain table."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from tabletruth.builders.readers.reading import DECOMPRESSORS, FileType, Item, Reading, split_lines
from tabletruth.builders.readers.rows import PlacedRow, holds_records, read_rows
from tabletruth.builders.readers.sheets import Sheet, find_table, parse_delimited
from tabletruth.builders.readers.tables import table_records
from tabletruth.builders.readers.values import parse_json
from tabletruth.builders.readers.workbooks import read_workbook
from tabletruth.core.errors import InputError, RecordError, first_line
from tabletruth.core.formulas import unescape_formula
from tabletruth.core.record import FIELDS, SPLIT_NAMES
from tabletruth.core.unlinearize import is_linearized

_TYPES = {**{f".{name}": name for name in get_args(FileType)}, ".ndjson": "jsonl", ".feather": "arrow"}
OTHER_WORKBOOKS = (".xls", ".xlsb", ".xlsm", ".ods")


def file_type(path: Path) -> str | None:
    suffix = path.suffix.lower()
    return _TYPES.get(Path(path.stem).suffix.lower() if suffix in DECOMPRESSORS else suffix)


def read_files(files: Sequence[tuple[Path, str | None]], reading: Reading) -> Iterator[Item]:
    reading.note_splits(split for _, split in files)
    for path, split in files:
        yield from read_file(path, reading, split)


def read_file(path: Path, reading: Reading, split: str | None = None) -> Iterator[Item]:
    """`split` is the one that the file's name or place gives."""
    kind = reading.settings.format if reading.settings.format in get_args(FileType) else file_type(path)
    if kind in {"jsonl", "json"}:
        return read_rows(_json_rows(path, reading, by_line=kind == "jsonl"), reading, split)
    if kind in {"parquet", "arrow"}:
        return read_rows(_arrow_rows(reading.opened(path), reading, kind), reading, split)
    if kind is None and path.suffix.lower() in OTHER_WORKBOOKS:
        return iter([reading.unreadable(reading.place(path), RecordError("is not XLSX; save it as .xlsx or .csv"))])
    if kind is None and path.suffix.lower() == ".txt":
        lines = [(number, line.strip()) for number, line in enumerate(reading.lines(path), start=1) if line.strip()]
        if lines and (reading.settings.format == "linearized" or is_linearized(lines[0][1])):
            rows = ((f"{path.name}, line {number}", {"Data": line, "Summaries": ""}) for number, line in lines)
            return read_rows(rows, reading, split)
    elif kind is None:
        cure = "unpack it first" if re.search(r"\.(zip|tar|tgz|7z)\b", path.name) else "name it with --format"
        raise InputError(f"{path}: not a known type of file ({', '.join(get_args(FileType))}, txt, xml); {cure}")
    return _read_sheets(path, reading, split, is_workbook=kind == "xlsx")


def _read_sheets(path: Path, reading: Reading, split: str | None, is_workbook: bool) -> Iterator[Item]:
    try:
        if is_workbook:
            sheets = read_workbook(reading.opened(path))
        else:
            sheets = [find_table(parse_delimited(reading.text(path)))]
    except InputError as error:
        # Among many tables a file is one record; a file of many records must not go missing.
        if not reading.path.is_dir() or holds_records(_first_line_names(path), reading):
            raise InputError(f"{path}: {error}" if isinstance(error, RecordError) else str(error)) from error
        yield reading.unreadable(reading.place(path), error)
        return
    # A sheet of notes beside a table is not a second table.
    sheets = [sheet for sheet in sheets if len(sheet.header) > 1] or sheets[:1] or [Sheet()]
    tables = [sheet for sheet in sheets if not holds_records(sheet.header, reading)]
    if len(tables) == len(sheets):
        yield from table_records(path, sheets, reading)
        return
    if tables:
        raise InputError(f"{path}: sheet '{tables[0].name}' lacks the other sheets' columns; rename them, or hide it")
    splits = [SPLIT_NAMES.get(sheet.name.lower(), split) for sheet in sheets]
    if len(sheets) > 1:
        reading.note_splits(splits)
    for sheet, own_split in zip(sheets, splits, strict=True):
        yield from read_rows(_sheet_rows(path, sheet, reading), reading, own_split)


def _first_line_names(path: Path) -> list[str]:
    """The ASCII column names of a file that could not be read whole."""
    with path.open("rb") as file:
        return re.findall(r"[A-Za-z_ ]+", file.readline(10_000).replace(b"\0", b"").decode("latin-1"))


def _sheet_rows(path: Path, sheet: Sheet, reading: Reading) -> Iterator[PlacedRow]:
    columns = [label or f"column {number}" for number, label in enumerate(sheet.header, start=1)]
    if repeated := next((column for column in columns if columns.count(column) > 1), None):
        raise InputError(f"{path}: two columns are named '{repeated}'; rename one")
    written_by_us = set(FIELDS) <= set(columns)
    name = reading.place(path)
    for number, cells in sheet.lines:
        place = f"{name}, line {number}"
        try:
            cells = sheet.fitted(cells)
        except RecordError as error:
            yield reading.unreadable(place, error, json.dumps(cells, ensure_ascii=False))
        else:
            yield place, dict(zip(columns, map(unescape_formula, cells) if written_by_us else cells, strict=True))


def _json_rows(path: Path, reading: Reading, by_line: bool) -> Iterator[PlacedRow]:
    """JSON Lines or one JSON document, whichever the text is: both are saved under either extension."""
    text, name = reading.text(path), reading.place(path)
    try:
        document = parse_json(text)
    except ValueError as error:
        if not by_line and getattr(error, "msg", "") != "Extra data":
            raise InputError(f"{path}: not valid JSON ({error})") from error
    else:
        yield from _document_rows(document, name)
        return
    for number, line in enumerate(split_lines(text), start=1):
        if line.strip():
            place = f"{name}, line {number}"
            try:
                yield place, parse_json(line.removeprefix("\ufeff"))
            except ValueError as error:
                problem = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
                yield reading.unreadable(place, RecordError(f"is not valid JSON ({problem})"), line)


def _document_rows(document: Any, name: str) -> Iterator[tuple[str, Any]]:
    """A list of records, one record, or lists of records under their splits' names or under one key."""
    lists = document.values() if isinstance(document, dict) else []
    if lists and all(isinstance(rows, list) and all(isinstance(row, dict) for row in rows) for rows in lists):
        for key, rows in document.items():
            split = {"split": key} if key.lower() in SPLIT_NAMES else {}
            yield from ((f"{name}, {key} record {index}", row | split) for index, row in enumerate(rows, start=1))
    else:
        rows = document if isinstance(document, list) else [document]
        yield from ((f"{name}, record {index}", row) for index, row in enumerate(rows, start=1))


def _arrow_rows(path: Path, reading: Reading, kind: str) -> Iterator[PlacedRow]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:
            is_feather = file.read(6) == b"ARROW1"
            file.seek(0)
            if kind == "parquet":
                batches = pq.ParquetFile(file).iter_batches(1000)
            else:
                batches = pa.ipc.open_file(file).read_all().to_batches() if is_feather else pa.ipc.open_stream(file)
            yield from numbered_rows((row for batch in batches for row in batch.to_pylist()), reading.place(path))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a whole {kind.title()} file ({first_line(error)})") from error


def numbered_rows(rows: Iterable[Mapping[Any, Any]], name: str) -> Iterator[PlacedRow]:
    return ((f"{name}, record {number}", row) for number, row in enumerate(rows, start=1))
