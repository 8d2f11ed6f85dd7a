"""The differences, ratios, sums, means and shares that an amount could be.

Each is tried only when the words ask for it, and only on cells that the sentence points at: among all the cells of a
table, some pair gives almost any number by chance.
"""

from collections.abc import Iterator
from itertools import permutations
from statistics import fmean, median
from typing import NamedTuple

from tabletruth.cleaning.claims.operands import across, groups, pairs
from tabletruth.cleaning.reading.movement import DOWN, UP
from tabletruth.cleaning.reading.pointing import pointed_at, series_meant
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series, TableFacts
from tabletruth.core.tokens import stems_of

_CHANGE = (
    UP
    | DOWN
    | stems_of(
        """difference differ gap change spread margin lead separate swing uplift surplus deficit loss add range trail
        step"""
    )
)
_SUM = stems_of("total combined together altogether sum cumulative overall aggregate collectively jointly all both")
_MEAN = stems_of("average averaged typical typically median")
_REST = stems_of("rest remaining remainder not no other others never n't")
_EACH = frozenset({"per", "each", "every", "average"})


class Derived(NamedTuple):
    name: str
    value: float
    points: list[Point]
    in_unit: bool = True  # false for a ratio, which has none


def candidates(sentence: Sentence, quantity: Quantity, only_asked: bool) -> Iterator[tuple[bool, Derived]]:
    """Each value that the amount could be, and whether the words ask for it outright."""
    clause = sentence.clause_of(quantity.start)
    near = {sentence.stems[at] for at in range(max(clause.start - 3, 0), clause.stop) if at not in sentence.in_label}
    keys = [each for each in sentence.mentions if not sentence.names_series(each)]
    is_change = quantity.role == "change" or quantity.is_factor
    is_part = sentence.word(quantity.end) == "of" and quantity.percent and not is_change
    is_share = is_part and not _SUM.isdisjoint(sentence.stems[quantity.end : quantity.end + 4])
    is_mean = not _MEAN.isdisjoint(near) and _MEAN.isdisjoint(sentence.table.heading_stems)
    # "A total of 9 in 2019" is one cell, and "A and B all scored 9" are several.
    is_cell = (len(keys) == 1 and len(keys[0].lines) == 1) or ("all" in near and len(keys) > 1)
    is_sum = not _SUM.isdisjoint(near - sentence.table.heading_stems) and not is_change and not is_cell
    if only_asked and not (is_change or is_share or is_mean or is_sum):
        return
    pointed, series = pointed_at(sentence, quantity.start), series_meant(sentence, quantity.start)
    is_gap = not _CHANGE.isdisjoint(sentence.stem_set) and (quantity.role != "level" or "gap" in sentence.stem_set)
    is_ratio = quantity.is_fraction and (not is_part or len(sentence.mentions) > 1)
    if is_change or (is_gap and not is_share) or is_ratio:
        for old, new in pairs(sentence, pointed, series):
            yield from ((is_change, each) for each in _changes(quantity, old, new))
    # Without a word for it, only a precise amount is taken for a sum.
    is_precise = abs(quantity.value) / (quantity.round_step if quantity.hedge else quantity.step) >= 13
    may_be_sum = is_precise or quantity.percent or not _SUM.isdisjoint(sentence.stem_set)
    if quantity.is_factor or not (may_be_sum or not _MEAN.isdisjoint(near) or not _EACH.isdisjoint(sentence.word_set)):
        return
    sets = list(groups(sentence, quantity, pointed, series))
    if not _MEAN.isdisjoint(near):
        middle = median if "median" in near else fmean
        yield from ((is_mean, Derived("mean", middle([each.value for each in group]), group)) for group in sets)
    if may_be_sum:
        yield from ((is_sum, Derived("sum", _total(group), group)) for group in sets if _adds_up(group))
    if quantity.percent:
        yield from ((is_share, each) for each in _shares(sentence, pointed, sets))
    elif not _EACH.isdisjoint(sentence.word_set):
        for part, whole in permutations(pointed, 2):
            if whole.value and part.row == whole.row:
                rate = part.value * part.series.scale / whole.value / whole.series.scale
                yield False, Derived("ratio", rate, [part, whole], in_unit=False)


def _total(points: list[Point]) -> float:
    return sum([point.value for point in points])


def _changes(quantity: Quantity, old: Point, new: Point) -> Iterator[Derived]:
    if not quantity.is_factor:
        yield Derived("difference", new.value - old.value, [old, new])
    if old.value and (quantity.is_factor or quantity.is_fraction):
        yield Derived("ratio", new.value / old.value * (1 if quantity.is_factor else 100), [old, new], in_unit=False)
    if old.value and quantity.percent:
        yield Derived("change in percent", 100 * (new.value / old.value - 1), [old, new], in_unit=False)


def _adds_up(group: list[Point]) -> bool:
    """Only like things are added."""
    return len({(each.percent, each.unit) for each in {point.series for point in group}}) == 1


def _shares(sentence: Sentence, pointed: list[Point], sets: list[list[Point]]) -> Iterator[Derived]:
    facts = sentence.facts
    if not sentence.stem_set.isdisjoint(_REST):
        yield from (Derived("rest", 100 - point.value, [point], False) for point in pointed if point.series.percent)
    counted = [point for point in pointed if not point.series.percent]
    wholes: dict[Series, list[float]] = {}
    for part in [*([point] for point in counted), *(group for group in sets if not group[0].series.percent)]:
        size = _total(part)
        if (series := part[0].series) not in wholes:
            wholes[series] = _wholes(facts, series.points)
        totals = wholes[series] + _wholes(facts, across(facts, part[0]))
        yield from (Derived("share", 100 * size / each, part, False) for each in totals if each not in (0, size))
    # A margin is one series as a share of another, at one time.
    is_margin = "margin" in sentence.stem_set or "rate" in sentence.stem_set
    line = across(facts, counted[0])[:12] if counted and is_margin else []
    yield from (
        Derived("share", 100 * one.value / line[0].value, [one, line[0]], False) for one in line[1:] if line[0].value
    )
    for one, other in permutations(counted, 2):
        if other.value and (one.row == other.row or (one.column == other.column and len(sentence.mentions) > 1)):
            yield Derived("share", 100 * one.value / other.value, [one, other], in_unit=False)


def _wholes(facts: TableFacts, line: list[Point]) -> list[float]:
    """The sum of a row or column, and any total that it gives itself."""
    parts = facts.without_totals(line)
    if line[0].series is not line[-1].series:
        parts = [each for each in parts if not facts.is_total(each.series.name)]
    totals = set(line).difference(parts) if len(parts) < len(line) else ()
    return [_total(parts), *sorted(each.value for each in totals)]
