"""Writes records to one file, of the type that its extension names."""

import csv
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

from pydantic_core import to_json as json_bytes

from tabletruth.builders.output.folder import REJECTS_SUFFIX
from tabletruth.core.errors import OutputError
from tabletruth.core.files import remove_dead_drafts, replaced_file
from tabletruth.core.formulas import escape_formula
from tabletruth.core.record import FIELDS, Record, Reject
from tabletruth.core.schema import arrow_schema, to_arrow, to_json
from tabletruth.core.windows import windows


def check_writable(path: Path) -> None:
    """Fails now, not after an hour of cleaning."""
    if path.suffix.lower() not in _WRITERS:
        raise OutputError(f"{path}: the extension picks the format, and should be one of {', '.join(_WRITERS)}")
    if path.is_dir():
        raise OutputError(f"{path}: is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    probe = path.with_name(f".{path.name}.probe")
    probe.touch()
    probe.unlink(missing_ok=True)
    remove_dead_drafts(path)


def write_records(records: Iterable[Record], path: Path, columns: Sequence[str] = ()) -> None:
    """`columns` are texts in `extra` that get a column of their own."""
    with replaced_file(path) as draft:
        _WRITERS[path.suffix.lower()](records, draft, columns)


def rejects_beside(path: Path) -> Path:
    return path.with_name(path.stem + REJECTS_SUFFIX)


def write_rejects(rejects: Iterable[Reject], path: Path) -> None:
    with replaced_file(path) as draft:
        _write_lines((reject.to_dict() for reject in rejects), draft)


class RejectFiles(ExitStack):
    """A file for each step that sets something aside."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, TextIO] = {}
        folder.mkdir()

    def write(self, reject: Reject) -> None:
        if reject.step not in self._files:
            path = self._folder / f"{reject.step}.jsonl"
            self._files[reject.step] = self.enter_context(path.open("w", encoding="utf-8", newline="\n"))
        self._files[reject.step].write(_json_line(reject.to_dict()) + "\n")


def _write_lines(rows: Iterable[dict[str, Any]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_json_line(row) + "\n" for row in rows)


def _write_json_lines(records: Iterable[Record], path: Path, columns: Sequence[str]) -> None:
    _write_lines((record.to_dict(columns) for record in records), path)


def _write_json(records: Iterable[Record], path: Path, columns: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("[\n")
        file.writelines(",\n" * bool(at) + _json_line(record.to_dict(columns)) for at, record in enumerate(records))
        file.write("\n]\n")


def _json_line(row: dict[str, Any]) -> str:
    # `str.splitlines` takes these three for line ends, and JSON does not escape them.
    line = json_bytes(row).decode()
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _write_csv(records: Iterable[Record], path: Path, columns: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        # Quoting all keeps a semicolon or a leading space inside its cell, whatever opens the file.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow([*FIELDS, *columns])
        writer.writerows(map(_csv_cell, record.to_dict(columns).values()) for record in records)


def _csv_cell(value: Any) -> str:
    return "" if value is None else escape_formula(value) if isinstance(value, str) else to_json(value)


def _write_parquet(records: Iterable[Record], path: Path, columns: Sequence[str]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(path, arrow_schema(*columns)) as file:
        for window in windows(records, 10_000):
            file.write_table(to_arrow(window, columns))


def _write_arrow(records: Iterable[Record], path: Path, columns: Sequence[str]) -> None:
    import pyarrow as pa

    with pa.ipc.new_stream(str(path), arrow_schema(*columns)) as stream:
        for window in windows(records, 1000):
            stream.write_table(to_arrow(window, columns))


_WRITERS: dict[str, Callable[[Iterable[Record], Path, Sequence[str]], None]] = {
    ".jsonl": _write_json_lines,
    ".json": _write_json,
    ".parquet": _write_parquet,
    ".arrow": _write_arrow,
    ".csv": _write_csv,
}
