"""A stated range must end at the lowest and the highest value."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import equal_points, may_be_in, stated_value, written
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.binding import bound_scope
from tabletruth.cleaning.reading.mention import TIME, in_scope
from tabletruth.cleaning.reading.movement import MOVING
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point
from tabletruth.core.tokens import stems_of

_RANGING = stems_of("range vary varying fluctuate oscillate hover span between band")
_NOT_RANGING = MOVING | stems_of("change shift go went move improve turn narrow widen age aged old axis scale")
_IN_PART = frozenset(
    """mostly most generally mainly typically other others remaining rest cheapest top bottom recent past after
    since""".split()
)


def check_ranges(sentence: Sentence) -> Iterator[Finding]:
    for first in sentence.quantities:
        last = first.range_end
        if (
            last is None
            or first.is_settled
            or any(each.value == first.value for _, each in sentence.table.quantities_like(first))
        ):
            continue
        lead_in = sentence.stems[max(first.start - 8, 0) : first.start]
        cue = next((each for each in reversed(lead_in) if each in _RANGING or each in _NOT_RANGING), None)
        if "axi" in sentence.stem_set:  # an axis runs past its values
            first.is_settled = last.is_settled = True
        elif cue in _RANGING or (
            cue is None and first.role != "change" and "from" not in sentence.clause_words(first.start)
        ):
            yield from _range(sentence, first, last, is_plain=cue is not None)


def _range(sentence: Sentence, first: Quantity, last: Quantity, is_plain: bool) -> Iterator[Finding]:
    scope = bound_scope(sentence, last)
    if TIME in sentence.firm_scope(first.start):
        scope[TIME] = sentence.firm_scope(first.start)[TIME]
    points = [
        each
        for each in in_scope(sentence.facts.points, scope)
        if each.series.is_uniform and may_be_in(last, each.series)
    ]
    if not points:
        return
    finding = _judged(sentence, first, last, _groups(sentence, points), bool(scope) or len(sentence.facts.series) == 1)
    # "Won 309 to 281" gives two values and no range.
    if (
        is_plain
        or finding.kind is Kind.RANGE
        or not all(equal_points(each, sentence.facts.points) for each in (first, last))
    ):
        first.is_settled = last.is_settled = True
        yield finding if is_plain else finding._replace(is_certain=False)


def _groups(sentence: Sentence, points: list[Point]) -> list[list[Point]]:
    """The range may be of all the series named or of one, and of all times or of the one that the text has reached."""
    groups = [points]
    if TIME in sentence.carried and (narrower := in_scope(points, {TIME: sentence.carried[TIME]})):
        groups.append(narrower)
    for group in list(groups):
        by_series: dict[object, list[Point]] = {}
        for point in group:
            by_series.setdefault(point.series, []).append(point)
        groups += by_series.values() if len(by_series) > 1 else ()
    return groups + [kept for group in groups if 0 < len(kept := sentence.facts.without_totals(group)) < len(group)]


def _judged(sentence: Sentence, first: Quantity, last: Quantity, groups: list[list[Point]], is_named: bool) -> Finding:
    low, high = sorted((first, last), key=lambda each: each.value * each.scale)
    fits = []
    for group in groups:
        least, most = (pick(group, key=lambda point: point.value) for pick in (min, max))
        ends = ((low, least), (high, most)) if most.value >= 0 or high.value < 0 else ((high, least), (low, most))
        if all(equal_points(quantity, [point]) for quantity, point in ends):
            sentence.found_points += [least, most]
            return Finding(Kind.RANGE, cells=cells_of([least, most]))
        below, above = stated_value(low, least) - low.value, high.value - stated_value(high, most)
        width = max(high.value - low.value, stated_value(high, most) - stated_value(low, least), 1e-9)
        fits.append(((abs(below) + abs(above)) / width, below >= 0 and above >= 0, least, most, group))
    off, is_inside, least, most, group = min(fits, key=lambda each: each[0])
    cells = cells_of([least, most])
    # 54.2 to 69.3 is "between 54 and 70".
    is_rounded_out = all(
        abs(stated_value(each, point) - each.value) < each.step > point.step
        for each, point in ((low, least), (high, most))
    )
    is_round = is_rounded_out or all(each.hedge or round(each.value / each.step) % 5 == 0 for each in (low, high))
    is_bracket = sentence.word(first.start - 1) == "between" and len(group) == 1 and len(groups) == 1
    if is_inside and (is_bracket or (is_round and (off < 0.6 or len(group) <= 3))):
        return Finding(Kind.BOUND, cells=cells)
    facts = sentence.facts
    has = written(facts, least) if least.value == most.value else f"{written(facts, least)} to {written(facts, most)}"
    of = " and ".join(dict.fromkeys(point.series.name or "the values" for point in (least, most)))
    message = f"says {sentence.said(first.start, last.end)} for {of}; the table has {has}"
    are_ends = all(equal_points(each, [group[0], group[-1]]) for each in (low, high))
    inside = [point for point in group if low.value <= stated_value(low, point) <= high.value]
    is_part = not _IN_PART.isdisjoint(sentence.words) or any(
        each.is_count and each.in_words for each in sentence.quantities
    )
    if is_part and len(inside) > 1:  # of some of the values only
        return Finding(Kind.BOUND, cells=cells_of(inside), degree=0.5)
    is_certain = is_named and not (is_round and is_inside) and not are_ends and _IN_PART.isdisjoint(sentence.words)
    return Finding(Kind.WRONG_RANGE, message, cells, min(off, 2), is_certain)
