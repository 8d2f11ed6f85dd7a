"""An amount that is no cell must follow from cells."""

from math import isclose

from tabletruth.cleaning.claims.amounts import amount_said, distance, factors
from tabletruth.cleaning.claims.arithmetic import Derived, candidates
from tabletruth.cleaning.claims.finding import Finding, Kind, cells_of
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.reading.times import TIME_UNITS
from tabletruth.core.facts import Series
from tabletruth.core.numbers import shown


def derive(sentence: Sentence, quantity: Quantity, is_cell_elsewhere: bool) -> Finding | None:
    """A confirmation; or, where the words ask for one value that comes out otherwise, that value."""
    low, high = quantity.bounds()
    asked: list[tuple[float, Derived]] = []
    for is_asked, derived in candidates(sentence, quantity, only_asked=is_cell_elsewhere):
        series = derived.points[0].series
        if not is_asked and is_cell_elsewhere:
            continue
        scales = factors(quantity, series) if derived.in_unit else [1 / quantity.scale]
        if (
            derived.in_unit
            and quantity.percent
            and not (100 in scales or series.percent or _is_share(sentence, quantity, series))
        ):
            continue
        # The cells are rounded too, and so is what follows from them.
        slack = derived.points[0].step / 2 if derived.in_unit and derived.points[0].step < quantity.step else 0
        if derived.in_unit and sentence.word(quantity.end) in ("cent", "cents", "p", "pence"):
            scales = [*scales, 100.0]
        for scale in scales:
            size = abs(derived.value) * scale
            is_exact = (
                isclose(size, quantity.value) or bool(quantity.hedge) or not (quantity.is_count and quantity.in_words)
            )
            if (low - slack * scale <= size <= high + slack * scale or isclose(size, low)) and is_exact:
                return Finding(Kind.DERIVED, cells=cells_of(derived.points), degree=1 if is_asked else 0.5)
            if is_asked:
                asked.append((size, derived))
    if not asked or (quantity.is_count and (quantity.role != "change" or sentence.word(quantity.end) in TIME_UNITS)):
        return None
    size, nearest = min(asked, key=lambda each: distance(each[0], quantity.value))
    if quantity.hedge == "over" and quantity.value <= size <= 2 * quantity.value:
        return Finding(Kind.BOUND, cells=cells_of(nearest.points))
    is_clear = len(sentence.facts.series) == 1 or all(
        any(each.covers(point) and sentence.names_series(each) for each in sentence.mentions)
        for point in nearest.points
    )
    if not is_clear or (nearest.name == "sum" and distance(size, quantity.value) > 0.9):  # a total of something else
        return None
    keys = [sentence.facts.place(point) for point in (nearest.points[0], nearest.points[-1])]
    of = " and ".join(dict.fromkeys(keys)) if len(nearest.points) <= 2 else f"{len(nearest.points)} values"
    message = f"says {amount_said(sentence, quantity)}; the {nearest.name} of {of} is {shown(size)}"
    is_pinned = (nearest.name in ("sum", "mean") and not quantity.percent) or len(sentence.mentions) > (
        len(sentence.facts.series) > 1
    )
    is_certain = (
        is_pinned and distance(size, quantity.value) > 0.02 and all(each.is_whole for each in sentence.mentions)
    )
    return Finding(Kind.WRONG_DERIVED, message, cells_of(nearest.points), 1, is_certain)


def _is_share(sentence: Sentence, quantity: Quantity, series: Series) -> bool:
    """Whether a series without a percent sign is in percent all the same."""
    return sentence.word(quantity.end).startswith("point") or "share" in series.name.lower()
