"""The stretches of a series that a word such as "rose" may be about."""

from typing import NamedTuple

from tabletruth.cleaning.reading.mention import TIME, Mention, in_scope
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, Series

_BEFORE_A_BASELINE = frozenset(
    {"compared", "comparison", "than", "from", "relative", "versus", "vs", "over", "against"}
)
_NEXT_EPISODE = frozenset("before then after followed again later subsequently subsequent thereafter".split())


class Window(NamedTuple):
    points: list[Point]
    is_stated: bool = True


def windows(sentence: Sentence, at: int, series: Series) -> list[Window]:
    points = series.points
    clause = sentence.clauses[at]
    times = [each for each in sentence.mentions if each.dimension == TIME]
    own = [each for each in times if sentence.clauses[each.start] == clause]
    levels = _places(
        points, [point for each in sentence.own_quantities(at) if each.role != "change" for point in each.points]
    )
    if baseline := _baseline(sentence, at, times):
        return _since_baseline(sentence, points, baseline, [each for each in times if each is not baseline])
    words = sentence.clause_words(at)
    if "comparison" in words and not own:  # with some time that it does not name
        return [Window(points, False), Window([max(points, key=lambda each: each.value), points[-1]], False)]
    if own:
        return _named_times(sentence, at, points, own, levels)
    later = [each for each in times if 0 < sentence.clauses[each.start] - clause <= 2]
    if (
        later and words[:1] in (["the"], ["a"], ["its"]) and sentence.word(at + 1) == ","
    ):  # "The only fall, of 5, came in 2019"
        return _named_times(sentence, at, points, later, levels)
    opening = [each for each in times if each.start < at]
    opening = [each for each in opening if sentence.clauses[each.start] == sentence.clauses[opening[-1].start]]
    is_next_episode = not _NEXT_EPISODE.isdisjoint(sentence.clause_words(at))
    if levels:
        earlier = _places(points, [point for each in sentence.quantities if each.start < at for point in each.points])
        starts = {*levels, *earlier} if len(levels) > 1 or earlier else {0}
        found = [points[start : end + 1] for end in levels for start in {*starts, max(end - 1, 0)}]
        found += [points[start:] for start in levels if "from" in sentence.clause_words(at)]
        return [Window(each, len(levels) == 1) for each in found if len(each) > 1]
    if opening and not is_next_episode:
        stretches = _named_times(sentence, at, points, opening, levels)
        is_scene = opening[0].start <= 6 or opening[0].is_span
        return stretches if is_scene else [*stretches, Window(points, False)]
    if not times and TIME in sentence.carried:
        return [*_named_times(sentence, at, points, sentence.carried[TIME], []), Window(points, False)]
    if not times and sentence.refers_back and sentence.time_reached:
        reached = Mention(at, at, TIME, sentence.facts.time_across, sentence.time_reached)
        return [*_named_times(sentence, at, points, [reached], []), Window(points, False)]
    return [Window(points, False)]


def _baseline(sentence: Sentence, at: int, times: list[Mention]) -> Mention | None:
    """The time in "up on the year before" or "a fall compared with 2010"."""
    for mention in times:
        between = sentence.words[at + 1 : mention.start]
        is_near = mention.start > at and sentence.clauses[mention.start] - sentence.clauses[at] <= 2
        is_compared = not _BEFORE_A_BASELINE.isdisjoint(between) and not _BEFORE_A_BASELINE.isdisjoint(
            set(between) - {"from", "over"}
        )
        if is_near and mention.lines and (mention.is_relative or (is_compared and not mention.is_span)):
            return mention
    return None


def _since_baseline(sentence: Sentence, points: list[Point], baseline: Mention, others: list[Mention]) -> list[Window]:
    starts = _places(points, in_scope(points, {TIME: [baseline]}))
    ends = _places(points, in_scope(points, {TIME: others}) if others else sentence.found_points)
    if not ends or set(ends) <= set(starts):
        ends = [index for index, point in enumerate(points) if sentence.facts.time_line(point) in sentence.time_reached]
        ends.append(len(points) - 1)
    return [Window([points[start], points[end]]) for start in starts[:4] for end in ends[-4:] if start != end]


def _named_times(
    sentence: Sentence, at: int, points: list[Point], times: list[Mention], levels: list[int]
) -> list[Window]:
    words = sentence.clause_words(at)
    found: list[list[Point]] = []
    singles = (
        _places(points, in_scope(points, {TIME: named}))
        if (named := [each for each in times if not each.is_span])
        else []
    )
    elsewhere = [each for each in sentence.mentions if each.dimension == TIME and (each in named or each not in times)]
    others = [index for each in elsewhere for index in _places(points, in_scope(points, {TIME: [each]}))[-1:]]
    for span in (each for each in times if each.is_span):
        if inside := in_scope(points, {TIME: [span]}):
            first = points.index(inside[0])
            found += [inside, *(points[first : end + 1] for end in (*others, *levels))]
            found += [points[start : first + len(inside)] for start in others if not first]  # "then fell until 2014"
            if first and "from" not in words and "between" not in words:  # "in 2020-21" takes in the step into it
                found.append(points[first - 1 : first + len(inside)])
    if len(singles) > 1:
        found.append(points[singles[0] : singles[-1] + 1])
    if singles and (len(named) == 1 or "from" not in words):
        is_end = bool(levels) or "by" in words or not named[0].is_whole
        for index in singles[:6]:
            found.append(points[max(index - 1, 0) : index + 1])
            found += [points[start : index + 1] for start in (0, *levels) if is_end]
            if levels:  # "fell to 5 in 2019" from wherever it last turned
                found += [
                    [points[back], points[index]] for back in range(index) if points[back].value != points[index].value
                ][-1:]
            if "from" in words or "since" in sentence.words[: named[0].start]:
                found.append(points[index:])
            if len(points) > 12 and "year" in sentence.stem_set:
                found += [[points[index - back], points[index]] for back in (4, 12) if back <= index]
    return [Window(each) for each in found if len(each) > 1]


def _places(points: list[Point], chosen: list[Point]) -> list[int]:
    wanted = set(chosen)
    return [index for index, point in enumerate(points) if point in wanted] if wanted else []
