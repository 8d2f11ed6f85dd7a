"""Finds the time axis among a table's labels, and its order."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from tabletruth.core.dates import respelled_column
from tabletruth.core.periods import MONTHS, Period, label_period

_WEEKDAY = re.compile(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?")
_STEP = r"(?:week|wk|day|month|year|round|matchday|period|hour|season|epoch|step|stage|game|match|lap|sprint|visit)"
_NUMBERED_STEP = re.compile(rf"(?:{_STEP}|w|d)\s?(\d+)|(\d+)\s?{_STEP}s?|(baseline)")
_STEP_HEADER = re.compile(rf"(?:{_STEP}|time)s?\b.*")
_CLOCK = re.compile(r"\d\d?:\d\d(?:\s?[ap]m)?|\d\d?\s?[ap]m")
_DAY_FIRST = re.compile(r"^(?:1[3-9]|[23]\d)/\d\d?/", re.MULTILINE)
_EITHER_FIRST = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|1[0-2])/(\d\d(?:\d\d)?)")
_YEAR_AS_FLOAT = re.compile(r"(?:19|20)\d\d[.,]0")
_MAY_DATE = re.compile(r"\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)|quarter")
_SHORT_YEAR = re.compile(r"^([A-Za-z]*)[ -]?(\d\d)\**$")
_NEW_CYCLES = ((52, 1), (53, 1), (12, 1), (23, 0), (24, 1))
_MOST = 0.7


class Timeline(NamedTuple):
    order: list[int]  # the labels' indexes, oldest first
    periods: dict[int, Period]  # empty where steps have no dates, as weekdays and rounds
    day_first: bool = False
    is_bare: bool = False  # its labels are dates and nothing else
    is_ambiguous: bool = False  # nothing tells whether 01/02/2024 is in January or February


@lru_cache(maxsize=1 << 10)  # many tables have the same years
def find_timeline(labels: tuple[str, ...], name: str = "") -> Timeline | None:
    """The order in time of the labels under the heading `name`, if most of them are times."""
    filled = {index: label for index, label in enumerate(labels) if label}
    if not filled or not any(_MAY_DATE.search(label.lower()) for label in list(filled.values())[:3]):
        return None
    filled = dict(zip(filled, respelled_column(list(filled.values()), name), strict=True))
    if _has_short_years(list(filled.values()), name):
        filled = {index: _SHORT_YEAR.sub(r"\1 '\2", label).strip() for index, label in filled.items()}
    day_first = "/" in next(iter(filled.values())) and _DAY_FIRST.search("\n".join(filled.values())) is not None
    is_ambiguous = False
    if all(map(_YEAR_AS_FLOAT.fullmatch, filled.values())):
        filled = {index: label[:4] for index, label in filled.items()}
    elif all(map(_EITHER_FIRST.fullmatch, filled.values())):
        by_month, by_day = (
            _is_sorted([label_period(each, first) for each in filled.values()]) for first in (False, True)
        )
        day_first, is_ambiguous = by_day and not by_month, by_day == by_month
        if not by_day and not by_month:
            return None
    read = {index: label_period(label, day_first) for index, label in filled.items()}
    periods = {index: period for index, (period, _) in read.items() if period}
    if len(periods) < _MOST * len(filled):
        return _steps({index: label.lower() for index, label in filled.items()}, name.lower())
    periods = _mended(periods, filled)
    order = _in_order(periods)
    # "Stockholm 1912" is a time, but "Avatar (2009)" in a ranking is not.
    bare = sum(is_bare for _, is_bare in read.values())
    if bare >= _MOST * len(periods) or (
        order in (list(periods), list(periods)[::-1]) and len(set(periods.values())) > 2
    ):
        return Timeline(order, periods, day_first, bare == len(filled), is_ambiguous)
    return None


def _is_sorted(values: list[Any]) -> bool:
    return sorted(values) in (values, values[::-1])


def _has_short_years(labels: list[str], name: str) -> bool:
    """ "Oct 19", "Nov 19", "Jan 20" are months of two years: days would not keep step with the months."""
    if not _SHORT_YEAR.fullmatch(labels[0]) or len(labels) < 3:
        return False
    found = [match for match in map(_SHORT_YEAR.fullmatch, labels) if match]
    if len(found) < _MOST * len(labels) or not found[0][1]:
        return len(found) == len(labels) and name.lower() == "year" and "01" in labels
    if any(match[1].lower() not in MONTHS for match in found):
        return False
    times = [((int(match[2]) + 50) % 100, MONTHS[match[1].lower()]) for match in found]
    changes = sum(one[1] != other[1] for one, other in pairwise(times))
    return changes > len(times) / 2 and _is_sorted(times)


def _mended(periods: dict[int, Period], labels: dict[int, str]) -> dict[int, Period]:
    """Among months, 2011-12 is December and no season."""
    if not any(period.month for period in periods.values()):
        return periods
    for index, period in periods.items():
        if not period.month and re.fullmatch(r"\d{4}-(?:0\d|1[0-2])", labels[index]):
            month = int(labels[index][5:])
            periods[index] = Period(period.year, month, 0, period.year, month)
    return periods


def _in_order(periods: dict[int, Period]) -> list[int]:
    listed = list(periods)
    if all(period.year for period in periods.values()):
        return sorted(listed, key=periods.__getitem__)
    # Without years, November to February runs over New Year: only the listing's direction tells.
    forward = sum(periods[a][1:3] < periods[b][1:3] for a, b in pairwise(listed))
    backward = sum(periods[a][1:3] > periods[b][1:3] for a, b in pairwise(listed))
    if min(forward, backward) > 1 + len(listed) // 12:
        return sorted(listed, key=periods.__getitem__)
    return listed if forward >= backward else listed[::-1]


def _steps(labels: dict[int, str], name: str) -> Timeline | None:
    for pattern in (_WEEKDAY, _CLOCK):
        listed = [index for index, label in labels.items() if pattern.fullmatch(label)]
        if len(listed) >= _MOST * len(labels):
            return Timeline(listed, {})
    numbers = {}
    for index, label in labels.items():
        if found := _NUMBERED_STEP.fullmatch(label):
            numbers[index] = int(found[1] or found[2] or 0)
        elif label.isdecimal() and len(label) < 9 and _STEP_HEADER.fullmatch(name):
            numbers[index] = int(label)
    if len(numbers) < _MOST * len(labels):
        return None
    for order in (list(numbers), list(numbers)[::-1]):  # week 52 may be followed by week 1
        falls = [(numbers[a], numbers[b]) for a, b in pairwise(order) if numbers[b] <= numbers[a]]
        if len(falls) == 1 and falls[0] in _NEW_CYCLES and len(order) > 2:
            return Timeline(order, {})
    return Timeline(sorted(numbers, key=numbers.__getitem__), {})
