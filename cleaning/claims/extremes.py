"""Whatever is called the highest, the lowest or the second largest must have that rank."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from tabletruth.cleaning.claims.amounts import written
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.measures import measured_by
from tabletruth.cleaning.claims.operands import across
from tabletruth.cleaning.claims.rank_words import PLACING, RANK_WORDS, Rank, rank_at
from tabletruth.cleaning.claims.subjects import listed
from tabletruth.cleaning.reading.mention import HEADER, TIME, Mention, Scope, in_scope, without
from tabletruth.cleaning.reading.movement import DOWN, UP, good_direction, is_ranking
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point, TableFacts

_NO_RIVAL = re.compile(r"(?:other|rest|none|no|not|don.t|do not|unknown|undecided|abstain\w*|outside|remaining|misc)\b|.*\bothers?$", re.I)
_MOVES = UP | DOWN | {"step"}
_LIMITS = frozenset("since among after besides except excluding until outside previous then local several recent".split())
_ASIDES = ([",", "the"], [",", "its"], ["which", "is"], ["which", "was"], [",", "making"], [",", "which"], [",", "a"])


def check_extremes(sentence: Sentence) -> Iterator[Finding]:
    if not sentence.facts.series or (sentence.word_set.isdisjoint(RANK_WORDS) and "followed" not in sentence.word_set):
        return
    latest: Rank | None = None
    for at, word in enumerate(sentence.words):
        if word == "followed" and sentence.word(at + 1) == "by" and not sentence.has_timed_series:
            yield from _followers(sentence, at, latest)
        elif word in RANK_WORDS and at not in sentence.in_label and not sentence.is_unreal(at) and (rank := rank_at(sentence, at)):
            named = _named(sentence, at) or _end_of_step(sentence, at)
            latest = rank._replace(last=max(rank.last, rank.first + len(named) - 1))
            for holders in [_holders(sentence, at, each) for each in named] or [_stated(sentence, at)]:
                is_sure = all(each.is_whole or len(each.labels) == 1 or each.dimension == TIME for each in named)
                if finding := _ranked(sentence, at, holders, latest, is_sure):
                    yield finding
            if not named and (stranger := _stranger(sentence, at)):
                yield stranger


def _stranger(sentence: Sentence, at: int) -> Finding | None:
    """ "The largest was X", where X is none of the rows."""
    is_ranking = len(sentence.facts.series) == 1 and not sentence.has_timed_series and not sentence.found_points
    verbs = [each for each in sentence.clause_of(at) if each > at and sentence.words[each] in ("is", "was", "are", "were")]
    if not is_ranking or not verbs or sentence.word(at - 1) != "the" or any(each.start > verbs[-1] for each in sentence.quantities):
        return None
    rest = range(verbs[-1] + 1, sentence.clause_of(at).stop)
    said = sentence.said(rest.start, min(rest.stop, rest.start + 5)).strip(" .")
    return Finding(Kind.WRONG_RANK, f"says '{sentence.words[at]}' of '{said}', which is no row of the table", degree=0.5)


def _named(sentence: Sentence, at: int) -> list[Mention]:
    """What is said to hold the rank: the nearest list of rows or times in the clause, or what the clause is about."""

    def can_hold(mention: Mention) -> bool:
        is_key = mention.dimension != HEADER and not (sentence.facts.time_across and mention.dimension != TIME)
        is_named = mention.is_firm or (mention.dimension == TIME and sentence.word(mention.start - 2) in ("in", "on")) or (mention.is_whole and mention.dimension != TIME and sentence.word(mention.start - 1) in ("was", "is"))
        before = sentence.word(mention.start - 1)
        is_one_time = not mention.is_span or (before == "in" and mention.start > at and mention.end - mention.start <= 2)
        is_rival = mention.is_relative or before == "than" or sentence.word(mention.start - 2) == "compared"
        return is_key and is_named and is_one_time and not is_rival and bool(mention.lines)

    keys = [each for each in sentence.mentions if can_hold(each)]
    own = [each for each in keys if sentence.clauses[each.start] == sentence.clauses[at]]
    if not own:
        if any(each.points and each.start > at for each in sentence.own_quantities(at)):
            return []
        near = [each for each in keys if 0 < sentence.clauses[at] - sentence.clauses[each.start] <= 2]
        if near and (sentence.clause_words(at)[:2] in _ASIDES or near[-1].start < 4):
            return near[-1:]
        later = [each for each in keys if 0 < sentence.clauses[each.start] - sentence.clauses[at] <= 2]
        if later and not _stated(sentence, at) and {"followed", "while", "with", "and"}.isdisjoint(sentence.words[at : later[0].start]):
            return later[:1]
        if not keys and sentence.refers_back and not sentence.quantities:
            return [each for mentions in sentence.carried.values() for each in mentions if can_hold(each)][:1]
        return []
    entities = [each for each in own if each.dimension != TIME]
    follows = [each for each in own if each.start > at] if sentence.word(at + 1) in ("of", "at", "in") else []
    nearest = min(entities or follows or own, key=lambda each: abs(each.start - at))
    index = own.index(nearest)
    return list(dict.fromkeys(listed(sentence, own[index:]) + listed(sentence, own[: index + 1][::-1])))


def _end_of_step(sentence: Sentence, at: int) -> list[Mention]:
    """The 2019 of "the largest rise came between 2018 and 2019"."""
    spans = [each for each in sentence.mentions if each.is_span and len(each.lines) == 2 and each.start > at]
    if len(spans) != 1 or _MOVES.isdisjoint(sentence.stems[at + 1 : at + 4]):
        return []
    last = max(spans[0].lines, key=sentence.table.time_rank.__getitem__)
    return [replace(spans[0], lines=frozenset([last]), is_span=False)]


def _stated(sentence: Sentence, at: int) -> list[Point]:
    """The cells of the first amount after the word, as in "the lowest rate, 19%"."""
    clause = sentence.clauses[at]
    amounts = (each for each in sentence.quantities if each.start > at and sentence.clauses[each.start] - clause <= 1)
    amount = next(amounts, None)
    if amount is None or not {"and", "while", "followed", "but", "before", "compared"}.isdisjoint(sentence.words[at : amount.start]):
        scope = sentence.firm_scope(at)
        is_one_cell = len(scope) > 1 and all(not each[0].is_span for each in scope.values())
        return in_scope(sentence.facts.points, scope) if is_one_cell else []
    return amount.points


def _holders(sentence: Sentence, at: int, mention: Mention) -> list[Point]:
    """The mention's cells in the measure that it is ranked by."""
    others = without(sentence.firm_scope(at), mention.dimension)
    own = [each for each in sentence.own_mentions(at) if sentence.names_series(each) and each is not mention]
    measure: Scope = {each.dimension: [each] for each in own if 0 < each.start - at <= 3}
    others = {each: mentions for each, mentions in others.items() if each != HEADER or own or mentions[0].start < at} | measure
    points = in_scope(sentence.facts.points, others | {mention.dimension: [mention]})
    points, stated = measured_by(sentence.words[at], points), _stated(sentence, at)
    if not mention.is_whole and stated and not set(stated) & set(points):  # a chance word, beside the real holder
        return stated
    return points if measure else [point for point in points if point in stated] or points


