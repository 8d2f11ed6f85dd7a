"""A series said to be positive, negative or absent: "no rain", "negative in every year"."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import table_has
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.claims.subjects import named_beside
from tabletruth.cleaning.reading.mention import TIME, Mention, in_scope
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.reading.times import ALWAYS
from tabletruth.core.facts import Point

_CUES = frozenset({"positive", "negative", "no", "without", "any", "never", "profitable", "rained"})
_STATES = {"profitable": "net profit", "rained": "rain"}  # and the series that must be above zero
_NOT_A_SIGN = frozenset(
    """trend trends trajectory sign signs outlook news performance momentum growth note indicator development position
    financial impact correlation results direction""".split()
)
_BEFORE_THE_MEASURE = frozenset("expected recorded further more signs of any forecast predicted measurable".split())
_AT_TIMES = frozenset("after before until other remaining rest most some little initially recent".split())


def check_signs(sentence: Sentence) -> Iterator[Finding]:
    if sentence.word_set.isdisjoint(_CUES):
        return
    for at, word in enumerate(sentence.words):
        if word in _STATES:
            yield from _at_all_times(sentence, at)
        elif word not in _CUES or at in sentence.in_label:
            continue
        elif word in ("no", "without", "never") or (word == "any" and "not" in sentence.words[max(at - 3, 0) : at]):
            yield from _absent(sentence, at)
        elif word != "any" and sentence.word(at + 1) not in _NOT_A_SIGN and not sentence.is_unreal(at):
            yield from _signed(sentence, at)


def _absent(sentence: Sentence, at: int) -> Iterator[Finding]:
    named = next((each for each in sentence.own_mentions(at) if each.start > at and sentence.names_series(each)), None)
    if named is None or not _BEFORE_THE_MEASURE.issuperset(sentence.words[at + 1 : named.start]):
        return
    if not (points := _points(sentence, at, named)):
        return
    present = [point for point in points if point.value]
    is_dated = TIME in sentence.firm_scope(at)
    is_partial = not _AT_TIMES.isdisjoint(sentence.word_set) or (not is_dated and TIME in sentence.carried)
    if not present or (len(present) < len(points) and is_partial):
        yield Finding(Kind.CONDITION, cells=cells_of(points))
        return
    is_verb = sentence.words[at] == "never" and not sentence.quantities and not is_partial  # "it never rains"
    is_bare = not "".join(sentence.stems[named.end : named.end + 1]).isalpha()
    if is_bare or any(not each.value for each in present[0].series.points):
        message = f"says '{sentence.said(at, named.end)}'; {table_has(sentence.facts, present[0])}"
        is_certain = is_dated or is_verb or "period" in sentence.word_set
        yield Finding(Kind.WRONG_NUMBER, message, cells_of(present), 1, is_certain)


def _at_all_times(sentence: Sentence, at: int) -> Iterator[Finding]:
    """ "Profitable in every year", "it rained every day"."""
    word, words = sentence.words[at], sentence.clause_words(at)
    named = [each for each in sentence.facts.series if _STATES[word] in each.name.lower() and not each.percent]
    is_general = not ALWAYS.isdisjoint(words) and {"except", "almost", "but", "more"}.isdisjoint(sentence.words)
    if len(named) != 1 or not is_general or sentence.is_unreal(at):
        return
    times = sentence.firm_scope(at).get(TIME)
    points = in_scope(named[0].points, {TIME: times} if times else {})
    if failing := [point for point in points if point.value <= 0]:
        message = f"says '{word}' of every time; {table_has(sentence.facts, failing[0])}"
        yield Finding(Kind.WRONG_SIGN, message, cells_of(failing), 1, is_certain=True)
    else:
        yield Finding(Kind.CONDITION, cells=cells_of(points))


def _signed(sentence: Sentence, at: int) -> Iterator[Finding]:
    words = sentence.clause_words(at)
    if sentence.own_quantities(at) or {"positive", "negative"} <= set(words) or "mix" in sentence.word_set:
        return
    side = 1 if sentence.words[at] == "positive" else -1
    is_general = not ALWAYS.isdisjoint(words) and not {"except", "almost", "but"}.intersection(sentence.words)
    subjects, is_sure = named_beside(sentence, at)
    for named in subjects:
        points = _points(sentence, at, named)
        failing = [point for point in points if side * point.value < 0]
        allowed = 0 if is_general else 0.5 if "mostly" in words or "most" in words else 0.99
        if len(failing) > allowed * len(points) and len(named.labels) == 1:
            message = f"says '{sentence.words[at]}'; {table_has(sentence.facts, failing[0])}"
            yield Finding(Kind.WRONG_SIGN, message, cells_of(failing), 1, is_certain=is_sure and named.is_whole)
        elif points:
            yield Finding(Kind.CONDITION, cells=cells_of(points))


def _points(sentence: Sentence, at: int, named: Mention) -> list[Point]:
    return in_scope(sentence.facts.points, sentence.firm_scope(at) | {named.dimension: [named]})
