"""What a cell's text stands for. Cells are never retyped: these only look."""

import re

_MISSING = frozenset({"", "-", "--", "---", "–", "—", "−", "..", "...", "…", "nan", "na", "n/a", "n.a.", "null"})
_SPREADSHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"})
_NUMBER = re.compile(r"\(?[-+−<>~]?[$€£₹¥]?[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?\s?[%$€£₹¥]?\)?\**")
_NONZERO_DIGIT = re.compile(r"[^\D0]")


def is_missing(cell: str) -> bool:
    lowered = cell.lower()
    return lowered in _MISSING or lowered in _SPREADSHEET_ERRORS


def is_number(cell: str) -> bool:
    """True for `12`, `-1.5%`, `$1,203` and `(1.234,5)`, whatever the separators mean."""
    return _NUMBER.fullmatch(cell) is not None


def is_zero(cell: str) -> bool:
    return _NONZERO_DIGIT.search(cell) is None and is_number(cell)


def rectangle(header: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """The table with short rows, or a short header, filled up with empty cells."""
    width = max(len(header), max(map(len, rows), default=0))
    return _padded(header, width), [_padded(row, width) for row in rows]


def _padded(row: list[str], width: int) -> list[str]:
    return row if len(row) == width else row + [""] * (width - len(row))