def _ranked(sentence: Sentence, at: int, holders: list[Point], rank: Rank, is_sure: bool) -> Finding | None:
    facts, word = sentence.facts, sentence.words[at]
    holders = [point for point in holders if point.series.is_uniform]
    if len(holders) > 400:
        return None
    moves = [each for each in sentence.stems[at + 1 : at + 5] if each in _MOVES and each not in sentence.table.heading_stems]
    misses = []
    for point in holders:
        for rivals, values in _steps(point, moves[0]) if moves else _fields(sentence, at, point):
            own = values[rivals.index(point)]
            for side in _sides(facts, word, rank, point):
                ahead = sum(side * value > side * own for value in values)
                places = {ahead + 1, len({value for value in values if side * value > side * own}) + 1}  # ties count as one, too
                if min(places) <= rank.last and ahead + values.count(own) >= rank.first:
                    is_clear = len(holders) == 1 or point is holders[0]
                    return Finding(Kind.RANK, cells=[point.cell], degree=1 if is_clear else 0.3)
                order = sorted(range(len(rivals)), key=lambda index: -side * values[index])
                misses.append((abs(ahead + 1 - rank.first) / len(values), ahead + 1, point, [rivals[index] for index in order]))
    if not misses:
        return None
    off, place, point, ranked = min(misses, key=lambda each: each[0])
    holder = ranked[min(rank.first, len(ranked)) - 1]
    message = (
        f"says '{word}' of {facts.place(point)} ({written(facts, point)}), which ranks {place} of {len(ranked)}; "
        f"rank {rank.first} is {facts.place(holder)} ({written(facts, holder)})"
    )
    # "The largest retailer" may be so by some measure that the table does not give.
    is_about_table = not sentence.stem_set.isdisjoint(sentence.table.heading_stems - {""}) or len(sentence.words) < 12
    is_plain = not rank.is_vague and (not moves or len(facts.series) == 1) and _LIMITS.isdisjoint(sentence.word_set)
    return Finding(Kind.WRONG_RANK, message, cells_of([point, holder]), off, is_sure and is_plain and is_about_table)


