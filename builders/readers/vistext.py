"""VisText: charts with a flattened data table and a caption written by a crowd worker."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from itertools import chain
from typing import Any

from tabletruth.builders.readers.reading import Reading
from tabletruth.builders.readers.values import plain
from tabletruth.core.cells import is_number
from tabletruth.core.dates import MONTH_NAMES
from tabletruth.core.periods import label_period
from tabletruth.core.record import SPLIT_NAMES, Record, Source
from tabletruth.core.text import fold

_DATE = re.compile(r"[A-Z][a-z]{2} \d{1,2}, \d{4}")
_DATE_OR_WORD = re.compile(rf"{_DATE.pattern}|\S+")
_EXTRA = ("img_id", "caption_L1", "scenegraph")


def vistext_record(row: Mapping[Any, Any], reading: Reading) -> Record:
    row = plain(row)
    title, _, flat = (fold(part) for part in row["datatable"].rpartition("<s>"))
    properties = row.get("L1_properties") or [None]
    header, rows = _table(flat, [fold(label) for label in properties[2:4]])
    mended = _with_dates_mended(rows)
    kept = (*_EXTRA, "datatable") if mended else _EXTRA
    summary = row[reading.settings.summary_column or "caption_L2L3"].strip()
    return Record(
        id=f"{reading.settings.name or 'vistext'}/{row['caption_id']}",
        title=title,
        header=header,
        rows=mended or rows,
        summary=summary,
        domain="chart",
        chart_type=properties[0],
        source=Source("VisText", licence="GPL-3.0", redistributable=True),
        split=SPLIT_NAMES.get(row.get("split")),
        author="source",
        input=f"{title} <s> {' '.join(chain(header, *mended))}" if mended else row["datatable"],
        extra={key: row[key] for key in kept if key in row},
    )


def _with_dates_mended(rows: list[list[str]]) -> list[list[str]] | None:
    """The charts' years and months were published as the day before they start, which no caption can agree with."""
    for side in (0, 1):
        days = [_day_after(row[side]) for row in rows]
        if days and len(starts := [day for day in days if day and day.day == 1]) == len(days):
            is_yearly = all(day.month == 1 for day in starts)
            labels = [
                str(day.year) if is_yearly else f"{MONTH_NAMES[day.month - 1].title()} {day.year}" for day in starts
            ]
            return [[*row[:side], label, *row[side + 1 :]] for row, label in zip(rows, labels, strict=True)]
    return None


def _day_after(cell: str) -> date | None:
    period = label_period(cell)[0] if _DATE.fullmatch(cell) else None
    return date(period.year, period.month, 1) + timedelta(period.day) if period and period.year and period.day else None


def _table(flat: str, axes: list[str]) -> tuple[list[str], list[list[str]]]:
    """The axis labels and their cells, where the cells can be parted in only one way."""
    header = next((order for order in (axes, axes[::-1]) if flat.startswith(" ".join(order) + " ")), [])
    if len(header) != 2:
        return [], []
    cells: list[str] = []
    in_label = False
    for word in _DATE_OR_WORD.findall(flat.removeprefix(" ".join(header))):
        is_value = is_number(word)
        if in_label and not is_value:
            cells[-1] += f" {word}"
        else:
            cells.append(word)
        in_label = not is_value
    # A number inside a label would shift all that follows, so each column must be all numbers or all text.
    if len(cells) % 2 or any(len(set(map(is_number, cells[side::2]))) != 1 for side in (0, 1)):
        return [], []
    return header, [cells[start : start + 2] for start in range(0, len(cells), 2)]
