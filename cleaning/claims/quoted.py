"""A number of the title or of a text cell, as in "per 100,000" or "aged 15 to 64"."""

from tabletruth.cleaning.claims.finding import Finding, Kind
from tabletruth.cleaning.reading.mention import Scope
from tabletruth.cleaning.reading.quantity import Quantity
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.tokens import label_stems

_TOP_MARKS = (5, 10, 100)  # "67.5 out of 100"


def quoted(sentence: Sentence, quantity: Quantity, scope: Scope) -> Finding | None:
    if sentence.words[max(quantity.start - 2, 0) : quantity.start] == ["out", "of"] and quantity.value in _TOP_MARKS:
        values = [point.value for point in sentence.facts.points]
        if values and quantity.value / 10 < max(values) <= quantity.value:
            return Finding(Kind.NAMED_NUMBER)
    for text, named in sentence.table.quantities_like(quantity):
        value = named.value * named.scale / quantity.scale
        is_rounded = abs(value) >= 10 and bool(quantity.hedge) and quantity.fits(value)
        is_equal = value == quantity.value or is_rounded or (named.value == quantity.value and quantity.scale == 1)
        if is_equal and named.percent >= quantity.percent and _is_in_reach(sentence, quantity, scope, text):
            return Finding(Kind.NAMED_NUMBER)
    return None


def _is_in_reach(sentence: Sentence, quantity: Quantity, scope: Scope, text: str) -> bool:
    """A number in some other row's label is no support, unless it comes with that label's words."""
    facts = sentence.facts
    rows = [row for mentions in scope.values() for each in mentions if not each.by_column for row in each.lines]
    if (
        not rows
        or text == sentence.table.caption
        or text in facts.header
        or any(text in facts.rows[row] for row in rows)
    ):
        return True
    places = (*range(max(quantity.start - 2, 0), quantity.start), quantity.end, quantity.end + 1)
    near = {sentence.stems[at] for at in places if at < len(sentence.stems) and at not in sentence.in_label}
    return not set(label_stems(text)).isdisjoint(near - sentence.table.caption_stems)
