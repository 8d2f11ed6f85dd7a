"""A table's times as a sentence names them."""

import re
from dataclasses import replace
from itertools import pairwise

from tabletruth.builders.writers.template.names import lowered, tidy
from tabletruth.core.dates import MONTH_NAMES
from tabletruth.core.facts import Point, Series, TableFacts
from tabletruth.core.periods import MONTHS, Period, label_period

_WEEKDAYS = {day[:3].lower(): day for day in "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()}
_PART_OF_YEAR = re.compile(
    rf"\b(?:{'|'.join(MONTHS)}|ytd|[qh][1-4]|\d+ ?m|months|weeks|quarter|half|to date|so far|partial)\b", re.IGNORECASE
)


class Times:
    def __init__(self, facts: TableFacts) -> None:
        assert facts.timeline
        self._facts, self._timeline = facts, facts.timeline
        periods = list(self._timeline.periods.values())
        # Statements are headed by the last day of each year.
        self._is_fiscal = facts.time_across and all(each.day for each in periods) and self._is_yearly(periods)
        self.says_year = True
        self._named: dict[tuple[int, bool], tuple[str, str]] = {}

    def name(self, point: Point) -> str:
        return self.of_line(self._facts.time_line(point))[1]

    def at(self, point: Point) -> str:
        return " ".join(self.of_line(self._facts.time_line(point)))

    def span(self, first: Point, last: Point) -> str:
        start, end = self.name(first), self.name(last)
        day, *rest = start.split()
        return f"from {day if day.isdecimal() and rest and rest == end.split()[1:] else start} to {end}"

    def of_line(self, line: int) -> tuple[str, str]:
        """A preposition and a name."""
        if (key := (line, self.says_year)) not in self._named:
            self._named[key] = self._worded(line)
        return self._named[key]

    def _worded(self, line: int) -> tuple[str, str]:
        facts = self._facts
        label = facts.header[line] if facts.time_column is None else facts.rows[line][facts.time_column]
        text, period = tidy(label), self._timeline.periods.get(line)
        if period is None:
            if text.isdecimal():
                return "in", f"{lowered(tidy(facts.header[facts.time_column or 0]))} {text}"
            day = _WEEKDAYS.get(text[:3].lower()) if text.rstrip(".").isalpha() else None
            return ("on", day) if day else ("at" if re.search(r":|[ap]m$", text) else "in", lowered(text))
        if self._timeline.is_ambiguous:
            return "on", text
        if not label_period(label, self._timeline.day_first)[1] and not self._timeline.is_bare:
            return ("on" if period.day else "in"), re.sub(r"^(?:by|in|on|as of) ", "", text, flags=re.IGNORECASE)
        if self._is_fiscal:
            return "in", f"fiscal {period.year}"
        year = f" {period.year}" if period.year and (self.says_year or not period.day) else ""
        if period.last_year > period.year or "FY" in text:
            return "in", f"{period.year}/{text[3:]}" if re.fullmatch(r"\d\d/\d\d", text) else text
        if not period.day and re.search(r"[a-z] \d\d? ?[-–] ?\d\d?\b", text):  # some days of a month
            return "for", text
        if period.last_month > period.month:
            length = period.last_month - period.month + 1
            return "in", f"{'Q' if length == 3 else 'H'}{period.last_month // length}{year}"
        month = MONTH_NAMES[period.month - 1].title() if period.month else ""
        return ("on", f"{period.day} {month}{year}") if period.day else ("in", f"{month}{year}".strip())

    def step(self, series: Series) -> str:
        """ "year", "quarter" or "month", if the series has one value for each; else empty."""
        periods = [self._timeline.periods.get(self._facts.time_line(point)) for point in series.points]
        dated = [each for each in periods if each and each.year]
        if len(dated) < len(periods) or (dated[0].day and not self._is_fiscal):
            return ""
        gaps = {12 * (later.year - one.year) + later.month - one.month for one, later in pairwise(dated)}
        return {12: "year", 3: "quarter", 1: "month"}.get(gaps.pop(), "") if len(gaps) == 1 else ""

    @staticmethod
    def _is_yearly(periods: list[Period]) -> bool:
        return len({each.year for each in periods}) == len(periods) > 1 and len({each.month for each in periods}) <= 2


def of_equal_periods(series: Series, facts: TableFacts) -> Series:
    """Without a full year among quarters, or a part of a year among years."""
    periods = facts.timeline.periods if facts.timeline and series.timed else {}
    if not periods:
        return series
    lengths = [_months(periods[facts.time_line(point)], facts.key(point)) for point in series.points]
    if len(set(lengths)) == 1:
        return series
    usual = max(sorted(set(lengths)), key=lengths.count)
    return replace(series, points=[point for point, own in zip(series.points, lengths, strict=True) if own == usual])


def _months(period: Period, label: str) -> int:
    if period.month:
        return period.last_month - period.month + 1
    return 0 if len(label) > 6 and _PART_OF_YEAR.search(label) else 12 * max(period.last_year - period.year, 1)


def has_own_times(series: Series, facts: TableFacts) -> bool:
    """Whether each value has a time of its own."""
    if not series.timed or len(series.points) < 2 or not facts.timeline:
        return False
    periods = facts.timeline.periods
    keys = {periods.get(facts.time_line(point)) or facts.key(point) for point in series.points}
    return len(keys) == len(series.points)
