"""Adjectives that compare: which way each points, and which column it speaks of when none is named."""

import re

from tabletruth.core.facts import Point, Series
from tabletruth.core.tokens import label_stems, spaced, stems_of

# A comparative and a superlative for more, the same for less, and words of the columns that they measure.
_ADJECTIVES = """
    higher highest / lower lowest /
    larger largest / smaller smallest /
    bigger biggest greater greatest more most / less least fewer fewest /
    busier busiest / quieter quietest / visitors visits customers passengers calls traffic orders sales count number
    wetter wettest rainier rainiest / drier driest / rain
    hotter hottest warmer warmest / colder coldest cooler coolest / temperature high low max min
    windier windiest / calmer calmest / wind gust
    sunnier sunniest cloudier cloudiest / / sun sunshine cloud
    pricier priciest costlier costliest dearer dearest / cheaper cheapest / price cost fee fare rent
    longer longest / shorter shortest / length time duration days distance hours minutes wait
    taller tallest / / height
    heavier heaviest / lighter lightest / weight mass rain speed
    deeper deepest / shallower shallowest / depth
    wider widest / narrower narrowest / width
    richer richest / poorer poorest / income wealth
    faster fastest quicker quickest / slower slowest / speed time latency duration
    stronger strongest / weaker weakest /
"""
_ROWS = [[part.split() for part in line.split("/")] for line in _ADJECTIVES.strip().splitlines()]
SIDES = {word: side for more, less, _ in _ROWS for words, side in ((more, 1), (less, -1)) for word in words}
SUPERLATIVES = {word: side for word, side in SIDES.items() if word.endswith("st")}
COMPARATIVES = {word: side for word, side in SIDES.items() if word not in SUPERLATIVES}
_COLUMNS = {word: stems_of(" ".join(columns)) for more, less, columns in _ROWS for word in more + less}
_COLUMNS |= dict.fromkeys(("outsold", "outsell", "outsells"), stems_of("sales sold units"))
_COLUMNS |= dict.fromkeys(("finished", "placed", "ahead", "behind"), stems_of("rank position place points"))
_DURATION = re.compile(r"time|duration|latency|days|minutes|seconds|\((?:s|ms|min|h)\)", re.IGNORECASE)


def measures_duration(series: Series) -> bool:
    return _DURATION.search(series.name) is not None


def measured_by(word: str, points: list[Point]) -> list[Point]:
    """Those of the points that the adjective speaks of: "cheapest" picks a price."""
    hints = _COLUMNS.get(word, frozenset())
    return [point for point in points if not hints.isdisjoint(label_stems(spaced(point.series.name)))] or points
