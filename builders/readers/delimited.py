"""CSV with any of the usual separators. Cells stay text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from tabletruth.core import limits
from tabletruth.core.errors import RecordError

Line = tuple[int, list[str]]

_DELIMITERS = "\t;,|"  # a tie goes to the first: commas stand inside cells far more often than the others
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_SAMPLE = 100_000  # characters
_NUL_BYTES = "holds NUL bytes; if it is UTF-16 text, pass --encoding utf-16-le"

csv.field_size_limit(limits.MAX_LINE)  # also ends the cell that a stray quote opens


def parse_delimited(text: str) -> list[Line]:
    if "\0" in text:
        raise RecordError(_NUL_BYTES)
    return list(_parsed(io.StringIO(text, newline=""), text[:_SAMPLE]))


def delimited_lines(pieces: Iterator[str]) -> Iterator[Line]:
    """The same for a file, a line at a time."""
    head, size = [], 0
    while size < _SAMPLE and (piece := next(pieces, "")):
        head.append(piece if size else piece.removeprefix("\ufeff"))
        size += len(piece)
    if head and "\0" in head[0]:  # further down it is part of a text
        raise RecordError(_NUL_BYTES)
    return _parsed(_within_limit(chain(head, pieces)), "".join(head)[:_SAMPLE])


def _within_limit(pieces: Iterable[str]) -> Iterator[str]:
    for piece in pieces:
        limits.check_line(piece)
        yield piece


def _parsed(lines: Iterable[str], sample: str) -> Iterator[Line]:
    declared = _DECLARED_DELIMITER.match(sample)
    reader = _reader(lines, declared[1] if declared else _delimiter(sample))
    number = 1
    try:
        for cells in reader:
            if number > 1 or not declared:
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise RecordError(f'line {number} is badly quoted ({error}); write a quote inside a cell as ""') from None


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _delimiter(sample: str) -> str:
    def agreement(delimiter: str) -> tuple[float, int]:
        """The share and the number of rows that this separator gives one width."""
        widths: list[int] = []
        with suppress(csv.Error):
            widths.extend(len(row) for row in islice(_reader(io.StringIO(sample, newline=""), delimiter), 50) if row)
        agreeing = max(Counter(width for width in widths if width > 1).values(), default=0)
        return agreeing / max(len(widths), 2), agreeing

    present = [delimiter for delimiter in _DELIMITERS if delimiter in sample]
    return max(present, key=agreement) if len(present) > 1 else "".join(present) or ","