def _sides(facts: TableFacts, word: str, rank: Rank, point: Point) -> Iterable[int]:
    name = point.series.name.lower()
    if not rank.side or is_ranking(point.series):
        return 1, -1
    is_duration = re.search(r"time|duration|latency|days|minutes|seconds|\((?:s|ms|min|h)\)", name) is not None
    if word in ("fastest", "quickest", "slowest"):
        return (-rank.side if is_duration else rank.side,)
    if word in ("best", "worst") or word in PLACING:
        if is_duration or re.search("price|fee", name):
            return 1, -1
        return {rank.side * good_direction(facts, point.series), *([rank.side] if word in PLACING else [])}
    return (1, -1) if point.value < 0 and rank.side == 1 and word != "highest" else (rank.side,)  # the largest loss


def _steps(point: Point, movement: str) -> Iterator[tuple[list[Point], list[float]]]:
    """For "the largest rise": the changes from one time to the next, in units and in percent."""
    points, sign = point.series.points, -1 if movement in DOWN else 1
    if not point.series.timed and min(each.value for each in points) < 0:  # a column of changes
        yield points, [sign * each.value for each in points]
    elif point.series.timed and point is not points[0]:
        yield points[1:], [sign * (new.value - old.value) for old, new in pairwise(points)]
        yield points[1:], [sign * (new.value - old.value) / (abs(old.value) or 1) for old, new in pairwise(points)]


def _fields(sentence: Sentence, at: int, point: Point) -> Iterator[tuple[list[Point], list[float]]]:
    """Each set of rivals that the point may be ranked among, with their values."""
    facts, series = sentence.facts, point.series
    along = series.points
    fields = [along]
    if series.timed:
        fields.append([each for each in along if "*" not in facts.key(each)])  # forecasts are starred
        spans = [in_scope(along, {TIME: [each]}) for each in sentence.mentions if each.is_span]
        fields += spans + [each[1:] for each in spans if "since" in sentence.word_set]
        if not facts.time_across and series.name != facts.header[point.column]:  # the other entities of a long table
            fields.append([each for each in across(facts, point) if each.column == point.column])
    else:
        fields.append([each for each in facts.without_totals(along) if not _NO_RIVAL.match(facts.key(each))])
        groups = [each for each in sentence.mentions if each.dimension >= 0 and len(each.lines) > 1]
        fields += [in_scope(along, {each.dimension: [each]}) for each in groups]
    if _ranks_series(sentence, at):
        alike = [each for each in across(facts, point) if (each.series.percent, each.series.unit) == (series.percent, series.unit)]
        fields.append([each for each in alike if not facts.is_total(each.series.name) and not _NO_RIVAL.match(each.series.name)])
    return ((rivals, [each.value for each in rivals]) for rivals in fields if len(rivals) > 1 and point in rivals)


def _ranks_series(sentence: Sentence, at: int) -> bool:
    """Whether a series may be what is ranked. In "the highest revenue" or "revenue peaked" it is only the measure."""
    named = [each for each in sentence.mentions if sentence.names_series(each)]
    is_measure = any(0 < each.start - at <= 2 and sentence.word(at + 1) not in ("in", "for", "among") for each in named)
    is_ranked = bool(named) or sentence.refers_back
    return is_ranked and not sentence.words[at].startswith("peak") and (not is_measure or sentence.words[at] == "leader")


def _followers(sentence: Sentence, at: int, latest: Rank | None) -> Iterator[Finding]:
    """Those after "followed by" must come next."""
    named = [each for each in sentence.mentions if each.dimension >= 0 and each.is_whole and each.is_firm]
    leaders = sum(each.start < at for each in named)
    stops = (index for index in range(at, len(sentence.words)) if sentence.words[index] in ("while", "whereas", ";", "but", *RANK_WORDS))
    end = next(stops, len(sentence.words))
    following = [each for each in named if at < each.start < end]
    first = max(latest.last if latest else 0, leaders, 1) + 1
    for mention in following:
        rank = Rank(latest.side if latest else 1, first, first + len(following) - 1, is_vague=True)
        finding = _ranked(sentence, at, _holders(sentence, at, mention), rank, is_sure=bool(latest and leaders))
        # Without a stated rank, the text may have begun anywhere in the ranking.
        if finding and (finding.kind is Kind.RANK or (latest and leaders)):
            yield finding
