"""One whole series ranked among the others: "Spain was highest in every year", "Chile saw the largest rise"."""

from tabletruth.cleaning.claims.amounts import table_has
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.measures import SUPERLATIVES
from tabletruth.cleaning.claims.rank_words import Rank
from tabletruth.cleaning.reading.mention import TIME, Scope, in_scope
from tabletruth.cleaning.reading.movement import DOWN, MOVING
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series

_ALWAYS = frozenset("every each always consistently throughout".split())
_EXCEPTIONS = frozenset("except almost nearly but until among".split())


def among_series(sentence: Sentence, at: int, rank: Rank) -> Finding | None:
    if sentence.words[at] not in SUPERLATIVES or rank.last != 1 or not _EXCEPTIONS.isdisjoint(sentence.word_set):
        return None
    named = [each for each in sentence.own_mentions(at) if sentence.names_series(each)]
    times = sentence.firm_scope(at).get(TIME, [])
    # "The highest revenue" ranks the times of one series, and "Spain had the highest" the series.
    if len(named) != 1 or named[0].start > at or not named[0].is_whole or not all(each.is_span for each in times):
        return None
    own = sentence.series_in({named[0].dimension: named})
    rivals = [each for each in sentence.facts.series if each.timed and not sentence.facts.is_total(each.name)]
    if len(own) != 1 or own[0] not in rivals or len({(each.unit, each.percent, each.scale) for each in rivals}) > 1:
        return None
    scope = {TIME: times} if times else {}
    if len(rivals) > 1 and not _ALWAYS.isdisjoint(sentence.clause_words(at)):
        return _at_each_time(sentence, at, rank.side, own[0], rivals, scope)
    move = next((each for each in sentence.stems[at + 1 : at + 3] if each in MOVING), None)
    if len(rivals) > 2 and move and sentence.word(at - 1) == "the" and not (times and len(times[0].lines) < 3):
        return _by_change(sentence, at, rank.side * (-1 if move in DOWN else 1), own[0], rivals, scope)
    return None


def _at_each_time(sentence: Sentence, at: int, side: int, own: Series, rivals: list[Series], scope: Scope) -> Finding:
    facts = sentence.facts
    mine = {facts.key(point): point for point in in_scope(own.points, scope)}
    for other in (point for series in rivals for point in series.points):
        if (point := mine.get(facts.key(other))) and side * other.value > side * point.value:
            message = f"says '{sentence.words[at]}' of every time; {table_has(facts, point, other)}"
            return Finding(Kind.WRONG_RANK, message, cells_of([point, other]), 0.5, is_certain=True)
    return Finding(Kind.RANK, cells=cells_of(mine.values()))


def _by_change(
    sentence: Sentence, at: int, side: int, own: Series, rivals: list[Series], scope: Scope
) -> Finding | None:
    """From the first time to the last, in units or in percent."""
    ends: dict[Series, tuple[Point, Point]] = {
        series: (points[0], points[-1]) for series in rivals if len(points := in_scope(series.points, scope)) > 1
    }
    if own not in ends:
        return None
    in_units = {series: side * (last.value - first.value) for series, (first, last) in ends.items()}
    in_percent = {series: change / (abs(ends[series][0].value) or 1) for series, change in in_units.items()}
    if any(changes[own] == max(changes.values()) for changes in (in_units, in_percent)):
        return Finding(Kind.RANK, cells=cells_of(ends[own]))
    leader = max(in_units, key=in_units.__getitem__)
    message = f"says '{sentence.said(at, at + 2)}' of {own.name}; that is {leader.name}"
    return Finding(Kind.WRONG_RANK, message, cells_of([*ends[own], *ends[leader]]), 0.5, is_certain=bool(scope))
