"""The rows of JSON Lines or of one JSON document, whichever the text is: both are saved under either extension."""

import io
import json
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from tabletruth.builders.readers.reading import Reading
from tabletruth.builders.readers.rows import PlacedRow
from tabletruth.builders.readers.streams import numbered_lines, pieces, whole_text
from tabletruth.builders.readers.values import parse_json
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import check_line
from tabletruth.core.record import SPLIT_NAMES

_LINES_TO_TELL_BY = 10


def json_rows(path: Path, reading: Reading, by_line: bool) -> Iterator[PlacedRow]:
    """`by_line`: the name says JSON Lines, so a broken line costs only its own record."""
    name = reading.place(path)
    with reading.stream(path) as file:
        head = list(islice(pieces(file), _LINES_TO_TELL_BY))
        if _are_json_lines([line for _, line in numbered_lines(iter(head))], by_line):
            yield from _line_rows(chain(head, pieces(file)), name, reading)
            return
        text = whole_text(file, "".join(head))
    try:
        document = parse_json(text)
    except ValueError as error:
        if not by_line and getattr(error, "msg", "") != "Extra data":
            raise InputError(f"{path}: not valid JSON ({error})") from error
        yield from _line_rows(pieces(io.StringIO(text, newline="")), name, reading)
    else:
        del head, text
        yield from _document_rows(document, name)


def _are_json_lines(lines: list[str], by_line: bool) -> bool:
    """No document goes on after a whole first line, or has two values with no comma between them."""
    if len(lines) < 2:
        return False
    return _is_whole(lines[0]) or (by_line and any(map(all, pairwise(map(_is_whole, lines)))))


def _is_whole(line: str) -> bool:
    try:
        return isinstance(parse_json(line), dict | list)
    except ValueError:
        return False


def _line_rows(pieces: Iterator[str], name: str, reading: Reading) -> Iterator[PlacedRow]:
    for number, line in numbered_lines(pieces):
        place = f"{name}, line {number}"
        try:
            check_line(line)
            yield place, parse_json(line)
        except RecordError as error:
            yield reading.unreadable(place, error, line)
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
