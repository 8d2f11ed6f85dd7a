"""The dates of spreadsheets and databases, respelled in the forms that `periods` reads."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from tabletruth.core.characters import usual_characters

_YEAR = r"(?P<year>(?:1[89]|20)\d\d)"
_SHORT_YEAR = r"'?(?P<year>\d\d)"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_TWO_DIGIT_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_NAME = r"(?P<month>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|(?:t?em|o)?ber)?)\.?"
_DAY = r"(?P<day>0?[1-9]|[12]\d|3[01])"
_MIDNIGHT = re.compile(r"(?<=\d)(?:[T ]0?0:00(?::00(?:\.0+)?)?(?:Z| UTC| ?[-+]\d\d:?\d\d)?| 12:00(?::00)? AM)$")
_IN_WORDS = ""  # for a month that is a number
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), usual)
    for pattern, usual in (
        (rf"{_YEAR}[.年년] ?{_MONTH}[.月월] ?{_DAY}[.日일]?", _IN_WORDS),
        (rf"{_YEAR}(?:[年년] ?|-?M){_MONTH}[月월]?", _IN_WORDS),
        (rf"{_MONTH}[-/]{_YEAR}", _IN_WORDS),
        (rf"{_DAY}\. {_MONTH}\. {_YEAR}", "{day}.{month}.{year}"),
        (rf"(?=\d\d){_DAY}\.{_TWO_DIGIT_MONTH}\.{_SHORT_YEAR}", "{day}.{month}.{full_year}"),
        # Which of the two is the day is left to the column.
        (r"(?P<day>[0-3]?\d)-(?P<month>[0-3]?\d)-(?P<year>(?:19|20)\d\d)", "{day}/{month}/{year}"),
        (r"(?P<day>[0-3]\d)-(?P<month>[0-3]\d)-(?P<year>\d\d)", "{day}/{month}/{year}"),
        (rf"{_DAY}(?:[-/.]|\. )?{_NAME}[-/ ]?{_YEAR}", "{day} {month} {year}"),
        (rf"{_DAY}[-/ ]?{_NAME}[-/ ]?{_SHORT_YEAR}", "{day} {month} {full_year}"),
        (rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}", "{day} {month} {year}"),
        (rf"{_YEAR}[-/ ]{_NAME}", "{month} {year}"),
        (rf"{_YEAR}[-/](?P<part>Q[1-4]|H[12])", "{part} {year}"),
        (rf"(?P<part>Q[1-4]|H[12])[-/ ]{_SHORT_YEAR}", "{part} {full_year}"),
        (r"(?P<part>[1-4])Q ?'?(?P<year>(?:19|20)?\d\d)", "Q{part} {full_year}"),
    )
]
_MAY_RESPELL = re.compile(r"\d\D+\d|\d{4}\D|[QH]\d")
_DATE_HEADER = re.compile(r"\bdat(?:e|um)\b|_date\b|^(?:day|month|period)$", re.IGNORECASE)
_PACKED = re.compile(rf"{_YEAR}{_TWO_DIGIT_MONTH}(?:(?=\d\d){_DAY})?")
_MONTH_POINT_YEAR = re.compile(rf"{_MONTH}\.{_YEAR}")
_YEAR_THEN_MONTH = re.compile(rf"{_YEAR}[/.]{_TWO_DIGIT_MONTH}")
_SERIAL = re.compile(r"[2-5]\d{4}")  # 1954 to 2064
_DAY_ZERO = date(1899, 12, 30)  # of a spreadsheet
MONTH_NAMES = "january february march april may june july august september october november december".split()


def full_year(digits: str) -> int:
    number = int(digits)
    return number if len(digits) == 4 else number + (2000 if number < 50 else 1900)


def respelled(label: str) -> str:
    """`3-Feb-24` as `3 Feb 2024`. A label that is no such date is unchanged."""
    if not _MAY_RESPELL.search(label):
        return label
    text = _MIDNIGHT.sub("", usual_characters(label))
    for pattern, usual in _SPELLINGS:
        if found := pattern.fullmatch(text):
            if usual == _IN_WORDS:
                return _in_words(found)
            return usual.format(**found.groupdict(), full_year=full_year(found["year"]))
    return text


def respelled_column(labels: Sequence[str], name: str) -> list[str]:
    """Also those that could be numbers or seasons, where the heading `name` or the other labels show them as dates."""
    figures = [label for label in labels if label[:1].isdecimal()]  # a row of totals has no say
    patterns = [_PACKED, _MONTH_POINT_YEAR] if _DATE_HEADER.search(name) else []
    if len({label[:4] for label in figures}) < len(set(figures)):  # no two seasons start in one year
        patterns.append(_YEAR_THEN_MONTH)
    for pattern in patterns if figures else ():
        if all(map(pattern.fullmatch, figures)):
            return [_in_words(found) if (found := pattern.fullmatch(label)) else label for label in labels]
    if figures and _DATE_HEADER.search(name) and all(map(_SERIAL.fullmatch, figures)):
        return [str(_DAY_ZERO + timedelta(int(label))) if label.isdecimal() else label for label in labels]
    return [*map(respelled, labels)]


def _in_words(found: re.Match[str]) -> str:
    return f"{found.groupdict().get('day') or ''} {MONTH_NAMES[int(found['month']) - 1]} {found['year']}".lstrip()
