"""Lays out cells that span rows and columns as a browser does."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabletruth.core.limits import MAX_CELLS, MAX_COLUMN_SPAN, check_cells
from tabletruth.core.text import fold


@dataclass(slots=True, eq=False)
class SpanningCell:
    text: str
    is_header: bool = False
    column_span: int = 1
    row_span: int = 1


Grid = list[list[SpanningCell | None]]


def lay_out(rows: Sequence[Sequence[SpanningCell]]) -> Grid:
    """A rectangle in which each position holds the cell that covers it."""
    if all(cell.column_span == cell.row_span == 1 for row in rows for cell in row):
        width = max(map(len, rows), default=0)
        if width * len(rows) <= MAX_CELLS:
            return [[*row, *[None] * (width - len(row))] for row in rows]
    placed: list[dict[int, SpanningCell]] = [{} for _ in rows]
    width = area = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in placed[top]:
                left += 1
            columns = range(left, left + min(max(cell.column_span, 1), MAX_COLUMN_SPAN))
            width = max(width, columns.stop)
            spanned = placed[top : top + max(cell.row_span, 1)]
            area += len(spanned) * len(columns)  # spans may lie on top of each other
            check_cells(max(width * len(rows), area))
            for covered in spanned:
                for column in columns:
                    covered.setdefault(column, cell)
    return [[row.get(column) for column in range(width)] for row in placed]


def is_banner(row: Sequence[SpanningCell | None]) -> bool:
    """True when one cell spans the whole row, as a caption or a section's name does."""
    return len(row) > 1 and row[0] is not None and row[0] is row[-1] and all(cell is row[0] for cell in row)


def stacked_header(rows: Grid) -> list[str]:
    """One name a column, from several header rows read downwards."""
    columns = (dict.fromkeys(column) for column in zip(*rows, strict=True))
    return [fold(" ".join(cell.text for cell in column if cell)) for column in columns]


def row_text(row: Sequence[SpanningCell | None]) -> list[str]:
    """A spanning cell's text in each position that it covers; a banner's only in the first."""
    texts = [cell.text if cell else "" for cell in row]
    return texts[:1] + [""] * (len(row) - 1) if is_banner(row) else texts
