"""Reads an XLSX workbook's cells as Excel shows them."""

import re
import warnings
import zipfile
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import Any

from tabletruth.builders.readers.delimited import Line
from tabletruth.builders.readers.sheets import OpenSheet
from tabletruth.builders.readers.values import as_text
from tabletruth.core import limits
from tabletruth.core.errors import InputError, first_line
from tabletruth.core.limits import LimitError

_SPAN = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([$A-Z\d]+:[$A-Z\d]+)""")
_LITERALS = r'(?:"[^"]*"|\\.|[^"\\#0?.,@A-Za-z])*'
_NUMBER_FORMAT = re.compile(
    rf"(?P<before>{_LITERALS})(?P<whole>[#0](?:,?[#0])*)(?:\.(?P<fixed>0*)(?P<optional>#*))?(?P<thousands>,*)"
    rf"(?P<after>{_LITERALS})"
)


def read_workbook(path: Path) -> list[OpenSheet]:
    """The table of each visible sheet that is not blank."""
    values, formulas = load_workbook(path, computed=True), load_workbook(path, computed=False)
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    sheets = [OpenSheet(_lines(path, sheet, formulas[sheet.title]), sheet.title) for sheet in visible]
    return [sheet for sheet in sheets if sheet.header]


def load_workbook(path: Path, computed: bool) -> Any:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles and extensions
            _check_archive(zipfile.ZipFile(file))
            return openpyxl.load_workbook(file, data_only=computed)
    except LimitError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        raise InputError(f"{path}: not an XLSX workbook ({first_line(error)}); save it again as .xlsx") from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Before openpyxl, which makes an object of each cell that a merge or a link covers."""
    from openpyxl.utils import range_boundaries

    limits.check_whole_file(sum(member.file_size for member in archive.infolist()))
    spanned = 0
    for text in (archive.read(name) for name in archive.namelist() if name.endswith(".xml")):
        if b"<!ENTITY" in text:
            raise LimitError("declares XML entities, which are not read; save it again as .xlsx")
        for reference in _SPAN.findall(text):
            left, top, right, bottom = (edge or 0 for edge in range_boundaries(reference.decode()))
            spanned += max((right - left + 1) * (bottom - top + 1), 0)
    limits.check_size(spanned, limits.MAX_CELLS, "it", "merged cells", "unmerge them")


def _lines(path: Path, sheet: Any, formulas: Any) -> list[Line]:
    texts: dict[tuple[int, int], str] = {}
    # `iter_rows` would make every cell up to the last one that has a format, which may be billions.
    for place, cell in sheet._cells.items():
        if cell.value is not None:
            texts[place] = _shown(cell.value, cell.number_format).replace("_x000D_", "\r")
        elif cell.data_type == "n" and formulas.cell(*place).data_type == "f":
            raise InputError(f"{path}: {cell.coordinate} is a formula with no saved result; save it in Excel")
    for merged in sheet.merged_cells.ranges:
        # A label merged down several rows belongs to each of them.
        if label := texts.get((merged.min_row, merged.min_col)):
            texts |= {(row, merged.min_col): label for row in range(merged.min_row, merged.max_row + 1)}
    height, width = (max((place[side] for place in texts), default=0) for side in (0, 1))
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"{path}: sheet '{sheet.title}' has more than {limits.MAX_SHEET_CELLS:,} cells; save it as CSV"
        )
    rows = [[""] * width for _ in range(height)]
    for (row, column), text in texts.items():
        rows[row - 1][column - 1] = text
    return list(enumerate(rows, start=1))


def _shown(value: Any, number_format: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in number_format.lower() else "")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return as_text(value, "a cell")
    # Colours, locales and padding are not shown; the symbol in [$€-407] is.
    sections = re.sub(r"\[(?:\$([^-\]]*))?[^\]]*\]|[_*].", r'"\1"', number_format).split(";")
    own_section = value < 0 and len(sections) > 1
    pattern = _NUMBER_FORMAT.fullmatch(sections[own_section])
    if not pattern or re.search(r"\[[<>=]", number_format):  # General, scientific, fractions, conditions
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", pattern[0])
    scaled = abs(Decimal(f"{value:.15g}")) * (100 if is_percent else 1) / 1000 ** len(pattern["thousands"])
    before, after = (re.sub(r'"|\\(.)', r"\1", pattern[side]) for side in ("before", "after"))
    # A section that marks negative numbers by colour alone still needs its sign in text.
    sign = "-" if value < 0 and not (own_section and re.search("[-−(]", before + after)) else ""
    return f"{sign}{before}{_rounded(scaled, pattern)}{after}".strip()


def _rounded(value: Decimal, pattern: re.Match[str]) -> str:
    fixed, optional = len(pattern["fixed"] or ""), len(pattern["optional"] or "")
    with localcontext(rounding=ROUND_HALF_UP):
        text = format(value, f"{',' if ',' in pattern['whole'] else ''}.{fixed + optional}f")
    whole, _, decimals = text.partition(".")
    decimals = decimals[:fixed] + decimals[fixed:].rstrip("0")
    whole = whole.zfill(pattern["whole"].count("0"))
    return f"{whole}.{decimals}" if decimals else whole
