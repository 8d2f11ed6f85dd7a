"""A row said to be the majority must be over half."""

from collections.abc import Iterator

from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import in_scope
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.numbers import shown


def check_majority(sentence: Sentence) -> Iterator[Finding]:
    if "majority" not in sentence.word_set or sentence.facts.has_timed_series or sentence.quantities:
        return
    at = sentence.words.index("majority")
    rows = [each for each in sentence.mentions if each.dimension >= 0]
    if at in sentence.in_label or sentence.is_unreal(at) or len(rows) != 1 or not rows[0].is_whole:
        return
    points = in_scope(sentence.facts.points, sentence.firm_scope(at) | {rows[0].dimension: rows})
    if len(points) != 1:
        return
    series = points[0].series
    whole = 100 if series.percent else sum(each.value for each in sentence.facts.without_totals(series.points))
    if (share := points[0].value / (whole or 1)) > 0.5:
        yield Finding(Kind.DERIVED, cells=cells_of(points))
    else:
        # Writers also call the largest part the majority.
        is_largest = points[0].value == max(each.value for each in series.points)
        message = f"says 'majority' of {sentence.facts.place(points[0])}, which has {shown(100 * share)}%"
        yield Finding(Kind.WRONG_DERIVED, message, cells_of(points), 0.3 if is_largest else 1, not is_largest)
