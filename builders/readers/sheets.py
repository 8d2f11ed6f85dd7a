"""Finds the table in a sheet of cells as people save it: under a title, among blank rows, above a note."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from tabletruth.builders.readers.delimited import Line
from tabletruth.core.cells import is_missing, is_number, rectangle
from tabletruth.core.errors import RecordError
from tabletruth.core.limits import check_cells
from tabletruth.core.text import fold

_YEAR = re.compile(r"(?:1[89]|20)\d\d\**")
_NOTE = re.compile(r"(?:source|note)s?\s*:", re.IGNORECASE)
_MOST_LINES_ABOVE_HEADER = 10
_LINES_TO_TELL_BY = 50
_MOST_FOOTNOTES = 50  # under records; a table may have any number


@dataclass(slots=True)
class Sheet:
    """A header and the lines under it, each with its number in the file."""

    header: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    title: str = ""
    notes: list[str] = field(default_factory=list)
    name: str = ""

    def rows(self) -> list[list[str]]:
        width, rows = len(self.header), []
        check_cells(width * len(self.lines))
        for number, cells in self.lines:
            try:
                rows.append([*map(str.strip, cells if len(cells) == width else fitted(self.header, cells))])
            except RecordError as error:
                raise RecordError(f"line {number} {error}") from None
        return rows


def fitted(header: list[str], cells: list[str]) -> list[str]:
    """A line's cells, one for each column."""
    if count := len(_texts(cells[len(header) :])):
        raise RecordError(
            f"has {len(header) + count} cells under a header of {len(header)}; "
            "quote the cells that hold the separator, or name every column"
        )
    return rectangle(header, [cells[: len(header)]])[1][0]


def find_table(lines: Iterable[Line], name: str = "") -> Sheet:
    return OpenSheet(lines, name).whole()


