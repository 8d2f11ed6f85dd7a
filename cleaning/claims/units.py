"""The right digits with the wrong scale or currency: billions for millions, euros for dollars."""

import re

from tabletruth.cleaning.claims.amounts import contrast
from tabletruth.cleaning.claims.finding import Finding, Kind
from tabletruth.cleaning.reading.mention import Scope, in_scope
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.facts import Point
from tabletruth.core.tokens import stem, stems_of

_CURRENCIES = stems_of("dollar euro pound rupee yen yuan franc")
_METRIC_UNITS = stems_of(
    """kilogram kg gram g ton kilometer km meter m liter litre kilowatt megawatt gigawatt terawatt kw mw gw kwh mwh gwh
    twh mm cm cent pence kb mb gb tb"""
)
_METRIC_AND_NOT = [
    (frozenset(metric.split()), frozenset(other.split()))
    for metric, other in (
        ("c celsius", "f fahrenheit"),
        ("km kph kmph kilometres kilometers", "mph miles"),
        ("mm cm millimetres millimeters centimetres centimeters", "inches"),
        ("kg kilograms", "lb lbs"),
    )
]
_RIVAL_UNITS = [*_METRIC_AND_NOT, *(pair[::-1] for pair in _METRIC_AND_NOT)]


def unit_fault(sentence: Sentence, quantity: Quantity, point: Point) -> Finding | None:
    """For an amount that has the digits of its cell."""
    said = {*sentence.stems[quantity.end : quantity.end + 2], stem(sentence.tokens[quantity.start][0])}
    currency, known = said & _CURRENCIES, sentence.table.stems & _CURRENCIES
    if currency and known and not currency & known:
        message = f"says {sentence.said(quantity.start, quantity.end + 2)}; the table is in another currency"
        return Finding(Kind.WRONG_UNIT, message, [point.cell])
    after = set(sentence.words[quantity.end : quantity.end + 2])
    for one, other in _RIVAL_UNITS:
        if not after.isdisjoint(one):
            own = set(re.findall(r"[^\W\d_]+", f"{point.series.name} {point.series.unit}".lower()))
            if not own.isdisjoint(other) and own.isdisjoint(one) and point.value:
                message = f"says {sentence.said(quantity.start, quantity.end + 2).strip(' .,')}; the table has "
                return Finding(Kind.WRONG_UNIT, message + point.series.name, [point.cell], 1, True)
    is_scale_left_out = point.series.scale != 1 == quantity.scale and quantity.fits(point.value) and point.value
    if is_scale_left_out and not said.isdisjoint(known | (_METRIC_UNITS & sentence.table.heading_stems)):
        return Finding(Kind.WRONG_UNIT, contrast(sentence, quantity, point), [point.cell], 0.7)
    return None


def rescaled(sentence: Sentence, quantity: Quantity, scope: Scope) -> Finding | None:
    """For an amount that is a cell only after moving its decimal point."""
    if quantity.percent or quantity.is_factor or (abs(quantity.value) / quantity.round_step < 10 and not scope):
        return None
    units = _METRIC_UNITS.intersection(sentence.stems[quantity.end : quantity.end + 3])
    is_converted = not units <= sentence.table.heading_stems
    in_cents = not {"cent", "cents", "pence", "p"}.isdisjoint(sentence.words[quantity.end : quantity.end + 2])
    powers = (1e2,) if in_cents else (1e-6, 1e-3, 1e3, 1e6)
    low, high = quantity.bounds()
    for point in in_scope(sentence.facts.points, scope)[:200]:
        series = point.series
        is_same_digits = low <= abs(point.value) <= high
        size = abs(point.value) * series.scale / quantity.scale
        if is_same_digits or any(low <= size * power <= high for power in powers):
            if is_converted or (in_cents and not is_same_digits):
                quantity.points = [point]
                return Finding(Kind.DERIVED, cells=[point.cell])
            if series.scale != 1 and quantity.scale != 1:
                return Finding(Kind.WRONG_UNIT, contrast(sentence, quantity, point), [point.cell], 1, is_same_digits)
            if abs(quantity.value) / quantity.round_step >= 100:
                return Finding(Kind.WRONG_UNIT, contrast(sentence, quantity, point), [point.cell], 0.5)
    return None
