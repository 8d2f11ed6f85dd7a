"""Amounts that follow from cells: differences, growth, ratios, shares, sums and means.

Each is tried only when the words ask for it, and only on cells that the sentence points at: among all the cells of a
table, some pair gives almost any number by chance.
"""

from collections.abc import Iterator
from itertools import permutations
from math import isclose
from typing import NamedTuple

from tabletruth.cleaning.claims.amounts import amount_said, distance, factors
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.operands import across, groups, pairs
from tabletruth.cleaning.reading.movement import DOWN, UP
from tabletruth.cleaning.reading.pointing import pointed_at, series_meant
from tabletruth.cleaning.reading.quantities import Quantity
from tabletruth.cleaning.reading.times import TIME_UNITS
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series
from tabletruth.core.numbers import shown
from tabletruth.core.tokens import stems_of

_CHANGE = UP | DOWN | stems_of(
    "difference differ gap change spread margin lead separate swing uplift surplus deficit loss add range trail step"
)
_SUM = stems_of("total combined together altogether sum cumulative overall aggregate collectively jointly all both")
_MEAN = stems_of("average averaged typical typically median")
_REST = stems_of("rest remaining remainder not no other others never n't")
_EACH = frozenset({"per", "each", "every", "average"})


class _Derived(NamedTuple):
    name: str
    value: float
    points: list[Point]
    in_unit: bool = True  # false for a ratio, which has none


def derive(sentence: Sentence, quantity: Quantity, is_cell_elsewhere: bool) -> Finding | None:
    """A confirmation; or, where the words ask for one value that comes out otherwise, that value."""
    low, high = quantity.bounds()
    asked: list[tuple[float, _Derived]] = []
    for is_asked, derived in _candidates(sentence, quantity):
        series = derived.points[0].series
        if not is_asked and is_cell_elsewhere:
            continue
        scales = factors(quantity, series) if derived.in_unit else [1 / quantity.scale]
        if derived.in_unit and quantity.percent and not (100 in scales or series.percent or _is_share(sentence, quantity, series)):
            continue
        # The cells are rounded too, and so is what follows from them.
        slack = derived.points[0].step / 2 if derived.in_unit and derived.points[0].step < quantity.step else 0
        if derived.in_unit and sentence.word(quantity.end) in ("cent", "cents", "p", "pence"):
            scales = [*scales, 100.0]
        for scale in scales:
            size = abs(derived.value) * scale
            is_exact = isclose(size, quantity.value) or bool(quantity.hedge) or not (quantity.is_count and quantity.in_words)
            if (low - slack * scale <= size <= high + slack * scale or isclose(size, low)) and is_exact:
                return Finding(Kind.DERIVED, cells=cells_of(derived.points), degree=1 if is_asked else 0.5)
            if is_asked:
                asked.append((size, derived))
    if not asked or (quantity.is_count and (quantity.role != "change" or sentence.word(quantity.end) in TIME_UNITS)):
        return None
    size, nearest = min(asked, key=lambda each: distance(each[0], quantity.value))
    if quantity.hedge == "over" and quantity.value <= size <= 2 * quantity.value:
        return Finding(Kind.BOUND, cells=cells_of(nearest.points))
    is_clear = len(sentence.facts.series) == 1 or all(
        any(each.covers(point) and sentence.names_series(each) for each in sentence.mentions) for point in nearest.points
    )
    if not is_clear:
        return None
    keys = [sentence.facts.place(point) for point in (nearest.points[0], nearest.points[-1])]
    of = " and ".join(keys) if len(nearest.points) == 2 else f"{len(nearest.points)} values"
    message = f"says {amount_said(sentence, quantity)}; the {nearest.name} of {of} is {shown(size)}"
    is_pinned = nearest.name in ("sum", "mean") and not quantity.percent or len(sentence.mentions) > (len(sentence.facts.series) > 1)
    is_certain = is_pinned and distance(size, quantity.value) > 0.02 and all(each.is_whole for each in sentence.mentions)
    return Finding(Kind.WRONG_DERIVED, message, cells_of(nearest.points), 1, is_certain)


def _is_share(sentence: Sentence, quantity: Quantity, series: Series) -> bool:
    """Whether a series without a percent sign is in percent all the same."""
    return sentence.word(quantity.end).startswith("point") or "share" in series.name.lower()


