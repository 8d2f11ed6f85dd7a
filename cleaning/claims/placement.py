"""An amount that the table has, but for another row, column or time than the sentence gives it."""

from tabletruth.cleaning.claims.amounts import amount_said, contrast, written
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import HEADER, TIME, Mention, Scope, in_scope
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point


def misplaced(sentence: Sentence, quantity: Quantity, scope: Scope, anywhere: list[Point]) -> Finding | None:
    """`anywhere` are the cells that equal the amount, none of them in its scope."""
    if not anywhere or (quantity.is_count and quantity.in_words):
        return None
    facts = sentence.facts

    def unmet(point: Point) -> list[list[Mention]]:
        return [mentions for mentions in scope.values() if not any(each.covers(point) for each in mentions)]

    found = min(anywhere, key=lambda point: (len(unmet(point)), not _is_hinted(sentence, point, unmet(point))))
    failed = unmet(found)
    if not failed:
        return None
    meant = in_scope(found.series.points, scope) or in_scope(facts.points, scope)
    # One cell cannot be stated twice: in "5.6% against the control's 4.2%", the first is some other row's.
    is_taken = bool(meant) and any(set(meant) <= set(each.points) for each in sentence.quantities)
    is_named = all(
        any(each.covers(found) for each in sentence.mentions if each.dimension == mentions[0].dimension)
        for mentions in failed
    )
    sentence.found_points.append(found)
    if len(failed) == 1 and (is_taken or (not is_named and _is_hinted(sentence, found, failed))):
        quantity.points = [found]
        return Finding(Kind.VALUE, cells=[found.cell], degree=0.5)
    if len(meant) == 1:
        message = f"{contrast(sentence, quantity, meant[0])} ({written(facts, found)} is for {facts.place(found)})"
    else:
        named = ", ".join(_name(sentence, mentions[0]) for mentions in failed)
        message = f"says {amount_said(sentence, quantity)} for {named}; the table has that for {facts.place(found)}"
    is_certain = not quantity.is_fraction and any(_binds(sentence, quantity, each, is_named) for each in failed)
    return Finding(Kind.MISPLACED, message, cells_of([*meant[:3], found]), 1, is_certain)


def _name(sentence: Sentence, mention: Mention) -> str:
    is_unit = mention.dimension == HEADER and not mention.labels
    return sentence.facts.header[min(mention.lines)] if is_unit else sentence.said(mention.start, mention.end)


def _is_hinted(sentence: Sentence, point: Point, failed: list[list[Mention]]) -> bool:
    """Whether the sentence has a word of the point's own label that the labels it was tied to lack."""
    for mentions in failed:
        dimension = mentions[0].dimension
        own = None if dimension == TIME else sentence.table.label_of(point, dimension)
        texts = (text for each in mentions for text in each.labels)
        tied = [label for text in texts if (label := sentence.table.labels.get((dimension, text)))]
        if own is None or not tied:
            return False
        if all(each.is_whole for each in mentions) and any(label.forms[-1] < own.forms[-1] for label in tied):
            continue  # "net profit" said for short of "net profit margin"
        taken = {sentence.stems[at] for at in sentence.in_label} | sentence.table.caption_stems
        if sentence.stem_set.isdisjoint(own.forms[-1].union(own.forms[0]) - taken):
            return False
    return True


def _binds(sentence: Sentence, quantity: Quantity, mentions: list[Mention], is_named: bool) -> bool:
    """Whether the words tie the amount to these mentions beyond doubt."""
    clause = sentence.clauses[quantity.start]
    first = mentions[0]
    # In "Norway led, at 41%, followed by Sweden", the amount is part of the clause before it.
    is_aside = sentence.words[max(quantity.start - 2, 0) : quantity.start] == [",", "at"]
    is_in_clause = sentence.clauses[first.start] == clause
    if sentence.names_series(first):
        is_unit = not first.labels
        is_beside = is_in_clause and min(abs(first.start - quantity.end), abs(quantity.start - first.end)) <= 6
        return is_unit or (
            is_beside
            and first.start < quantity.start + 3
            and (first.is_whole or len(first.labels) > 1)
            and (len(mentions) == 1 or not is_named)
        )
    if not all(each.is_whole for each in mentions) or (quantity.hedge and not quantity.value):
        return False
    is_in_clause = is_in_clause or (is_aside and sentence.clauses[first.start] == clause - 1)
    return (is_in_clause and len(mentions) == 1) or not is_named
