"""What a sentence says holds a rank, and the cells that it is ranked by."""

from dataclasses import replace

from tabletruth.cleaning.claims.measures import measured_by
from tabletruth.cleaning.claims.subjects import listed
from tabletruth.cleaning.reading.mention import HEADER, TIME, Mention, Scope, in_scope, without
from tabletruth.cleaning.reading.movement import MOVING
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point

MOVES = MOVING | {"step"}
_ASIDES = ([",", "the"], [",", "its"], ["which", "is"], ["which", "was"], [",", "making"], [",", "which"], [",", "a"])


def holders_named(sentence: Sentence, at: int) -> list[Mention]:
    """What is said to hold the rank: the nearest list of rows or times in the clause, or what the clause is about."""

    def can_hold(mention: Mention) -> bool:
        is_key = mention.dimension != HEADER and not (sentence.facts.time_across and mention.dimension != TIME)
        is_named = (
            mention.is_firm
            or (mention.dimension == TIME and sentence.word(mention.start - 2) in ("in", "on"))
            or (mention.is_whole and mention.dimension != TIME and sentence.word(mention.start - 1) in ("was", "is"))
        )
        before = sentence.word(mention.start - 1)
        is_one_time = not mention.is_span or (
            before == "in" and mention.start > at and mention.end - mention.start <= 2
        )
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
        if (
            later
            and not stated_cells(sentence, at)
            and {"followed", "while", "with", "and"}.isdisjoint(sentence.words[at : later[0].start])
        ):
            return later[:1]
        if not keys and sentence.refers_back and not sentence.quantities:
            return [each for mentions in sentence.carried.values() for each in mentions if can_hold(each)][:1]
        return []
    entities = [each for each in own if each.dimension != TIME]
    follows = [each for each in own if each.start > at] if sentence.word(at + 1) in ("of", "at", "in") else []
    nearest = min(entities or follows or own, key=lambda each: abs(each.start - at))
    index = own.index(nearest)
    return list(dict.fromkeys(listed(sentence, own[index:]) + listed(sentence, own[: index + 1][::-1])))


def end_of_step(sentence: Sentence, at: int) -> list[Mention]:
    """The 2019 of "the largest rise came between 2018 and 2019"."""
    spans = [each for each in sentence.mentions if each.is_span and len(each.lines) == 2 and each.start > at]
    if len(spans) != 1 or MOVES.isdisjoint(sentence.stems[at + 1 : at + 4]):
        return []
    last = max(spans[0].lines, key=sentence.table.time_rank.__getitem__)
    return [replace(spans[0], lines=frozenset([last]), is_span=False)]


def stated_cells(sentence: Sentence, at: int) -> list[Point]:
    """The cells of the first amount after the word, as in "the lowest rate, 19%"."""
    clause = sentence.clauses[at]
    amounts = (each for each in sentence.quantities if each.start > at and sentence.clauses[each.start] - clause <= 1)
    amount = next(amounts, None)
    if amount is None or not {"and", "while", "followed", "but", "before", "compared"}.isdisjoint(
        sentence.words[at : amount.start]
    ):
        scope = sentence.firm_scope(at)
        is_one_cell = len(scope) > 1 and all(not each[0].is_span for each in scope.values())
        return in_scope(sentence.facts.points, scope) if is_one_cell else []
    return amount.points


def holder_cells(sentence: Sentence, at: int, mention: Mention) -> list[Point]:
    """The mention's cells in the measure that it is ranked by."""
    others = without(sentence.firm_scope(at), mention.dimension)
    own = [each for each in sentence.own_mentions(at) if sentence.names_series(each) and each is not mention]
    measure: Scope = {each.dimension: [each] for each in own if 0 < each.start - at <= 3}
    others = {
        each: mentions for each, mentions in others.items() if each != HEADER or own or mentions[0].start < at
    } | measure
    points = in_scope(sentence.facts.points, others | {mention.dimension: [mention]})
    points, stated = measured_by(sentence.words[at], points), stated_cells(sentence, at)
    if not mention.is_whole and stated and not set(stated) & set(points):  # a chance word, beside the real holder
        return stated
    return points if measure else [*filter(set(stated).__contains__, points)] or points