class OpenSheet:
    """A sheet whose header is known, and whose lines have yet to be read, in one way or the other."""

    def __init__(self, lines: Iterable[Line], name: str = "") -> None:
        self._blank_lines: set[int] = set()
        self._rest = self._filled(lines)
        self._sheet = _with_header(list(islice(self._rest, _LINES_TO_TELL_BY)), self._blank_lines, name)
        self.name, self.header = name, self._sheet.header
        self._has_footnotes = len(_texts(self.header)) > 1

    @property
    def width(self) -> int:
        """How many columns are in use at the top."""
        return sum(index < len(self.header) for index in _used_columns(self._sheet))

    def whole(self) -> Sheet:
        """As one table."""
        sheet, cells = self._sheet, 0
        for line in self._rest:
            check_cells(cells := cells + len(line[1]) - line[1].count(""))
            sheet.lines.append(line)
        if self._has_footnotes:
            _move_footnotes(sheet, self._blank_lines)
        _drop_empty_columns(sheet)
        return sheet

    def lines(self) -> Iterator[Line]:
        """One at a time, holding back only those that may be footnotes."""
        held = deque(self._sheet.lines)
        for line in self._rest:
            held.append(line)
            if len(held) > _MOST_FOOTNOTES:
                self._blank_lines.discard(held[0][0] - 1)
                yield held.popleft()
        end = Sheet(lines=list(held))
        if self._has_footnotes:
            _move_footnotes(end, self._blank_lines)
        yield from end.lines

    def _filled(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Notes the blank lines that stand right above a filled one."""
        blank = None
        for line in lines:
            if not any(map(str.strip, line[1])) or line[1][0].startswith("```"):
                blank = line[0]
                continue
            if blank is not None:
                self._blank_lines.add(blank)
                blank = None
            yield line


def _with_header(filled: list[Line], blank_lines: set[int], name: str) -> Sheet:
    if not filled:
        return Sheet(name=name)
    top = _header_position(filled, blank_lines)
    above, (number, header), body = filled[:top], filled[top], filled[top + 1 :]
    sheet = Sheet([label.strip() for label in header], body, name=name)
    if above and above[-1][0] == number - 1 and _names_groups(above[-1][1]):
        _add_groups(sheet, above.pop()[1])
    _add_units(sheet)
    for _, cells in above:
        texts = _texts(cells)
        if len(texts) == 1 and not texts[0].startswith("#"):
            sheet.title = fold(f"{sheet.title} {texts[0]}")
        else:
            sheet.notes.append(" ".join(texts))
    return sheet


def _header_position(lines: list[Line], blank_lines: set[int]) -> int:
    """Skips titles and metadata, but only to a row of names: a header may itself be short of a label."""
    rows = [cells for _, cells in lines]
    left = min(next(index for index, cell in enumerate(row) if cell.strip()) for row in rows)
    widths = [max(index for index, cell in enumerate(row) if cell.strip()) + 1 - left for row in rows]
    usual = max({width for width in widths if width > 1}, key=lambda width: (widths.count(width), width), default=0)
    figures = [[text for text in _texts(row[left + 1 :]) if is_number(text)] for row in rows]
    has_data = [not all(map(_YEAR.fullmatch, numbers)) for numbers in figures]
    heads_data = [not has_data[position] and any(has_data[position:]) for position in range(len(rows))]
    set_off = [number - 1 in blank_lines for number, _ in lines]
    candidates = [
        position
        for position, row in enumerate(rows[: _MOST_LINES_ABOVE_HEADER + 1] if usual else [])
        if widths[position] >= usual and (len(_texts(row)) > 1 or usual == 2)
    ]
    for position in candidates if usual == 2 else ():
        if position > 1 and set_off[position] and heads_data[position] and not any(has_data[:position]):
            return position  # names and values above a table of two columns
    position = next(iter(candidates), 0)
    if position == 0:
        return 0
    if all(len(_texts(row)) == 1 for row in rows[:position]):
        is_header = usual > 2 or not figures[position] or heads_data[position]
    else:
        lacks_one_label = widths[position - 1] == usual - 1 and not _names_groups(rows[position - 1])
        is_header = heads_data[position] and (set_off[position] or not lacks_one_label)
    return position if is_header else position - 1


def _names_groups(cells: list[str]) -> bool:
    """True for the upper row of a header of two, such as `,2022,,2023,`: each name has a gap before or after it."""
    filled = [index for index, cell in enumerate(cells) if cell.strip()]
    return len(filled) > 1 and filled[-1] - filled[0] >= len(filled)


def _add_groups(sheet: Sheet, groups: list[str]) -> None:
    labels, group = [], ""
    for own, label in zip_longest(groups, sheet.header, fillvalue=""):
        group = own.strip() or group
        labels.append(fold(f"{group} {label}" if label else own))
    sheet.header = labels


def _add_units(sheet: Sheet) -> None:
    """A line without a label under the header, with words where the next line has numbers, gives the units."""
    if len(sheet.lines) < 2 or sheet.lines[0][1][0].strip() or not sheet.lines[1][1][0].strip():
        return
    units, values = ([cell.strip() for cell in cells] for _, cells in sheet.lines[:2])
    if len(units) == len(values) == len(sheet.header) and all(
        is_missing(unit) or (is_number(value) and not is_number(unit))
        for unit, value in zip(units, values, strict=True)
    ):
        pairs = zip(sheet.header, units, strict=True)
        sheet.header = [label if is_missing(unit) else f"{label} ({unit.strip('()[]')})" for label, unit in pairs]
        del sheet.lines[0]


def _move_footnotes(sheet: Sheet, blank_lines: set[int]) -> None:
    """Lines of one cell under the table are notes, from a blank line or a word such as `Source:` on."""
    start = len(sheet.lines)
    while start > 0 and len(_texts(sheet.lines[start - 1][1])) == 1:
        start -= 1
    for position in range(max(start, 1), len(sheet.lines)):
        number, cells = sheet.lines[position]
        if number - 1 in blank_lines or _NOTE.match(_texts(cells)[0]):
            sheet.notes += [_texts(cells)[0] for _, cells in sheet.lines[position:]]
            del sheet.lines[position:]
            return


def _drop_empty_columns(sheet: Sheet) -> None:
    width = len(sheet.header)
    if all(sheet.header) and all(len(cells) <= width for _, cells in sheet.lines):
        return
    used = _used_columns(sheet)
    sheet.header = [label for index, label in enumerate(sheet.header) if index in used]
    sheet.lines = [
        (number, [cell for index, cell in enumerate(cells) if index in used and (index < width or cell.strip())])
        for number, cells in sheet.lines
    ]


def _used_columns(sheet: Sheet) -> set[int]:
    rows = (sheet.header, *(cells for _, cells in sheet.lines))
    return {index for cells in rows for index, cell in enumerate(cells) if cell.strip()}


def _texts(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]
