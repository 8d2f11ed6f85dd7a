"""Reads one file of any type: rows of records, or a plain table."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from tabletruth.builders.readers.delimited import Line, delimited_lines
from tabletruth.builders.readers.json_rows import json_rows
from tabletruth.builders.readers.reading import FileType, Item, Reading
from tabletruth.builders.readers.rows import PlacedRow, holds_records, read_rows
from tabletruth.builders.readers.sheets import OpenSheet, fitted
from tabletruth.builders.readers.streams import DECOMPRESSORS, numbered_lines, pieces
from tabletruth.builders.readers.tables import table_records
from tabletruth.builders.readers.workbooks import read_workbook
from tabletruth.core.errors import InputError, RecordError, first_line
from tabletruth.core.formulas import unescape_formula
from tabletruth.core.limits import check_line
from tabletruth.core.record import FIELDS, SPLIT_NAMES
from tabletruth.core.unlinearize import is_linearized

_ROWS_AT_ONCE = 1000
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
        return read_rows(json_rows(path, reading, by_line=kind == "jsonl"), reading, split)
    if kind in {"parquet", "arrow"}:
        return read_rows(_arrow_rows(reading.opened(path), reading, kind), reading, split)
    if kind is None and path.suffix.lower() in OTHER_WORKBOOKS:
        return iter([reading.unreadable(reading.place(path), RecordError("is not XLSX; save it as .xlsx or .csv"))])
    if kind is None and path.suffix.lower() == ".txt":
        rows = _input_rows(path, reading)
        if (first := next(rows, None)) and (reading.settings.format == "linearized" or is_linearized(first[1]["Data"])):
            return read_rows(chain([first], rows), reading, split)
    elif kind is None:
        cure = "unpack it first" if re.search(r"\.(zip|tar|tgz|7z)\b", path.name) else "name it with --format"
        raise InputError(f"{path}: not a known type of file ({', '.join(get_args(FileType))}, txt, xml); {cure}")
    return _read_sheets(path, reading, split, is_workbook=kind == "xlsx")


def _input_rows(path: Path, reading: Reading) -> Iterator[tuple[str, dict[str, str]]]:
    with reading.stream(path) as file:
        for number, line in numbered_lines(pieces(file)):
            check_line(line)
            yield f"{path.name}, line {number}", {"Data": line.strip(), "Summaries": ""}


def _delimited_lines(path: Path, reading: Reading) -> Iterator[Line]:
    with reading.stream(path) as file:
        yield from delimited_lines(pieces(file))


def _read_sheets(path: Path, reading: Reading, split: str | None, is_workbook: bool) -> Iterator[Item]:
    try:
        sheets = read_workbook(reading.opened(path)) if is_workbook else [OpenSheet(_delimited_lines(path, reading))]
    except InputError as error:
        # Among many tables a file is one record; a file of many records must not go missing.
        if not reading.path.is_dir() or holds_records(_first_line_names(path), reading):
            raise
        yield reading.unreadable(reading.place(path), error)
        return
    # A sheet of notes beside a table is not a second table.
    sheets = [sheet for sheet in sheets if sheet.width > 1] or sheets[:1] or [OpenSheet([])]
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


def _sheet_rows(path: Path, sheet: OpenSheet, reading: Reading) -> Iterator[PlacedRow]:
    columns = [label or f"column {number}" for number, label in enumerate(sheet.header, start=1)]
    if repeated := next((column for column, count in Counter(columns).items() if count > 1), None):
        raise InputError(f"{path}: two columns are named '{repeated}'; rename one")
    unnamed = [column for column, label in zip(columns, sheet.header, strict=True) if not label]
    written_by_us = set(FIELDS) <= set(columns)
    name = reading.place(path)
    for number, cells in sheet.lines():
        place = f"{name}, line {number}"
        try:
            cells = cells if len(cells) == len(columns) else fitted(columns, cells)
        except RecordError as error:
            yield reading.unreadable(place, error, json.dumps(cells, ensure_ascii=False))
            continue
        row = dict(zip(columns, map(unescape_formula, cells) if written_by_us else cells, strict=True))
        for column in unnamed:
            if not row[column].strip():
                del row[column]
        yield place, row


def _arrow_rows(path: Path, reading: Reading, kind: str) -> Iterator[PlacedRow]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:
            is_feather = file.read(6) == b"ARROW1"
            file.seek(0)
            if kind == "parquet":
                # Unbuffered, a whole group of rows is read at once, and a file may have just one.
                parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
                batches = parquet.iter_batches(_ROWS_AT_ONCE, use_threads=False)
            elif is_feather:
                stored = pa.ipc.open_file(file)
                batches = map(stored.get_batch, range(stored.num_record_batches))
            else:
                batches = pa.ipc.open_stream(file)
            parts = (each.slice(at, _ROWS_AT_ONCE) for each in batches for at in range(0, len(each), _ROWS_AT_ONCE))
            yield from numbered_rows((row for part in parts for row in part.to_pylist()), reading.place(path))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a whole {kind.title()} file ({first_line(error)})") from error


def numbered_rows(rows: Iterable[Mapping[Any, Any]], name: str) -> Iterator[PlacedRow]:
    return ((f"{name}, record {number}", row) for number, row in enumerate(rows, start=1))
