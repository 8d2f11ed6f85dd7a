"""Each date must be one of the table's, and a stated span the table's own."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.finding import Finding, Kind
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.periods import Period
from tabletruth.core.record import HEADER_ROW
from tabletruth.core.tokens import stems_of

_SHOWING = stems_of(
    "show depict display present illustrate represent cover give provide describe list track chart reflect"
)
_THE_TABLE = stems_of("statistic table chart graph figure data timeline diagram plot")


def check_dates(sentence: Sentence) -> Iterator[Finding]:
    table, timeline = sentence.table, sentence.facts.timeline
    axis = timeline.periods if timeline else {}
    for start, end, period in sentence.dated:
        known = [axis[line] for line in table.lines_in(period)] if axis else []
        if period in known or (not period.month and sentence.words[start] in table.caption_stems and end == start + 1):
            continue
        if any(_says_as_much(each, period) for each in known) or period in table.caption_periods:
            continue
        known += [each for each in table.named_periods if period.overlaps(each)]
        if any(_says_as_much(each, period) for each in known):
            continue
        years = [each.year for each in (*axis.values(), *table.caption_periods) if each.year]
        is_within = bool(years) and min(years) <= period.year <= max(years)
        has_months = any(each.month for each in (*list(axis.values())[:1], *table.caption_periods))
        said = sentence.said(start, end)
        if (known and not (has_months and period.month and not any(each.month for each in known))) or (
            not period.year and not has_months
        ):
            yield Finding(Kind.FINER_DATE)
        else:
            degree = 0.3 if not years and not axis and not table.named_periods else 0.6 if is_within else 1
            yield Finding(Kind.OUTSIDE_DATE, f"speaks of {said}, which the table does not have", degree=degree)
    if axis and not sentence.quantities and len(sentence.dated) > 1:
        yield from _span(sentence, axis)


def _says_as_much(known: Period, said: Period) -> bool:
    return bool(known.month or not said.month) and bool(known.day or not said.day)


def _span(sentence: Sentence, axis: dict[int, Period]) -> Iterator[Finding]:
    """ "The table shows sales from 2009 to 2019", of a table that starts in 1999."""
    opening = sentence.stems[:5]
    if (
        _SHOWING.isdisjoint(opening)
        or _THE_TABLE.isdisjoint(opening)
        or not any(each.is_span for each in sentence.mentions)
    ):
        return
    assert sentence.facts.timeline
    said = sorted(each.period for each in sentence.dated)
    for period, line in ((said[0], sentence.facts.timeline.order[0]), (said[-1], sentence.facts.timeline.order[-1])):
        if period.year and axis[line].year and not period.overlaps(axis[line]):
            row, column = (HEADER_ROW, line) if sentence.facts.time_across else (line, sentence.facts.time_column or 0)
            in_title = any(period.overlaps(each) for each in sentence.table.caption_periods)
            is_forecast = "*" in sentence.facts.text(row, column)
            verb = "starts" if period is said[0] else "ends"
            message = f"says the table {verb} in {period.year}; it has {sentence.facts.text(row, column)}"
            yield Finding(Kind.WRONG_SPAN, message, [[row, column]], 0.3 if in_title else 0.6 if is_forecast else 1)
