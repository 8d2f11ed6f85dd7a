"""Whatever is called the highest, the lowest or the second largest must have that rank."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import written
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.holders import MOVES, end_of_step, holder_cells, holders_named, stated_cells
from tabletruth.cleaning.claims.leaders import among_series
from tabletruth.cleaning.claims.rank_words import RANK_WORDS, Rank, rank_at
from tabletruth.cleaning.claims.rivals import rivals_of, sides
from tabletruth.cleaning.reading.mention import TIME
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point

_LIMITS = frozenset(
    "since among after besides except excluding until outside previous then local several recent".split()
)


def check_extremes(sentence: Sentence) -> Iterator[Finding]:
    if not sentence.facts.series or (sentence.word_set.isdisjoint(RANK_WORDS) and "followed" not in sentence.word_set):
        return
    latest: Rank | None = None
    for at, word in enumerate(sentence.words):
        if word == "followed" and sentence.word(at + 1) == "by" and not sentence.facts.has_timed_series:
            yield from _followers(sentence, at, latest)
        elif (
            word in RANK_WORDS
            and at not in sentence.in_label
            and not sentence.is_unreal(at)
            and (rank := rank_at(sentence, at))
        ):
            if finding := among_series(sentence, at, rank):
                yield finding
                continue
            named = holders_named(sentence, at) or end_of_step(sentence, at)
            latest = rank._replace(last=max(rank.last, rank.first + len(named) - 1))
            for holders in [holder_cells(sentence, at, each) for each in named] or [stated_cells(sentence, at)]:
                is_sure = all(each.is_whole or len(each.labels) == 1 or each.dimension == TIME for each in named)
                if finding := _ranked(sentence, at, holders, latest, is_sure):
                    yield finding
            if not named and (stranger := _stranger(sentence, at)):
                yield stranger


def _stranger(sentence: Sentence, at: int) -> Finding | None:
    """ "The largest was X", where X is none of the rows."""
    is_ranking = len(sentence.facts.series) == 1 and not sentence.facts.has_timed_series and not sentence.found_points
    verbs = [
        each for each in sentence.clause_of(at) if each > at and sentence.words[each] in ("is", "was", "are", "were")
    ]
    if (
        not is_ranking
        or not verbs
        or sentence.word(at - 1) != "the"
        or any(each.start > verbs[-1] for each in sentence.quantities)
    ):
        return None
    rest = range(verbs[-1] + 1, sentence.clause_of(at).stop)
    said = sentence.said(rest.start, min(rest.stop, rest.start + 5)).strip(" .")
    return Finding(
        Kind.WRONG_RANK, f"says '{sentence.words[at]}' of '{said}', which is no row of the table", degree=0.5
    )


def _ranked(sentence: Sentence, at: int, holders: list[Point], rank: Rank, is_sure: bool) -> Finding | None:
    facts, word = sentence.facts, sentence.words[at]
    holders = [point for point in holders if point.series.is_uniform]
    if len(holders) > 400:
        return None
    moves = [
        each for each in sentence.stems[at + 1 : at + 5] if each in MOVES and each not in sentence.table.heading_stems
    ] * (sentence.word(at + 1) not in ("and", ","))
    if word == "heaviest" and not sentence.table.heading_stems.isdisjoint(("rain", "snow", "snowfal")):
        moves = []  # a fall of rain is no move
    misses = []
    for point, rivals in rivals_of(sentence, at, holders, moves[0] if moves else None):
        for side in sides(facts, word, rank, point):
            ahead, ahead_without_ties, level = rivals.standing(point, side)
            if ahead_without_ties < rank.last and ahead + level >= rank.first:
                return Finding(Kind.RANK, cells=[point.cell], degree=1 if point is holders[0] else 0.3)
            misses.append((abs(ahead + 1 - rank.first) / len(rivals.values), ahead + 1, point, rivals, side))
    if not misses:
        return None
    off, place, point, rivals, side = min(misses, key=lambda each: each[0])
    ranked = rivals.ranked(side)
    holder = ranked[min(rank.first, len(ranked)) - 1]
    message = (
        f"says '{word}' of {facts.place(point)} ({written(facts, point)}), which ranks {place} of {len(ranked)}; "
        f"rank {rank.first} is {facts.place(holder)} ({written(facts, holder)})"
    )
    # "The largest retailer" may be so by some measure that the table does not give.
    is_about_table = not sentence.stem_set.isdisjoint(sentence.table.heading_stems - {""}) or len(sentence.words) < 12
    is_plain = not rank.is_vague and (not moves or len(facts.series) == 1) and _LIMITS.isdisjoint(sentence.word_set)
    return Finding(Kind.WRONG_RANK, message, cells_of([point, holder]), off, is_sure and is_plain and is_about_table)


def _followers(sentence: Sentence, at: int, latest: Rank | None) -> Iterator[Finding]:
    """Those after "followed by" must come next."""
    named = [each for each in sentence.mentions if each.dimension >= 0 and each.is_whole and each.is_firm]
    leaders = sum(each.start < at for each in named)
    stops = (
        index
        for index in range(at, len(sentence.words))
        if sentence.words[index] in ("while", "whereas", ";", "but", *RANK_WORDS)
    )
    end = next(stops, len(sentence.words))
    following = [each for each in named if at < each.start < end]
    first = max(latest.last if latest else 0, leaders, 1) + 1
    for mention in following:
        rank = Rank(latest.side if latest else 1, first, first + len(following) - 1, is_vague=True)
        finding = _ranked(sentence, at, holder_cells(sentence, at, mention), rank, is_sure=bool(latest and leaders))
        # Without a stated rank, the text may have begun anywhere in the ranking.
        if finding and (finding.kind is Kind.RANK or (latest and leaders)):
            yield finding._replace(is_certain=finding.kind is not Kind.RANK and finding.degree >= 0.4 and rank.side > 0)
