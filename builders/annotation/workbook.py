"""Writes and reads the workbooks that annotators work in."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from tabletruth.builders.readers.values import as_text
from tabletruth.builders.readers.workbooks import load_workbook
from tabletruth.core.cells import is_missing
from tabletruth.core.errors import InputError
from tabletruth.core.files import replaced_file
from tabletruth.core.formulas import escape_formula
from tabletruth.core.hashing import digest
from tabletruth.core.record import Record
from tabletruth.core.text import column_key, fold

GUIDELINES = "Guidelines"
_ANNOTATOR = "Annotator"
_WIDTHS = {"id": 14, "key": 14, "title": 30, "table": 110, "summary": 70, "text": 70}
_CELL_LIMIT = 32_000  # Excel's is 32,767 characters
_ROW_LIMIT = 409  # points
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Answer(NamedTuple):
    key: str
    text: str
    table: str  # a digest of the table beside it


def table_text(record: Record) -> str:
    """The table in one cell, so that its row can be sorted as a whole."""
    if not record.has_table:
        return textwrap.shorten(record.input, _CELL_LIMIT, placeholder=" [cut here]")
    rows = [list(map(fold, row)) for row in (record.header, *record.rows)]
    widths = [min(max(map(len, column)), 40) for column in zip(*rows, strict=True)]
    notes = "".join(f"{fold(key)}: {fold(value)}\n" for key, value in record.context.items())
    text = notes + "\n".join(" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    if len(text) <= _CELL_LIMIT:
        return text
    shown = text[:_CELL_LIMIT].rpartition("\n")[0]
    return f"{shown}\n[{len(text.splitlines()) - len(shown.splitlines()):,} more rows do not fit]"


def write_workbook(
    path: Path,
    annotator: str,
    guidelines: Sequence[str],
    sheet: str,
    rows: Sequence[Sequence[str]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """The first row names the columns, and those with `choices`, or else the last, are to be filled in."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    book.remove(book.worksheets[0])
    notes, work = book.create_sheet(GUIDELINES), book.create_sheet(sheet)
    wrapped, fixed, yellow = (
        Alignment(wrap_text=True, vertical="top"),
        Font(name="Courier New", size=9),
        PatternFill("solid", fgColor="FFFBE6"),
    )
    for target, lines in ((notes, [[f"{_ANNOTATOR}: {annotator}"], *([line] for line in guidelines)]), (work, rows)):
        for number, line in enumerate(lines, start=1):
            for column, text in enumerate(line, start=1):
                cell = target.cell(number, column, _NOT_XML.sub(" ", text)[: _CELL_LIMIT + 100] or None)
                # Text stays text, also once someone has edited the cell.
                cell.data_type, cell.quotePrefix = "s", escape_formula(text) != text
                cell.alignment = wrapped
                if number == 1:
                    cell.font = Font(bold=True)
                elif target is work and rows[0][column - 1] == "table":
                    cell.font = fixed
                    work.row_dimensions[number].height = min(max(12.5 * (text.count("\n") + 2), 150), _ROW_LIMIT)
                elif target is work and rows[0][column - 1] in (choices or rows[0][-1:]):
                    cell.fill, cell.number_format = yellow, "General" if choices else "@"
    notes.column_dimensions["A"].width = 120
    for letter, name in zip(ascii_uppercase, rows[0], strict=False):
        work.column_dimensions[letter].width = _WIDTHS.get(name, len(name) + 4)
        if choices and name in choices and len(rows) > 1:
            listed = f'"{",".join(choices[name])}"'
            work.add_data_validation(
                DataValidation(type="list", formula1=listed, sqref=f"{letter}2:{letter}{len(rows)}")
            )
    work.freeze_panes, work.auto_filter.ref = "A2", work.dimensions
    with replaced_file(path) as draft:
        book.save(draft)


def filled_in(path: Path, key: str, answer: str) -> tuple[str, list[Answer]]:
    """Whose workbook it is, and each row's answer, from whichever sheets have those two columns."""
    book = load_workbook(path, computed=False)
    first = as_text(book[GUIDELINES]["A1"].value, "a cell") if GUIDELINES in book else ""
    annotator = first.partition(f"{_ANNOTATOR}: ")[2].strip() or path.name.partition(".")[0]
    return annotator, [pair for sheet in book.worksheets for pair in _answers(path, sheet, key, answer)]


def mark_in(text: str, top: int) -> float | None:
    """A mark from 1 to `top`, typed as `4`, `4,5` or `4/5`; None for anything else."""
    found = re.fullmatch(rf"(\d\d?(?:[.,]\d+)?)(?:\s*/\s*{top})?", text)
    return mark if found and 1 <= (mark := float(found[1].replace(",", "."))) <= top else None


def table_digest(text: str) -> str:
    return digest(fold(_NOT_XML.sub(" ", text)))[:12]


def _answers(path: Path, sheet: Any, key: str, answer: str) -> Iterator[Answer]:
    names: list[str] = []
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells = [as_text(cell.value, "a cell").replace("_x000D_", "").strip() for cell in row]
        if not names:
            names = [answer if column_key(cell) == column_key(answer) else column_key(cell) for cell in cells]
            if key not in names or not {answer, "table"} & set(names):
                names = []
            elif names.count(answer) != 1:
                raise InputError(f"{path}: '{sheet.title}' should have one column that is headed {answer}")
            continue
        own, where = dict(zip(names, cells, strict=True)), f"{path}: row {number} of '{sheet.title}'"
        if row[names.index(answer)].data_type == "f":
            raise InputError(f"{where} has a formula as its {answer}; paste it as a value")
        if not is_missing(own[answer]):
            if not own[key]:
                raise InputError(f"{where} has its {answer} but no {key}; put that back")
            yield Answer(own[key], own[answer], table_digest(own.get("table", "")))
