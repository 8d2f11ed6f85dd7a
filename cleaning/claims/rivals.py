"""The cells that one cell is ranked among, and the end that the ranking starts from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from tabletruth.cleaning.claims.measures import measures_duration
from tabletruth.cleaning.claims.operands import across, are_alike
from tabletruth.cleaning.claims.rank_words import PLACING, Rank
from tabletruth.cleaning.reading.mention import TIME, in_scope
from tabletruth.cleaning.reading.movement import DOWN
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series, TableFacts
from tabletruth.core.memory import remembered
from tabletruth.core.polarity import good_direction, is_ranking

_NO_RIVAL = re.compile(
    r"(?:other|rest|none|no|not|don.t|do not|unknown|undecided|abstain\w*|outside|remaining|misc)\b|.*\bothers?$", re.I
)


def sides(facts: TableFacts, word: str, rank: Rank, point: Point) -> Iterable[int]:
    name = point.series.name.lower()
    if is_ranking(point.series) and word in PLACING:
        return (-rank.side,)
    if not rank.side or is_ranking(point.series):
        return 1, -1
    is_duration = measures_duration(point.series)
    if word in ("fastest", "quickest", "slowest"):
        return (-rank.side if is_duration else rank.side,)
    if word in ("best", "worst") or word in PLACING:
        if is_duration or re.search("price|fee", name):
            return 1, -1
        return {rank.side * good_direction(facts, point.series), *([rank.side] if word in PLACING else [])}
    return (1, -1) if point.value < 0 and rank.side == 1 and word != "highest" else (rank.side,)  # the largest loss


class Rivals:
    """Cells that are ranked together, by these values or else by their own."""

    def __init__(self, points: list[Point], values: list[float] | None = None) -> None:
        self.values = dict(zip(points, values or [each.value for each in points], strict=True))
        self._ascending: dict[int, tuple[list[float], list[float]]] = {}

    def standing(self, point: Point, side: int) -> tuple[int, int, int]:
        """How many are ahead of the point, how many if ties count as one, and how many are level with it."""
        if side not in self._ascending:
            values = sorted([side * value for value in self.values.values()])
            self._ascending[side] = values, list(dict.fromkeys(values))
        (values, distinct), own = self._ascending[side], side * self.values[point]
        end = bisect_right(values, own)
        return len(values) - end, len(distinct) - bisect_right(distinct, own), end - bisect_left(values, own)

    def ranked(self, side: int) -> list[Point]:
        return sorted(self.values, key=lambda point: -side * self.values[point])


def rivals_of(
    sentence: Sentence, at: int, holders: list[Point], movement: str | None
) -> Iterator[tuple[Point, Rivals]]:
    """Each holder with each set that it may be ranked among. Holders in one series share theirs."""
    along: dict[Series, list[Rivals]] = {}
    for point in holders:
        if (series := point.series) not in along:
            along[series] = list(_steps(series, movement) if movement else _contests(_along(sentence, series)))
        beside = () if movement else _contests(_beside(sentence, at, point))
        yield from ((point, rivals) for rivals in chain(along[series], beside) if point in rivals.values)


def _contests(sets: Iterable[list[Point]]) -> Iterator[Rivals]:
    return (Rivals(points) for points in sets if len(points) > 1)


def _steps(series: Series, movement: str) -> Iterator[Rivals]:
    """For "the largest rise": the changes from one time to the next, in units and in percent."""
    points, sign = series.points, -1 if movement in DOWN else 1
    if not series.timed and min(each.value for each in points) < 0:  # a column of changes
        yield Rivals(points, [sign * each.value for each in points])
    elif series.timed:
        steps = [(sign * (new.value - old.value), abs(old.value) or 1) for old, new in pairwise(points)]
        yield Rivals(points[1:], [change for change, _ in steps])
        yield Rivals(points[1:], [change / base for change, base in steps])


def _along(sentence: Sentence, series: Series) -> Iterator[list[Point]]:
    facts, along = sentence.facts, series.points
    yield along
    if series.timed:
        yield [each for each in along if "*" not in facts.key(each)]  # forecasts are starred
        for span in (in_scope(along, {TIME: [each]}) for each in sentence.mentions if each.is_span):
            yield from (span, span[1:]) if "since" in sentence.word_set else (span,)
    else:
        yield [each for each in facts.without_totals(along) if not _is_no_rival(facts.key(each))]
        groups = (each for each in sentence.mentions if each.dimension >= 0 and len(each.lines) > 1)
        yield from (in_scope(along, {each.dimension: [each]}) for each in groups)


def _beside(sentence: Sentence, at: int, point: Point) -> Iterator[list[Point]]:
    facts, series = sentence.facts, point.series
    is_long_table = series.timed and not facts.time_across and series.name != facts.header[point.column]
    if is_long_table and not sentence.words[at].startswith("peak"):  # among the other entities
        yield [each for each in across(facts, point) if each.column == point.column]
    if _ranks_series(sentence, at):
        alike = (each for each in across(facts, point) if are_alike(each, point))
        yield [each for each in alike if not facts.is_total(each.series.name) and not _is_no_rival(each.series.name)]


@remembered
def _is_no_rival(label: str) -> bool:
    return _NO_RIVAL.match(label) is not None


def _ranks_series(sentence: Sentence, at: int) -> bool:
    """Whether a series may be what is ranked. In "the highest revenue" or "revenue peaked" it is only the measure."""
    named = [each for each in sentence.mentions if sentence.names_series(each)]
    is_measure = any(0 < each.start - at <= 2 and sentence.word(at + 1) not in ("in", "for", "among") for each in named)
    if sentence.word(at - 1) != "the" and any(each.start == at + 2 for each in sentence.scope(at).get(TIME, [])):
        return False  # "revenue was highest in 2020" ranks the years
    if any(each.end < at and each.dimension >= 0 and each not in named for each in sentence.own_mentions(at)):
        # "Norway had the highest figure for women" ranks the rows.
        is_measure |= sentence.word(at + 2) in ("for", "of") and any(0 < each.start - at <= 4 for each in named)
    is_ranked = bool(named) or sentence.refers_back
    return (
        is_ranked and not sentence.words[at].startswith("peak") and (not is_measure or sentence.words[at] == "leader")
    )
