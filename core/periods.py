"""Years, seasons, quarters, months and days, as labels and sentences write them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from tabletruth.core.dates import MONTH_NAMES, full_year, respelled
from tabletruth.core.memory import remembered
from tabletruth.core.tokens import tokenise

MONTHS = {name: number for number, month in enumerate(MONTH_NAMES, 1) for name in (month, month[:3])} | {"sept": 9}
_ALSO_WORDS = frozenset({"may", "march", "mar", "jan", "sep", "dec", "august"})
_PART_NUMBERS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_PARTS_OF_YEAR = {"quarter": 3, "quarters": 3, "q": 3, "half": 6, "h": 6}
_BEFORE_YEAR = frozenset(", . - / of in the fiscal financial calendar year fy".split())
_LINKS = frozenset({"to", "and", "-", "–"})
_DASHES = frozenset("-–/")
_APOSTROPHES = frozenset("'’‘")
_GLUED = re.compile(r"([a-z]+)(\d{1,2}|\d{4})")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_NUMERIC_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)/(\d\d?)/(\d\d)")
_DATE_DIGITS = re.compile(r"[A-Za-z]*\d{1,4}(?:[a-zA-Z]{1,2}|[-/.]\d\d?[-/.]\d+)?")
_STARTERS = frozenset({*MONTHS, *_PART_NUMBERS, *_APOSTROPHES, "fy"})


class Period(NamedTuple):
    """A stretch of time; 0 stands for what is not said. 2013/14 has two years, and a quarter three months."""

    year: int = 0
    month: int = 0
    day: int = 0
    last_year: int = 0
    last_month: int = 0

    def overlaps(self, other: "Period") -> bool:
        """Whether they agree in all that both of them say, and there is such a thing."""
        years, months, days = self.year and other.year, self.month and other.month, self.day and other.day
        if years:
            if self.last_year > self.year and other.last_year > other.year:
                if self.year >= other.last_year or other.year >= self.last_year:
                    return False
            elif self.year > other.last_year or other.year > self.last_year:
                return False
        if months and (self.month > other.last_month or other.month > self.last_month):
            return False
        return self.day == other.day if days else bool(years or months)


class Dated(NamedTuple):
    """A period and the tokens that name it."""

    start: int
    end: int
    period: Period


def find_periods(tokens: list[str], day_first: bool = False) -> Iterator[Dated]:
    end = 0
    starts = list(compress(count(), map(_may_start, tokens)))
    words = list(map(str.lower, tokens)) if starts else []
    words += [""] * 8  # so that looking ahead needs no check
    for start in starts:
        if start >= end and (found := _period_at(words, start, tokens[start][0].isupper(), day_first)):
            end = found[0]
            yield Dated(start, *found)


@lru_cache(maxsize=1 << 13)
def label_period(label: str, day_first: bool = False) -> tuple[Period | None, bool]:
    """The period in a label, and whether the label says nothing else."""
    tokens = [token for token in tokenise(respelled(label)) if token not in "*†"]
    if len(tokens) == 3 and tokens[1] == "/" and _follows(tokens[0], tokens[2]):  # 96/97
        first = full_year(tokens[0])
        return Period(first, last_year=first + 1), True
    if len(tokens) == 3 and tokens[1] == "-" and _year(tokens[0]) and len(tokens[2]) == 2 and "01" <= tokens[2] <= "12":
        year, month = int(tokens[0]), int(tokens[2])
        if not _follows(tokens[0], tokens[2]):
            return Period(year, month, 0, year, month), True
    dated = next(find_periods([token.title() for token in tokens], day_first), None)
    if dated is None:
        return None, False
    if dated.period.day and tokens[dated.end : dated.end + 1] in (["-"], ["–"]):  # "Apr 1-2" is no one day
        return dated.period._replace(day=0), len(tokens) - dated.end <= 4
    return dated.period, dated.end - dated.start == len(tokens)


@remembered
def _may_start(token: str) -> bool:
    return token.lower() in _STARTERS or _DATE_DIGITS.fullmatch(token) is not None


def _period_at(words: list[str], at: int, capitalised: bool, day_first: bool) -> tuple[int, Period] | None:
    word = words[at]
    if len(word) == 4 and word.isdecimal() and words[at + 1] not in _DASHES and not words[at + 1][-1:].isdigit():
        return _years(words, at)  # by far the most common
    if word in MONTHS:
        end = at + 1 + (words[at + 1] == ".")
        if (day := _day(words[end])) and words[end + 1] not in ("%", "percent"):
            if words[end + 1] in _LINKS and _day(words[end + 2]):  # March 5 to 11, 2020
                return end + 1, _with_year(words, end + 3, MONTHS[word], day=day)[1]
            return _with_year(words, end + 1, MONTHS[word], day=day)
        end, period = _with_year(words, at + 1, MONTHS[word])
        return (end, period) if period.year or capitalised or word not in _ALSO_WORDS else None
    if word in _APOSTROPHES or word == "fy":
        return _years(words, at)
    if word in _PART_NUMBERS or word in ("1", "2", "3", "4"):
        after = at + 1 + (words[at + 1] in ("-", "fiscal"))
        if length := _PARTS_OF_YEAR.get(words[after]):
            part = _part_of_year(words, after + 1, _PART_NUMBERS.get(word) or int(word), length)
            if part and (part[1].year or (words[after] == "quarter" and not word.isdigit())):
                return part
    if word[0].isalpha():
        return _glued(words, at)
    if day := _day(word):
        if words[at + 1] in _LINKS and day < _day(words[at + 2]) and words[at + 3] in MONTHS:  # 5 to 11 March 2020
            return at + 1, _with_year(words, at + 4, MONTHS[words[at + 3]], day=day)[1]
        after = at + 1 + (words[at + 1] in ("of", "-"))
        return _with_year(words, after + 1, MONTHS[words[after]], day=day) if words[after] in MONTHS else None
    if date := _NUMERIC_DATE.fullmatch(word):
        return (at + 1, exact) if (exact := _numeric_date(date, day_first)) else None
    if word.endswith("0s") and (decade := _year(word[:-1])):
        return at + 1, Period(decade, last_year=decade + 9)
    if years := _years(words, at):
        end, period = years
        if re.fullmatch("[qh][1-4]", words[end]) and not _years(words, end + 1) and (part := _glued(words, end)):
            return end + 1, period._replace(month=part[1].month, last_month=part[1].last_month)
    return years


def _glued(words: list[str], at: int) -> tuple[int, Period] | None:
    """`Q1`, `FY19` and `May15`."""
    if not (found := _GLUED.fullmatch(words[at])):
        return None
    letters, digits = found.groups()
    if letters in ("q", "h"):
        return _part_of_year(words, at + 1, int(digits), _PARTS_OF_YEAR[letters])
    if letters in MONTHS and len(digits) > 1:
        year = full_year(digits)
        return at + 1, Period(year, MONTHS[letters], 0, year, MONTHS[letters])
    return _years(words, at)


def _part_of_year(words: list[str], at: int, number: int, length: int) -> tuple[int, Period] | None:
    if not 0 < number * length <= 12:
        return None
    end, period = _with_year(words, at, (number - 1) * length + 1)
    return end, period._replace(last_month=number * length)


def _with_year(words: list[str], at: int, month: int, day: int = 0) -> tuple[int, Period]:
    after = at
    while words[after] in _BEFORE_YEAR and words[after] != "fy":
        after += 1
    end, years = _years(words, after) or (at, Period())
    return end, Period(years.year, month, day, years.last_year, month)


def _years(words: list[str], at: int) -> tuple[int, Period] | None:
    """`2013`, `'13`, `FY 13`, `2013/14` or `2013-2015`."""
    word, marked = words[at], False
    if word in _APOSTROPHES or word == "fy":
        at += 1 + (word == "fy" and words[at + 1] in (*_APOSTROPHES, "-"))
        word, marked = words[at], True
    elif word.startswith("fy"):
        word, marked = word[2:], True
    year = full_year(word) if marked and len(word) == 2 and word.isdecimal() else _year(word)
    if not year:
        return None
    if words[at + 1] in _DASHES:
        last = year + 1 if _follows(word, words[at + 2]) else _year(words[at + 2])
        if not last and len(words[at + 2]) == 2 and words[at + 2].isdecimal():
            last = year - year % 100 + int(words[at + 2])
        if last > year:
            return at + 3, Period(year, last_year=last)
    return at + 1, Period(year, last_year=year)


def _numeric_date(date: re.Match[str], day_first: bool) -> Period | None:
    first, second, third = (part for part in date.groups() if part)
    if len(first) == 4:
        year, month, day = int(first), int(second), int(third)
    else:
        year, month, day = full_year(third), int(first), int(second)
        if month > 12 or ((day_first or "." in date[0]) and day <= 12):
            month, day = day, month
    return Period(year, month, day, year, month) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _year(word: str) -> int:
    return int(word) if len(word) == 4 and word.isdecimal() and "1500" <= word <= "2150" else 0


def _follows(year: str, short: str) -> bool:
    return (
        len(short) == 2 and len(year) in (2, 4) and (year + short).isdecimal() and (int(year) + 1) % 100 == int(short)
    )


def _day(word: str) -> int:
    found = _DAY.fullmatch(word)
    return int(found[1]) if found and int(found[1]) <= 31 else 0