def _candidates(sentence: Sentence, quantity: Quantity) -> Iterator[tuple[bool, _Derived]]:
    """Each value that the amount could be, and whether the words ask for it outright."""
    clause = sentence.clause_of(quantity.start)
    near = {sentence.stems[at] for at in range(max(clause.start - 3, 0), clause.stop) if at not in sentence.in_label}
    pointed, series = pointed_at(sentence, quantity.start), series_meant(sentence, quantity.start)
    is_change = quantity.role == "change" or quantity.is_factor
    is_gap = not _CHANGE.isdisjoint(sentence.stem_set) and (quantity.role != "level" or "gap" in sentence.stem_set)
    is_part = sentence.word(quantity.end) == "of" and quantity.percent and quantity.role != "change"
    is_of_all = is_part and not _SUM.isdisjoint(sentence.stems[quantity.end : quantity.end + 4])
    if is_change or (is_gap and not is_of_all) or (quantity.is_fraction and (not is_part or len(sentence.mentions) > 1)):
        for old, new in pairs(sentence, pointed, series):
            yield from ((is_change, each) for each in _changes(quantity, old, new))
    if quantity.is_factor:
        return
    sets = list(groups(sentence, quantity, pointed, series))
    if not _MEAN.isdisjoint(near):
        is_asked = _MEAN.isdisjoint(sentence.table.heading_stems)
        for group in sets:
            values = sorted(point.value for point in group)
            mean = values[len(values) // 2] if "median" in near else sum(values) / len(values)
            yield is_asked, _Derived("mean", mean, group)
    is_sum = not _SUM.isdisjoint(near - sentence.table.heading_stems) and not is_change
    keys = [each for each in sentence.mentions if not sentence.names_series(each)]
    if len(keys) == 1 and len(keys[0].lines) == 1 or "all" in near and len(keys) > 1:  # "a total of 9 in 2019" is one cell
        is_sum = False
    # Without a word for it, only a precise amount is taken for a sum.
    if is_sum or not _SUM.isdisjoint(sentence.stem_set) or abs(quantity.value) / (quantity.round_step if quantity.hedge else quantity.step) >= 13 or quantity.percent:
        sums = [_Derived("sum", sum(point.value for point in group), group) for group in sets if _adds_up(group)]
        yield from ((is_sum, each) for each in sums)
    if quantity.percent:
        yield from ((is_of_all, each) for each in _shares(sentence, pointed, sets))
    elif not _EACH.isdisjoint(sentence.word_set):
        for part, whole in permutations(pointed, 2):
            if whole.value and part.row == whole.row:
                rate = part.value * part.series.scale / whole.value / whole.series.scale
                yield False, _Derived("ratio", rate, [part, whole], in_unit=False)


def _changes(quantity: Quantity, old: Point, new: Point) -> Iterator[_Derived]:
    if not quantity.is_factor:
        yield _Derived("difference", new.value - old.value, [old, new])
    if old.value and (quantity.is_factor or quantity.is_fraction):
        yield _Derived("ratio", new.value / old.value * (1 if quantity.is_factor else 100), [old, new], in_unit=False)
    if old.value and quantity.percent:
        yield _Derived("change in percent", 100 * (new.value / old.value - 1), [old, new], in_unit=False)


def _adds_up(group: list[Point]) -> bool:
    """Only like things are added."""
    first = group[0].series
    return all(
        point.series is first or (point.series.percent, point.series.unit) == (first.percent, first.unit) for point in group
    )


def _shares(sentence: Sentence, pointed: list[Point], sets: list[list[Point]]) -> Iterator[_Derived]:
    facts = sentence.facts
    if not sentence.stem_set.isdisjoint(_REST):
        yield from (_Derived("rest", 100 - point.value, [point], False) for point in pointed if point.series.percent)
    counted = [point for point in pointed if not point.series.percent]
    for part in [*([point] for point in counted), *(group for group in sets if not group[0].series.percent)]:
        size = sum(point.value for point in part)
        for whole in (part[0].series.points, across(facts, part[0])):
            parts = [each for each in facts.without_totals(whole) if not facts.is_total(each.series.name)] or whole
            totals = {each.value for each in whole[:200] if facts.is_total(facts.key(each)) or facts.is_total(each.series.name)}
            for total in (sum(each.value for each in parts), *totals):
                if total and total != size:
                    yield _Derived("share", 100 * size / total, part, in_unit=False)
    # A margin is one series as a share of another, at one time.
    is_margin = "margin" in sentence.stem_set or "rate" in sentence.stem_set
    line = across(facts, counted[0])[:12] if counted and is_margin else []
    yield from (_Derived("share", 100 * one.value / line[0].value, [one, line[0]], False) for one in line[1:] if line[0].value)
    for one, other in permutations(counted, 2):
        if other.value and (one.row == other.row or (one.column == other.column and len(sentence.mentions) > 1)):
            yield _Derived("share", 100 * one.value / other.value, [one, other], in_unit=False)
