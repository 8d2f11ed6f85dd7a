"""Sets aside sparse and repeated tables."""

import re
from typing import Any

from pydantic import NonNegativeInt, model_validator

from tabletruth.builders.keys import Cause, Keys
from tabletruth.builders.split import most_held_out
from tabletruth.core.cells import count_missing, count_zeros, is_missing, is_number, is_zero
from tabletruth.core.record import Record
from tabletruth.core.settings import Settings, Share
from tabletruth.core.text import counted


class FilterSettings(Settings):
    min_rows: NonNegativeInt = 1
    min_columns: NonNegativeInt = 2
    min_cells: NonNegativeInt = 3
    max_empty: Share = 0.7
    keep_scattered: bool = True
    max_zero: Share = 0.9
    zero_words: tuple[str, ...] = ("rain", "precip", "snow", "hail", "conceded", "death", "accident", "injur")
    duplicates: bool = True

    @model_validator(mode="before")
    @classmethod
    def _own_limit_is_strict(cls, values: Any) -> Any:
        """Whoever sets `max_empty` means it for every table, unless they say otherwise."""
        return {"keep_scattered": False, **values} if isinstance(values, dict) and "max_empty" in values else values


class Filter:
    def __init__(self, settings: FilterSettings, needs_text: bool = False) -> None:
        self._settings = settings
        self._needs_text = needs_text
        names = "|".join(map(re.escape, settings.zero_words)) or "(?!)"
        self._zero_is_data = re.compile(rf"(?<![a-z])(?:{names})", re.IGNORECASE)

    def __call__(self, records: list[Keys]) -> None:
        """Sets aside those with a `fault`, and then the duplicates."""
        for record in records:
            record.set_aside = record.fault
        sound = [record for record in records if not record.fault] if self._settings.duplicates else []
        # Of several copies the held-out one stays, so that a published test set keeps its records.
        kept = most_held_out((record.example, record) for record in sound)
        for record in sound:
            if (keeper := kept[record.example]) is not record:
                record.set_aside = Cause("filter", "duplicate", f"same table and text as {keeper.id}")

    def fault(self, record: Record) -> Cause | None:
        if record.has_table:
            fault = self._size_fault(record) or self._sparsity_fault(record)
        else:
            fault = None if record.input.strip() else ("too_few_rows", "has no table")
        if not fault and self._needs_text and not record.has_text:
            fault = "no_text", "has no summary"
        return Cause("filter", *fault) if fault else None

    def _size_fault(self, record: Record) -> tuple[str, str] | None:
        rows, columns = sum(map(any, record.rows)), len(record.header)
        for reason, count, noun, least in (
            ("too_few_rows", rows, "row", self._settings.min_rows),
            ("too_few_columns", columns, "column", self._settings.min_columns),
            ("too_few_cells", rows * columns, "cell", self._settings.min_cells),
        ):
            if count < least:
                return reason, f"has {counted(count, noun)}; the least is {least}"
        return None

    def _sparsity_fault(self, record: Record) -> tuple[str, str] | None:
        # The first column names the rows, and is full even where there is no data.
        first = 1 if len(record.header) > 1 else 0
        rows = _without_section_rows(record.rows) if first else record.rows
        values = [cell for row in rows for cell in row[first:]]
        if not values:
            return None
        empty = count_missing(values)
        too_empty = empty / len(values) > self._settings.max_empty
        if too_empty and not (self._settings.keep_scattered and _is_scattered([row[first:] for row in rows])):
            return "too_many_empty", f"{empty} of {len(values)} values are empty or NaN"
        zeros = count_zeros(values)
        if zeros and zeros / sum(map(is_number, values)) > self._settings.max_zero:
            zeros -= self._meaningful_zeros(record, first)
            if zeros / (len(values) - empty) > self._settings.max_zero:
                return "too_many_zeros", f"{zeros} of {len(values) - empty} values are zero"
        return None

    def _meaningful_zeros(self, record: Record, first: int) -> int:
        """Zeros that are readings, as in a dry week's rainfall, rather than placeholders."""
        says = self._zero_is_data.search
        in_title = says(record.title) and not record.context_value("company", "team")  # not "Rain Industries"
        columns = [in_title or says(label) for label in record.header]
        return sum(
            is_zero(cell)
            for row in record.rows
            for cell, column in zip(row[first:], columns[first:], strict=True)
            if column or says(row[0])
        )


def _without_section_rows(rows: list[list[str]]) -> list[list[str]]:
    """Leaves out blank rows, and rows that only name the section that starts under them."""
    if all(map(all, rows)):
        return rows
    rows = [row for row in rows if any(row)]
    return [row for row, below in zip(rows, [*rows[1:], []], strict=False) if any(row[1:]) or not any(below[1:])]


def _is_scattered(values: list[list[str]]) -> bool:
    """True where nearly every row has a value, in one series or another, as an election has for its winner's party."""
    filled = [[not is_missing(cell) for cell in row] for row in values]
    rows_in_use, columns_in_use = sum(map(any, filled)), sum(map(any, zip(*filled, strict=True)))
    return rows_in_use >= max(0.9 * len(filled), 5) and columns_in_use > len(filled[0]) / 2
