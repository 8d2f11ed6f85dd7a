"""Reads an XLSX workbook's cells as Excel shows them."""

import re
import warnings
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import Any

from tabletruth.builders.readers.sheets import Line, Sheet, find_table
from tabletruth.builders.readers.values import as_text
from tabletruth.core.errors import InputError, first_line

_DIGITS = re.compile(r"[#0][#0,]*(?:\.(?P<fixed>0*)(?P<optional>#*))?")
_CURRENCY = re.compile(r"[$€£₹¥]")


def read_workbook(path: Path) -> list[Sheet]:
    """The table of each visible sheet that is not blank."""
    values, formulas = _load(path, computed=True), _load(path, computed=False)
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    sheets = [find_table(_lines(path, sheet, formulas[sheet.title]), sheet.title) for sheet in visible]
    return [sheet for sheet in sheets if sheet.header]


def _load(path: Path, computed: bool) -> Any:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return load_workbook(file, data_only=computed)
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        raise InputError(f"{path}: not an XLSX workbook ({first_line(error)}); save it again as .xlsx") from error


def _lines(path: Path, sheet: Any, formulas: Any) -> list[Line]:
    rows = []
    for row in sheet.iter_rows():
        for cell in row:
            if cell.value is None and cell.data_type == "n" and formulas[cell.coordinate].data_type == "f":
                raise InputError(f"{path}: {cell.coordinate} is a formula with no saved result; save it in Excel")
        rows.append([_shown(cell.value, cell.number_format) for cell in row])
    for merged in sheet.merged_cells.ranges:
        # A label merged down several rows belongs to each of them.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return list(enumerate(rows, start=1))


def _shown(value: Any, number_format: str) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return as_text(value, "a cell")
    # Colours, locales and padding are not shown; the symbol in [$€-407] is.
    pattern = re.sub(r"\[(?:\$([^-\]]*))?[^\]]*\]|[_*].", r"\1", number_format.partition(";")[0])
    codes = re.sub(r'"[^"]*"|\\.', "", pattern)
    digits = _DIGITS.search(codes)
    if not digits or re.search("[eE?]", codes) or digits[0].endswith(","):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    percent = "%" if "%" in codes else ""
    text = _rounded(abs(value) * (100 if percent else 1), digits)
    sign = "-" if value < 0 else ""
    if not (symbol := _CURRENCY.search(pattern)):
        return f"{sign}{text}{percent}"
    leads = symbol.start() < pattern.index(digits[0][0])
    return f"{sign}{symbol[0]}{text}" if leads else f"{sign}{text} {symbol[0]}"


def _rounded(value: float, digits: re.Match[str]) -> str:
    fixed, optional = len(digits["fixed"] or ""), len(digits["optional"] or "")
    with localcontext(rounding=ROUND_HALF_UP):
        text = format(Decimal(f"{value:.15g}"), f"{',' if ',' in digits[0] else ''}.{fixed + optional}f")
    whole, _, decimals = text.partition(".")
    decimals = decimals[:fixed] + decimals[fixed:].rstrip("0")
    whole = whole.zfill(digits[0].partition(".")[0].count("0"))
    return f"{whole}.{decimals}" if decimals else whole
