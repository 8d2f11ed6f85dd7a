"""What a cell's text stands for. Cells are never retyped: these only look."""

import re
from itertools import filterfalse

from tabletruth.core.numbers import CURRENCY, CURRENCY_SIGNS, cell_number

_MISSING = frozenset(
    {"", "-", "--", "---", "–", "—", "−", "－", "..", "...", "…", "nan", "na", "<na>", "n/a", "n.a.", "null"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # a spreadsheet's errors
    | {form.format(sign) for sign in CURRENCY_SIGNS for form in ("{}-", "{} -", "- {}")}  # and its accounting format
)
_NUMBER = re.compile(r"\(?[-+−<>~]?[$€£₹¥]?[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?\s?[%$€£₹¥]?\)?\**")
_NONZERO_DIGIT = re.compile(r"[^\D0０٠۰०]")


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str) -> bool:
    """True for `12`, `-1.5%`, `$1,203`, `1 200 kr` and `(1.234,5)`, whatever the separators mean; not for `12 mm`."""
    if _NUMBER.fullmatch(cell):
        return True
    number = cell_number(cell)
    return number is not None and number.scale == 1 and (number.unit in "%" or bool(CURRENCY.fullmatch(number.unit)))


def is_zero(cell: str) -> bool:
    return _NONZERO_DIGIT.search(cell) is None and is_number(cell)


def count_missing(cells: list[str]) -> int:
    return sum(map(_MISSING.__contains__, map(str.lower, cells)))


def count_zeros(cells: list[str]) -> int:
    return sum(map(is_number, filterfalse(_NONZERO_DIGIT.search, cells)))


def rectangle(header: list[str], rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """The table with short rows, or a short header, filled up with empty cells."""
    width = max(len(header), max(map(len, rows), default=0))
    return _padded(header, width), [_padded(row, width) for row in rows]


def _padded(row: list[str], width: int) -> list[str]:
    return row if len(row) == width else row + [""] * (width - len(row))
