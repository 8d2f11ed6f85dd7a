"""What a table says: its series of numbers, their units and their order in time."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from operator import not_

from tabletruth.core.cells import is_missing, rectangle
from tabletruth.core.numbers import Number, cell_number, column_numbers, label_scale, uses_decimal_comma
from tabletruth.core.record import HEADER_ROW, Cell
from tabletruth.core.timeline import Timeline, find_timeline
from tabletruth.core.tokens import spaced

_PERCENT_LABEL = re.compile(r"%|\bper ?cent", re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    r"(?:grand |league |national )?(?:total|overall|all|any|world|worldwide|global|average|mean)\b.{0,24}"
    r"|.* (?:total|average)|both .*",
    re.IGNORECASE,
)
_FACT_SHEET = re.compile(r"field|key|property|attribute|spec|specification|parameter", re.IGNORECASE)
_UNIT_IN_NAME = re.compile(r"\(([^()=]{1,12})\)")
_TIME_HEADER = re.compile(r"year|date|season|period|month|time|\bfy\b|^$", re.IGNORECASE)

_Number = tuple[float, float, float, str]  # value, step, scale and unit


@dataclass(slots=True, eq=False)
class Point:
    """A cell that holds a number. `value` is in the unit of its series."""

    value: float
    step: float
    row: int
    column: int
    series: "Series"

    @property
    def cell(self) -> Cell:
        return [self.row, self.column]


@dataclass(slots=True, eq=False)
class Series:
    """One measure: a column, or a row where time runs across. In a timed series the oldest point is first."""

    name: str
    points: list[Point]
    scale: float
    percent: bool
    unit: str
    timed: bool
    is_uniform: bool  # false in a fact sheet, whose numbers measure different things
    _is_within_one: bool | None = field(default=None, init=False)

    @property
    def is_within_one(self) -> bool:
        """Whether its values could be shares written as fractions."""
        if self._is_within_one is None:
            self._is_within_one = all(abs(point.value) <= 1 for point in self.points)
        return self._is_within_one


class TableFacts:
    def __init__(self, title: str, header: list[str], rows: list[list[str]], unit_note: str = "") -> None:
        """`unit_note` is other text that may give the scale, such as a chart's axis label."""
        self.title = title
        self.header, self.rows = rectangle(header, rows)
        self.columns: list[tuple[str, ...]] = list(zip(*self.rows, strict=True)) or [()] * len(self.header)
        self.decimal_comma = uses_decimal_comma(map("\n".join, self.columns))
        self._caption = f"{unit_note} {title}"
        self.time_column: int | None = None
        self.timeline = self._timeline_across() or self._timeline_down()
        self.time_across = self.timeline is not None and self.time_column is None
        numbers = {
            column: column_numbers(cells, self.decimal_comma)
            for column, cells in enumerate(self.columns)
            if column != self.time_column
        }
        self._numeric = {column for column, found in numbers.items() if self._mostly_numbers(column, found)}
        self.text_columns = [column for column in range(len(self.header)) if column not in self._numeric]
        self.label_column = next(iter(self.text_columns), 0)
        if 0 in self.text_columns:
            numbers.pop(0, None)  # "5 years" among labels is a label
        found = self._row_series(numbers) if self.time_across else self._column_series(numbers)
        self.series = [series for series in found if series.points]
        self.points = [point for series in self.series for point in series.points]
        self.has_timed_series = any(series.timed for series in self.series)

    @cached_property
    def is_mostly_text(self) -> bool:
        measured = sum(len(series.points) for series in self.series if series.is_uniform)
        return 2 * measured < len(self.rows) * max(len(self.header) - 1, 1) and not self.time_across

    def text(self, row: int, column: int) -> str:
        return self.header[column] if row == HEADER_ROW else self.rows[row][column]

    def number(self, point: Point) -> Number:
        """The point as its cell writes it."""
        number = cell_number(self.text(point.row, point.column), self.decimal_comma)
        return number or Number(point.value, point.step)

    def time_line(self, point: Point) -> int:
        """The row or column that places a point in time."""
        return point.column if self.time_across else point.row

    def key(self, point: Point) -> str:
        """The label that tells a point from the others of its series."""
        if self.time_across:
            return self.header[point.column]
        return self.rows[point.row][self.label_column if self.time_column is None else self.time_column]

    @cached_property
    def points_by_key(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {}
        for point in self.points:
            found.setdefault(self.key(point), []).append(point)
        return found

    def place(self, point: Point) -> str:
        return self.key(point) if len(self.series) == 1 else f"{point.series.name}, {self.key(point)}"

    def is_total(self, label: str) -> bool:
        return _TOTAL_LABEL.fullmatch(label) is not None

    def without_totals(self, points: Iterable[Point]) -> list[Point]:
        totals = self._total_rows
        return [point for point in points if point.row not in totals] if totals else list(points)

    @cached_property
    def _total_rows(self) -> set[int]:
        if self.time_across or (self.timeline and self.timeline.is_bare and len(self.text_columns) == 1):
            return set()
        return {row for row, label in enumerate(self.columns[self.label_column]) if self.is_total(label)}

    @cached_property
    def _table_scale(self) -> float:
        return label_scale(" ; ".join([*self.header[:1], self._caption]))

    def _timeline_across(self) -> Timeline | None:
        if len(self.header) < 3:
            return None
        timeline = find_timeline(("", *self.header[1:]))
        if timeline is None or len(timeline.order) < 2:
            return None
        # With months down and years across, the months are the series.
        down = find_timeline(self.columns[0])
        return None if down and any(period.year for period in down.periods.values()) else timeline

    def _timeline_down(self) -> Timeline | None:
        for column, cells in enumerate(self.columns):
            name = self.header[column]
            # Past the first column, bare numbers are values unless their header says otherwise.
            if column and not _TIME_HEADER.search(name) and (not cells or cell_number(cells[0])):
                continue
            timeline = find_timeline(cells, name)
            if timeline and (not column or (timeline.periods and (len(self.header) > 2 or not cell_number(cells[0])))):
                self.time_column = column
                return timeline
        return None

    def _mostly_numbers(self, column: int, numbers: Sequence[_Number | None]) -> bool:
        if None not in numbers:
            return bool(numbers)
        worded = (not is_missing(cell) for cell in compress(self.columns[column], map(not_, numbers)))
        if column == 0 and len(self.header) > 1:  # ages such as "16", "17" and "Over 49" are labels
            return not any(worded) and any(numbers)
        return len(numbers) - numbers.count(None) > 2 * sum(worded)

    def _row_series(self, numbers: dict[int, Sequence[_Number | None]]) -> Iterable[Series]:
        assert self.timeline
        dated = [column for column in self.timeline.order if column in numbers]
        for row, cells in enumerate(self.rows):
            name = " ".join(cells[column] for column in self.text_columns if column not in dated)
            yield self._series(
                name, [(found, row, column) for column in dated if (found := numbers[column][row])], timed=True
            )
        for column in numbers.keys() - dated:  # such as "Total" or "Change"
            yield self._series(
                self.header[column], [(each, row, column) for row, each in enumerate(numbers[column]) if each]
            )

    def _column_series(self, numbers: dict[int, Sequence[_Number | None]]) -> Iterable[Series]:
        groups = self._rows_by_entity()
        other_rows = sorted(set(range(len(self.rows))).difference(*groups.values()))
        for column, found in numbers.items():
            name, is_uniform = self.header[column], column in self._numeric
            for entity, rows in (*groups.items(), (None, other_rows)):
                if cells := [(each, row, column) for row in rows if (each := found[row])]:
                    is_timed = is_uniform and entity is not None
                    yield self._series(f"{entity} {name}" if entity else name, cells, is_timed, is_uniform)

    def _rows_by_entity(self) -> dict[str, list[int]]:
        """The timed rows. A long table, which has a row for each entity and time, is parted by entity."""
        if self.timeline is None or self.time_column is None:
            return {}
        times, order = self.columns[self.time_column], self.timeline.order
        if len(set(map(times.__getitem__, order))) > 0.6 * len(order):
            return {"": order}
        for column in self.text_columns:
            entities = self.columns[column]
            if column != self.time_column and len({(entities[row], times[row]) for row in order}) == len(order):
                groups: dict[str, list[int]] = {}
                for row in order:
                    groups.setdefault(entities[row], []).append(row)
                return groups if len(groups) < len(order) else {}
        return {}

    def _series(
        self, name: str, found: list[tuple[_Number, int, int]], timed: bool = False, is_uniform: bool = True
    ) -> Series:
        kinds = {number[2:] for number, _, _ in found}  # of scale and unit
        if len(kinds) > 1 and (1, "m") in kinds and max(kinds)[0] > 1:  # 950m beside 1.2bn is no length
            found = [((*one[:2], 1e6, "") if one[2:] == (1, "m") else one, row, at) for one, row, at in found]
            kinds = {number[2:] for number, _, _ in found}
        units = {unit.removesuffix("s") for _, unit in kinds}
        is_uniform = is_uniform and len(units - {""}) < 2 and (timed or not _FACT_SHEET.fullmatch(self.header[0]))
        is_named_percent, named_unit, named_scale = _measure(name)
        percent = "%" in units or "percent" in units or is_named_percent
        unit = named_unit or max(units, default="")
        scale = own_scale = max(kinds, default=(1.0,))[0]
        if scale == 1 and not percent:
            scale = named_scale if named_scale != 1 else self._table_scale
        series = Series(name, [], scale, percent, unit, timed and is_uniform, is_uniform)
        series.points = [
            Point(value * factor / own_scale, step * factor / own_scale, row, column, series)
            for (value, step, factor, _), row, column in found
        ]
        return series


def relative_change(before: float, after: float) -> float:
    """As a share of the larger, so that a rise and the fall back are of one size."""
    return (after - before) / (max(abs(before), abs(after)) or 1)


def extremes(points: Sequence[Point]) -> tuple[list[Point], list[Point]]:
    """All the points with the lowest value, and all with the highest."""
    values = [point.value for point in points]
    low, high = min(values), max(values)
    return [point for point in points if point.value == low], [point for point in points if point.value == high]


@lru_cache(maxsize=1 << 12)
def _measure(name: str) -> tuple[bool, str, float]:
    """Whether a series' name says percent, and the unit and the scale that it gives."""
    return _PERCENT_LABEL.search(name) is not None, "".join(_UNIT_IN_NAME.findall(name)[-1:]), label_scale(spaced(name))
