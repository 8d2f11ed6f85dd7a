"""Words for the weather, against the columns that measure it: calm, clear, dry, hot."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import TIME, in_scope
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.numbers import shown
from tabletruth.core.tokens import label_stems, spaced, stems_of


class _Condition(NamedTuple):
    words: str
    beside: str  # one of these must be near the word, unless it is empty
    column: str  # the column's name has all of these, its unit among them
    least: float  # the bounds of the column's mean
    most: float
    span: float  # a mean this far out of bounds is as wrong as can be


_CONDITIONS = [
    _Condition("calm light gentle low", "wind breeze", "wind m", 0, 8, 10),
    _Condition("calm light gentle low", "wind breeze", "wind km", 0, 25, 30),
    _Condition("strong high gale", "wind", "wind m", 7, inf, 6),
    _Condition("strong high gale", "wind", "wind km", 22, inf, 20),
    _Condition("clear sunny cloudless minimal", "sky skies cloud weather conditions", "cloud octa", 0, 3.4, 4),
    _Condition("overcast cloudy", "mostly mainly predominantly completely", "cloud octa", 3.6, 8, 4),
    _Condition("dry", "", "rain", 0, 0.7, 5),
    _Condition("wet rainy", "", "rain", 0.01, inf, 0.01),
    _Condition("heavy torrential", "rain", "rain mm", 4, inf, 4),
    _Condition("hot scorching sweltering", "", "temperature c", 24, inf, 12),
    _Condition("warm", "", "temperature c", 17, inf, 12),
    _Condition("cold freezing frigid chilly", "", "temperature c", -inf, 15, 12),
    _Condition("high", "humidity", "humidity", 60, 100, 30),
    _Condition("low", "humidity", "humidity", 0, 55, 30),
]
_BY_WORD = {
    word: [each for each in _CONDITIONS if word in each.words.split()]
    for each in _CONDITIONS
    for word in each.words.split()
}
_MEASURES = stems_of("wind cloud rain temperature humidity")
_MIXED = frozenset("mix mixture partly some occasional times moderate from between".split())


def check_weather(sentence: Sentence) -> Iterator[Finding]:
    if sentence.table.stems.isdisjoint(_MEASURES) or not sentence.facts.has_timed_series:
        return
    for at, word in enumerate(sentence.words):
        if word not in _BY_WORD or sentence.is_unreal(at) or sentence.word(at + 1) == "of":
            continue
        near = range(max(at - 5, sentence.clause_of(at).start), min(at + 3, len(sentence.words)))
        for condition in _BY_WORD[word]:
            if not condition.beside or not stems_of(condition.beside).isdisjoint(sentence.stems[each] for each in near):
                is_mixed = "to" in (sentence.word(at - 1), sentence.word(at + 1))
                is_mixed = is_mixed or not _MIXED.isdisjoint(sentence.words[max(at - 6, 0) : at])
                yield from _judged(sentence, at, condition, is_mixed)


def _judged(sentence: Sentence, at: int, condition: _Condition, is_mixed: bool) -> Iterator[Finding]:
    scope = {
        each: mentions
        for each, mentions in sentence.firm_scope(at).items()
        if not mentions[0].by_column or each == TIME
    }
    scopes = [
        scope,
        *([{TIME: sentence.carried[TIME]}] if TIME in sentence.carried and "overall" not in sentence.words else []),
    ]
    misses = []
    for series in sentence.facts.series:
        if stems_of(condition.column) <= set(label_stems(spaced(series.name))):
            for points in filter(None, (in_scope(series.points, each) for each in scopes)):
                values = [point.value for point in points]
                for value in values if is_mixed else [sum(values) / len(values)]:
                    misses.append((max(condition.least - value, value - condition.most), value, points))
    if not misses:
        return
    miss, value, points = min(misses, key=lambda each: each[0])
    if miss <= 0:
        yield Finding(Kind.CONDITION, cells=cells_of(points))
    else:
        message = f"says '{sentence.words[at]}'; {points[0].series.name} is about {shown(value)}"
        yield Finding(Kind.WRONG_CONDITION, message, cells_of(points), min(miss / condition.span, 1))
