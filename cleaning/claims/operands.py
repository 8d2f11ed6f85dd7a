"""The pairs of cells that a stated change may be between, and the sets that a sum or mean may be of."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from tabletruth.cleaning.reading.mention import TIME, in_scope
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series, TableFacts
from tabletruth.core.memory import remembered
from tabletruth.core.tokens import stems_of

_EXTREMES = stems_of("highest lowest range peak spread gap best worst top bottom largest smallest")
_NEXT_IN_RANK = stems_of("next second nearest closest runner rival lead leader behind won majority")
_LARGEST_STEP = stems_of("largest biggest sharpest steepest greatest")


def across(facts: TableFacts, point: Point) -> list[Point]:
    """The values of all series at the point's time, or in its row."""
    return facts.points_by_key[facts.key(point)] if len(facts.series) > 1 else [point]


def pairs(sentence: Sentence, pointed: list[Point], series: list[Series]) -> Iterator[tuple[Point, Point]]:
    for old, new in permutations(pointed, 2):
        if old.series is new.series or (sentence.facts.key(old) == sentence.facts.key(new) and are_alike(old, new)):
            yield old, new
    times = [each for each in sentence.mentions if each.dimension == TIME]
    has_both_ends = len({each.lines for each in times}) > 1 or any(each.is_span for each in times)
    for point in pointed:
        points = point.series.points
        at = points.index(point)
        if point.series.timed and not has_both_ends:  # since the step before, the year before and the start
            yield from ((points[at - back], point) for back in {1, _steps_in_year(sentence), at} if 0 < back <= at)
            yield from ((point, later) for later in (*points[at + 1 : at + 2], *points[at + 2 :][-1:]))
        elif not point.series.timed and (len(points) == 2 or not sentence.stem_set.isdisjoint(_NEXT_IN_RANK)):
            yield from (
                (other, point) for other in sorted(points, key=lambda each: -each.value)[:2] if other is not point
            )
        if len(line := across(sentence.facts, point)) == 2 and are_alike(*line):
            yield line[0], line[1]
    for each in series:
        if each.timed and len(each.points) > 1 and not times:
            yield from ((each.points[0], each.points[-1]), (each.points[-2], each.points[-1]))
        if len(each.points) == 2:
            yield each.points[0], each.points[1]
        if each.timed and not sentence.stem_set.isdisjoint(_LARGEST_STEP) and len(each.points) > 1:
            steps = sorted(pairwise(each.points), key=lambda step: step[1].value - step[0].value)
            yield from (steps[0], steps[-1])
        if not sentence.stem_set.isdisjoint(_EXTREMES):
            low, high = (pick(each.points, key=lambda point: point.value) for pick in (min, max))
            yield from ((low, high), (high, low), *((high, point) for point in pointed if point.series is each))


def groups(sentence: Sentence, quantity: Quantity, pointed: list[Point], series: list[Series]) -> Iterator[list[Point]]:
    facts = sentence.facts
    scope = sentence.firm_scope(quantity.start)
    lines: dict[object, list[Point]] = {}
    for source, points in enumerate((pointed, sentence.found_points, in_scope(facts.points, scope) if scope else [])):
        for point in dict.fromkeys(points):
            lines.setdefault((source, facts.key(point)), []).append(point)
            lines.setdefault((source, point.series), []).append(point)
    found = list(lines.values())[:40]
    found += [facts.without_totals(across(facts, point)) for point in pointed[:4]]
    found += [[each for each in group if not facts.is_total(each.series.name)] for group in found[-4:]]
    if len(pointed) <= 4:
        found += [
            [one, other]
            for one, other in combinations(pointed, 2)
            if one.row == other.row or one.column == other.column
        ]
    for each in series:
        found += _parts(sentence, facts.without_totals(each.points), pointed)
    if 1 < len(facts.series) <= 4:
        found.append(facts.without_totals(facts.points))
    return (group for group in found if len(group) > 1)


def _parts(sentence: Sentence, points: list[Point], pointed: list[Point]) -> Iterator[list[Point]]:
    """A whole series, and the parts of it that the words pick out."""
    if len(points) < 2:
        return
    yield points
    is_timed = points[0].series.timed
    ranked = points if is_timed else sorted(points, key=lambda each: -each.value)
    for count in (int(each.value) for each in sentence.quantities if each.is_count):  # "the top three"
        yield from (ranked[:count], ranked[-count:])
    if not is_timed and len(points) > 2 and re.search(r"\d", sentence.facts.key(points[1])):
        # Bands, as of age: "under 35" is all of them up to one.
        said = {each.value - less for each in sentence.quantities for less in (0, 1)}
        labels = map(_numbers_in, map(sentence.facts.key, points))
        edges = [at for at, numbers in enumerate(labels) if points[at] in pointed or not said.isdisjoint(numbers)]
        yield from (part for at in edges[:4] for part in (points[: at + 1], points[at:]))
        yield from (points[first : last + 1] for first, last in combinations(edges[:4], 2))


@remembered
def _numbers_in(label: str) -> tuple[float, ...]:
    return tuple(map(float, re.findall(r"\d+", label.replace(",", ""))))


def are_alike(one: Point, other: Point) -> bool:
    return (one.series.percent, one.series.unit) == (other.series.percent, other.series.unit)


def _steps_in_year(sentence: Sentence) -> int:
    timeline = sentence.facts.timeline
    period = next(iter(timeline.periods.values()), None) if timeline else None
    return 12 // (period.last_month - period.month + 1) if period and period.month and not period.day else 1
