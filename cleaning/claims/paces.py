"""One series said to move faster or more slowly than another."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import TIME, Mention, in_scope
from tabletruth.cleaning.reading.movement import MOVING
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point
from tabletruth.core.numbers import shown

_SIDES = {"faster": 1, "quicker": 1, "outpaced": 1, "outpacing": 1, "outgrew": 1, "slower": -1, "slowly": -1}


def check_paces(sentence: Sentence) -> Iterator[Finding]:
    if sentence.word_set.isdisjoint(_SIDES):
        return
    at = next(at for at, word in enumerate(sentence.words) if word in _SIDES)
    if not sentence.facts.has_timed_series or sentence.is_unreal(at):
        return
    word = sentence.words[at]
    is_of_growth = word.startswith("out") or not MOVING.isdisjoint(sentence.stems[:at])
    if not is_of_growth or (word == "slowly" and sentence.word(at - 1) != "more"):
        return
    named = [each for each in sentence.mentions if sentence.names_series(each)]
    subject = [each for each in named if each.start < at][-1:]
    if {"than", "compared", "to"}.isdisjoint(sentence.words[at : at + 4]) and not word.startswith("out"):
        # "Costs also rose, but at a slower rate" compares with what the text began with.
        earlier = sentence.before
        rivals = [each for each in named if each not in subject and each.start < at][:1]
        while earlier:
            rivals = [each for each in earlier.mentions if earlier.names_series(each)][:1] or rivals
            earlier = earlier.before
    else:
        rivals = [each for each in named if each.start > at][:1]
    if not subject or not rivals or rivals[0].lines == subject[0].lines:
        return
    own, other = _growths(sentence, subject[0], at), _growths(sentence, rivals[0], at)
    if not own or not other:
        return
    cells = cells_of([*own[0][1], *other[0][1]])
    if any(_SIDES[word] * (abs(one) - abs(two)) > 0 for one, _ in own for two, _ in other):
        yield Finding(Kind.COMPARISON, cells=cells)
    else:
        moves = (f"{ends[0].series.name} moves by {shown(100 * growth)}%" for growth, ends in (own[0], other[0]))
        is_certain = len(own) == len(other) == 1 and abs(abs(own[0][0]) - abs(other[0][0])) > 0.02
        yield Finding(Kind.WRONG_COMPARISON, f"says '{word}'; {' and '.join(moves)}", cells, 1, is_certain)


def _growths(sentence: Sentence, mention: Mention, at: int) -> list[tuple[float, list[Point]]]:
    spans = [each for each in sentence.scope(at).get(TIME, []) if each.is_span]
    growths = []
    for series in sentence.series_in({mention.dimension: [mention]}):
        points = in_scope(series.points, {TIME: spans} if spans else {})
        if series.timed and len(points) > 1 and points[0].value > 0:
            growths.append((points[-1].value / points[0].value - 1, [points[0], points[-1]]))
    return growths
