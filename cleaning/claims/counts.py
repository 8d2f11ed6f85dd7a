"""Numbers that count the table's own rows, columns or years: "ten countries", "three of the five days"."""

from collections import Counter
from collections.abc import Iterator

from tabletruth.cleaning.claims.amounts import distance, stated_value
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.mention import TIME, Scope, in_scope, without
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.reading.times import TIME_UNITS
from tabletruth.core.facts import Point

_PICKS = frozenset("top bottom first last past next final leading other remaining these those latest previous".split())
_RANKED = frozenset("largest biggest highest lowest smallest most least leading best main major top".split())


def check_counts(sentence: Sentence) -> Iterator[Finding]:
    """ "Three regions sold more than 500", "negative in two of the five years"."""
    if not (counts := [each for each in sentence.quantities if _counts_cells(sentence, each)]):
        return
    marks = [each for each in sentence.quantities if each.hedge in ("over", "under") and each.role != "change"]
    signs = [word for word in sentence.words if word in ("positive", "negative", "rained", "snowed")]
    signs += ["negative"] * ("lost money" in sentence.text or "a loss in" in sentence.text)
    if len(marks) + len(signs) != 1 or (marks and (marks[0] in counts or marks[0].is_settled)):
        return
    count, mark = counts[0], marks[0] if marks else None
    if signs and sentence.word(count.end) not in ("of", "out") and sentence.word(count.end) not in TIME_UNITS:
        return
    scope = sentence.firm_scope((mark or count).start)
    is_aside = TIME in scope and sentence.clauses[scope[TIME][0].start] > sentence.clauses[(mark or count).start]
    if is_aside or (TIME in scope and not scope[TIME][0].is_whole):
        scope = without(scope, TIME)
    lines = _lines(sentence, scope, mark)
    if signs and signs[0].endswith("ed"):  # "rained" speaks of the column of rain
        lines = [points for points in lines if signs[0][:4] in points[0].series.name.lower()]
    is_above = mark.hedge == "over" if mark else signs[0] != "negative"
    passing: list[Point] = []
    for points in lines:
        excess = [stated_value(mark, point) - mark.value if mark else point.value for point in points]
        passing = [point for point, over in zip(points, excess, strict=True) if over and (over > 0) == is_above]
        if len(passing) <= count.value <= len(passing) + excess.count(0):
            finding = Finding(Kind.DERIVED, cells=cells_of(passing))
            break
    else:
        if len(lines) != 1 or count.value > len(lines[0]):
            return
        message = f"counts {sentence.said(count.start, count.end)}; the table has {len(passing)}"
        is_certain = "other" not in sentence.word_set and bool(passing) and len(passing) < len(lines[0])
        finding = Finding(Kind.WRONG_COUNT, message, cells_of(passing), 1, is_certain)
    for quantity in (count, *marks):
        quantity.is_settled = True
    yield finding


def _counts_cells(sentence: Sentence, quantity: Quantity) -> bool:
    if not quantity.is_count or quantity.hedge or quantity.is_settled or quantity.role:
        return False
    if "period" in sentence.words[quantity.end : quantity.end + 3]:
        return False
    if sentence.word(quantity.start - 1) in ("in", "on") and sentence.word(quantity.end) in TIME_UNITS:
        return True
    is_whole = sentence.word(quantity.start - 1) in ("of", "the", *_PICKS)
    return not is_whole and (quantity.in_words or sentence.word(quantity.end) in ("of", "out"))


def _lines(sentence: Sentence, scope: Scope, mark: Quantity | None) -> list[list[Point]]:
    """The values that may be counted: those of each measure that is of the mark's size."""
    by_measure: dict[object, list[Point]] = {}
    for point in sentence.facts.without_totals(in_scope(sentence.facts.points, scope)):
        if point.series.is_uniform:
            by_measure.setdefault(
                point.series if sentence.facts.time_across and TIME not in scope else point.column, []
            ).append(point)
    lines = [points for points in by_measure.values() if len(points) > 1]
    if mark and len(lines) > 1:
        return [
            points for points in lines if any(distance(stated_value(mark, each), mark.value) < 0.3 for each in points)
        ]
    return lines


def count_of_table(sentence: Sentence, quantity: Quantity) -> Finding | None:
    """A number of years, of rows or of things just named."""
    if quantity.step != 1 or quantity.scale != 1 or quantity.percent or quantity.is_factor or quantity.value < 1:
        return None
    if quantity.is_of_column:
        return None
    facts, count = sentence.facts, int(quantity.value)
    after = [word for word in sentence.words[quantity.end : quantity.end + 3] if word != "-"]
    is_duration = not TIME_UNITS.isdisjoint(after[:2])
    if is_duration and facts.timeline and count <= _longest_duration(sentence, after):
        return Finding(Kind.NAMED_NUMBER)
    is_pick = sentence.word(quantity.start - 1) in _PICKS or not _RANKED.isdisjoint(after[:1])
    if is_pick and count <= max(len(facts.rows), len(facts.series)) and not is_duration:
        return Finding(Kind.NAMED_NUMBER)
    if not quantity.in_words and not (
        after and after[0].isalpha() and quantity.role == "" and after[0] not in ("mm", "m")
    ):
        return None
    return Finding(Kind.NAMED_NUMBER) if count in _sizes(sentence) else None


def _sizes(sentence: Sentence) -> set[int]:
    facts = sentence.facts
    sizes = {
        len(facts.rows),
        len(facts.series),
        *(len(facts.without_totals(each.points)) for each in facts.series[:20]),
    }
    for speaker in filter(None, (sentence, sentence.before)):
        sizes.update(Counter(each.dimension for each in speaker.mentions).values())
    sizes.update(len(each.lines) for each in sentence.mentions)
    sizes.update(len(set(facts.columns[column])) for column in facts.text_columns)
    for mention in sentence.mentions:  # the items of a list in one cell
        if not mention.by_column and len(mention.lines) == 1:
            sizes.update(
                cell.count(mark) + 1 for cell in facts.rows[min(mention.lines)] for mark in ";," if mark in cell
            )
    return sizes


def _longest_duration(sentence: Sentence, after: list[str]) -> int:
    assert sentence.facts.timeline
    years = [period.last_year for period in sentence.facts.timeline.periods.values() if period.year]
    span = max(years) - min(years) + 2 if years else 0
    if "decades" in after:
        return span // 10 + 1
    return max(len(sentence.facts.timeline.order), span * (12 if "months" in after else 1))
