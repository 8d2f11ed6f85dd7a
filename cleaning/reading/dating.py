"""Finds a sentence's dates, and tells a year from an amount that looks like one."""

from collections.abc import Iterator

from tabletruth.cleaning.reading.table import Table
from tabletruth.core.numbers import SCALES
from tabletruth.core.periods import Dated, Period, find_periods
from tabletruth.core.tokens import stem

_BEFORE_A_YEAR = frozenset("in since until during year through before after fiscal".split())
_BEFORE_AN_AMOUNT = frozenset(
    "was were is are had has have at about around approximately over under nearly almost only just some with".split()
)


def find_dates(table: Table, tokens: list[str], words: list[str]) -> list[Dated]:
    timeline = table.facts.timeline
    found = list(find_periods(tokens, bool(timeline and timeline.day_first)))
    if (
        timeline and timeline.periods and any("/" in "".join(tokens[each.start : each.end]) for each in found)
    ):  # 09/02 is whichever day the table has
        readings = (found, list(find_periods(tokens, not timeline.day_first)))
        found = max(readings, key=lambda reading: sum(bool(table.lines_in(each.period)) for each in reading))
    dated = [each for each in found if not (words[each.start].isdecimal() and _is_amount(table, words, each))]
    if timeline and timeline.periods and next(iter(timeline.periods.values())).day:
        return sorted([*dated, *_bare_days(words, dated)])
    return dated


def _is_amount(table: Table, words: list[str], dated: Dated) -> bool:
    """As in "2019 million", "shipped 1708 parcels" or "a peak of 2000 in 2011"."""
    start, end, period = dated
    before = words[start - 1] if start else ""
    if end - start > 1 or before == "in":
        return False
    after, later = (*words[end : end + 2], "", "")[:2]
    if after in SCALES or after in ("%", "percent"):
        return True
    if before in _BEFORE_A_YEAR or words[start] in table.caption:
        return False
    if after == "in" and later.isdecimal() and len(later) == 4:
        return True
    if table.facts.timeline and table.facts.timeline.periods and table.lines_in(period):
        return False
    values = [point.value for point in table.facts.points]
    is_counted = before in _BEFORE_AN_AMOUNT or (
        before not in ("the", "a") and stem(after or "-") in table.heading_stems
    )
    return period.year in values or (is_counted and any(period.year / 3 < value < period.year * 3 for value in values))


def _bare_days(words: list[str], dated: list[Dated]) -> Iterator[Dated]:
    """ "On the 9th", and the 13th of "March 12 and 13"."""
    taken = {at for each in dated for at in range(each.start, each.end)}
    after_day = {end + 1: period for _, end, period in dated if words[end - 1].rstrip("stndrh") == str(period.day)}
    for at, word in enumerate(words):
        digits = word.rstrip("stndrh")
        if digits.isdecimal() and len(digits) <= 2 and 0 < int(digits) <= 31 and at not in taken:
            is_listed = at in after_day and words[at - 1] in ("to", "through", "-", "–", "and")
            is_ordinal = digits != word and not "".join(words[at + 1 : at + 2]).endswith(("est", "place", "rank"))
            if is_listed and not {"%", "percent", "degrees", "°", "mm"}.intersection(words[at + 1 : at + 2]):
                yield Dated(at, at + 1, after_day[at]._replace(day=int(digits)))
            elif is_ordinal:
                yield Dated(at, at + 1, Period(day=int(digits)))
