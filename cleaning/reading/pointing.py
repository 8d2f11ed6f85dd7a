"""The few cells that a sentence points at, by naming them or by stating their values."""

from tabletruth.cleaning.reading.mention import HEADER, TIME, Mention, Scope, in_scope, without
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series

_MOST_POINTS = 14
_MOST_IN_A_LINE = 7


def pointed_at(sentence: Sentence, at: int) -> list[Point]:
    """The sentence's own cells first, then those of the sentence before."""
    points = [*sentence.found_points, *_named_by(sentence, sentence, at)]
    keys = {each.lines for each in sentence.mentions if not sentence.names_series(each)}
    if sentence.before and len(keys) < 2:
        columns = sentence.scope(at).get(HEADER)
        earlier = [*sentence.before.found_points, *_named_by(sentence.before, sentence, at)]
        points += in_scope(earlier, {HEADER: columns}) or earlier if columns else earlier
    return list(dict.fromkeys(points))[:_MOST_POINTS]


def series_meant(sentence: Sentence, at: int) -> list[Series]:
    """The series that a clause names, or else those that the text is still about; all if there are few."""
    scope = sentence.firm_scope(at)
    for named in (scope, sentence.carried | scope):
        whole = {each: mentions for each, mentions in named.items() if sentence.names_series(mentions[0])}
        if whole:
            series = sentence.series_in(whole)
            if named is scope or len(sentence.facts.series) > 4:
                return series if len(series) <= 4 else []
    return sentence.facts.series if len(sentence.facts.series) <= 4 else []


def _named_by(speaker: Sentence, sentence: Sentence, at: int) -> list[Point]:
    """The cells of each row or time that the speaker names, in the columns that the sentence is about."""
    everything: Scope = {}
    for mention in (*sentence.mentions, *speaker.mentions):
        everything.setdefault(mention.dimension, []).append(mention)
    own, everything = everything, sentence.carried | everything
    keys = [each for each in speaker.mentions if not speaker.names_series(each)]
    if not keys and speaker is sentence:
        keys = [each for mentions in sentence.carried.values() for each in mentions if not sentence.names_series(each)]
    points: list[Point] = []
    for scope in (everything | sentence.firm_scope(at), everything, own):
        for key in keys[:_MOST_POINTS]:
            points += _line(sentence, key, without(scope, key.dimension))
    if not keys and len(named := in_scope(sentence.facts.points, own or everything)) <= (_MOST_IN_A_LINE if own else 3):
        points += named
    return points


def _line(sentence: Sentence, key: Mention, others: Scope) -> list[Point]:
    named = in_scope(sentence.facts.points, {key.dimension: [key]} | others)
    if key.is_span and key.dimension == TIME:  # a span points at its two ends
        by_series: dict[Series, list[Point]] = {}
        for point in named:
            by_series.setdefault(point.series, []).append(point)
        named = [end for points in by_series.values() for end in (points[0], points[-1])]
    return named if len(named) <= _MOST_IN_A_LINE else []
