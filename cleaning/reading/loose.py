"""The likeliest table in a string that cannot be read back for certain. It serves the checks, and is never stored."""

import csv
import re
from dataclasses import replace
from html import unescape

from tabletruth.core.cells import is_missing, is_number
from tabletruth.core.linearize import ROW_SEPARATOR
from tabletruth.core.text import fold
from tabletruth.core.unlinearize import Recovered, recover

_YEAR = re.compile(r"(?:18|19|20)\d\d\**")
_ROW_END = re.compile(r"</(?:tr|caption)\s*>", re.IGNORECASE)
_CELL_END = re.compile(r"</t[dh]\s*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_MOST_COLUMNS = 24


def likeliest_table(text: str) -> Recovered:
    """`flat_rows` is the text that its rows were guessed from."""
    found = recover(text)
    if found.rows:
        return found
    if guess := _in_lines(_html_as_lines(text)) or _by_columns(text):
        return replace(guess, flat_rows=text)
    return replace(found, rows=_labelled_values(found.flat_rows))


def _html_as_lines(text: str) -> str:
    if not _ROW_END.search(text):
        return text
    rows = (_CELL_END.split(row) for row in _ROW_END.split(text))
    return "\n".join("\t".join(fold(unescape(_TAG.sub(" ", cell))) for cell in row[:-1] or row) for row in rows)


def _in_lines(text: str) -> Recovered | None:
    """A header and rows, a line each, under any lines of title."""
    lines = [line.strip(" |") for line in text.splitlines() if line.strip() and len(line) < csv.field_size_limit()]
    for delimiter in "\t|;,":
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
        width = len(rows[-1]) if len(rows) == len(lines) > 1 else 0
        start = next((at + 1 for at in reversed(range(len(rows))) if len(rows[at]) != width), 0)
        if width > 1 and start <= min(3, len(rows) - 2):
            return Recovered(fold(" ".join(lines[:start])), rows[start], rows[start + 1 :])
    return None


def _by_columns(text: str) -> Recovered | None:
    """The `kantharaj` styles: a title, each column of values, and last the column of labels."""
    first, *cells = fold(text).split(" | ")
    words = first.split()
    if len(cells) < 3 or not words:
        return None
    has_header = _kind(words[-1]) == "text"
    for width in range(2, _MOST_COLUMNS):
        height, left_over = divmod(len(cells) + 1, width)
        if left_over or height < 2:
            continue
        columns = [[words[-1], *cells][start : start + height] for start in range(0, len(cells), height)]
        if all(_is_of_one_kind(column[has_header:]) for column in columns):
            rows = [list(row) for row in zip(columns[-1], *columns[:-1], strict=True)]
            if not has_header:
                return Recovered(" ".join(words[:-1]), [""] * width, rows)
            # The title runs into the first label, which is taken to be as long as the second.
            rows[0][1] = " ".join(words[-len(rows[0][2].split()) :]) if width > 2 else ""
            return Recovered(first, rows[0], rows[1:])
    return None


def _kind(cell: str) -> str:
    return "" if is_missing(cell) else "year" if _YEAR.fullmatch(cell) else "number" if is_number(cell) else "text"


def _is_of_one_kind(column: list[str]) -> bool:
    kinds = list(filter(None, map(_kind, column)))
    return not kinds or max(map(kinds.count, set(kinds))) > 0.85 * len(kinds)


def _labelled_values(flat: str) -> list[list[str]]:
    """Each row is a label, and then as many values as all have."""
    pieces = [piece.split() for piece in flat.split(ROW_SEPARATOR) if piece.strip()]
    counts = [
        next(
            (at for at, word in enumerate(piece[:0:-1]) if not is_number(word) and not is_missing(word)), len(piece) - 1
        )
        for piece in pieces
    ]
    width = min(filter(None, counts), default=0)
    if len(pieces) < 2 or counts.count(0) > len(counts) / 2:
        return [[" ".join(piece)] for piece in pieces]
    return [
        [" ".join(piece[:-width]), *piece[-width:]] if count else [" ".join(piece)]
        for piece, count in zip(pieces, counts, strict=True)
    ]
