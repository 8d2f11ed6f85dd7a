"""Whether a stated amount and a cell are the same, across scales and percentages, and how to say that they are not."""

from collections.abc import Iterable

from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series, TableFacts
from tabletruth.core.numbers import SCALES


def factors(quantity: Quantity, series: Series) -> list[float]:
    """What a cell of the series may be multiplied by, to be in the quantity's terms."""
    found = [series.scale / quantity.scale]
    if found[0] != 1 and 1 in (series.scale, quantity.scale):  # one side leaves the scale unsaid
        found.append(1.0)
    if quantity.percent and not series.percent and series.is_within_one:
        found.append(100.0)
    elif series.percent and not quantity.percent and abs(quantity.value) < 1:
        found.append(0.01)
    return found


def equal_points(quantity: Quantity, points: Iterable[Point]) -> list[Point]:
    """The points whose size the quantity states."""
    if quantity.is_factor:
        return []
    low, high = quantity.bounds()
    found, series = [], None
    limits: list[tuple[float, float]] = []
    for point in points:
        if point.series is not series:
            series = point.series
            limits = [(low / factor, high / factor) for factor in factors(quantity, series)]
            if not may_be_in(quantity, series):
                limits = []
            elif quantity.other_value is not None:
                limits.append((abs(quantity.other_value),) * 2)
        size = abs(point.value)
        for least, most in limits:
            if least <= size <= most:
                found.append(point)
                break
    return found


def may_be_in(quantity: Quantity, series: Series) -> bool:
    """A percentage is no value of a series in hectares or in millions."""
    if not quantity.percent or series.percent or not series.is_uniform or series.is_within_one:
        return True
    return not series.unit and series.scale == 1 and not (quantity.is_fraction and "share" not in series.name.lower())


def stated_value(quantity: Quantity, point: Point) -> float:
    """The point's value in the quantity's terms."""
    found = factors(quantity, point.series)
    if len(found) == 1 or (point.series.percent and not quantity.percent):  # or a share written as a fraction
        return point.value * found[-1]
    return min((point.value * factor for factor in found), key=lambda value: distance(quantity.value, value))


def gap(quantity: Quantity, point: Point) -> float:
    return distance(quantity.value, stated_value(quantity, point))


def distance(one: float, other: float) -> float:
    """How far apart two sizes are, from 0 to 1."""
    return abs(abs(one) - abs(other)) / (max(abs(one), abs(other)) or 1)


def written(facts: TableFacts, point: Point) -> str:
    return facts.text(point.row, point.column)


def table_has(facts: TableFacts, *points: Point) -> str:
    return "the table has " + " and ".join(f"{written(facts, point)} for {facts.place(point)}" for point in points)


def from_to(facts: TableFacts, first: Point, last: Point) -> str:
    start, end = (f"{written(facts, point)} ({facts.key(point)})" for point in (first, last))
    return f"from {start} to {end}"


def amount_said(sentence: Sentence, quantity: Quantity) -> str:
    return f"{quantity.hedge} {sentence.said(quantity.start, quantity.end)}".lstrip()


def contrast(sentence: Sentence, quantity: Quantity, point: Point) -> str:
    cell, scale = written(sentence.facts, point), point.series.scale
    if scale not in (1, quantity.scale) and not cell[-1].isalpha():
        cell += " " + next(word for word, worth in SCALES.items() if worth == scale)
    return f"says {amount_said(sentence, quantity)} for {sentence.facts.place(point)}; the table has {cell}"
