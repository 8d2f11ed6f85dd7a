"""Two rows or times said to have the same value."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import distance, table_has
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import in_scope, without
from tabletruth.cleaning.reading.sentence import Sentence

_EQUAL = frozenset({"same", "equal", "identical"})
_ROUGHLY = frozenset("about almost nearly roughly approximately around much virtually practically".split())


def check_equals(sentence: Sentence) -> Iterator[Finding]:
    if sentence.word_set.isdisjoint(_EQUAL) or sentence.quantities:
        return
    at = next(at for at, word in enumerate(sentence.words) if word in _EQUAL)
    own = sentence.own_mentions(at)
    keys = [each for each in own if not sentence.names_series(each)]
    is_measured = any(0 < each.start - at <= 3 and each not in keys for each in own)
    if not (is_measured or sentence.word(at + 1) in ("number", "amount", "share")) or sentence.is_unreal(at):
        return
    if len(keys) != 2 or keys[0].dimension != keys[1].dimension or not all(each.is_whole for each in keys):
        return
    scope = without(sentence.firm_scope(at), keys[0].dimension) | {keys[0].dimension: keys}
    if len(points := in_scope(sentence.facts.points, scope)) == 2:
        one, other = points
        if distance(one.value, other.value) <= (0 if _ROUGHLY.isdisjoint(sentence.word_set) else 0.1):
            yield Finding(Kind.COMPARISON, cells=cells_of(points))
        else:
            has = table_has(sentence.facts, one, other)
            yield Finding(Kind.WRONG_COMPARISON, f"says '{sentence.words[at]}'; {has}", cells_of(points), 1, True)
