"""The words that loosen an amount: about, almost, over."""

from tabletruth.cleaning.reading.quantity import Hedge, Quantity
from tabletruth.core.numbers import CURRENCY_SIGNS

_HEDGES: dict[str, Hedge] = {
    phrase.strip(): hedge  # type: ignore[misc]
    for hedge, phrases in {
        "about": "about, around, approximately, approx, approximated, roughly, some, circa, close to, near, "
        "estimated, ~, ≈",
        "almost": "almost, nearly, just under, just below, slightly under, slightly below, slightly less than, "
        "little under, little less than, just short of, shy of, approaching, approaches, approached, nearing, "
        "just less than",
        "just over": "just over, just above, slightly over, slightly above, slightly more than, little over, "
        "little more than, just more than, barely over",
        "over": "over, above, more than, greater than, higher than, longer than, at least, upwards of, in excess of, "
        "exceed, exceeds, exceeded, exceeding, surpassed, surpassing, surpass, topped, topping, beyond, past, "
        "passed, pass, passes, crossed, crossing, surpasses, broke, to top, >",
        "under": "under, below, less than, fewer than, lower than, shorter than, at most, up to, within, <",
    }.items()
    for phrase in phrases.split(",")
}
HEDGE_ENDS = frozenset(phrase.split()[-1] for phrase in _HEDGES)
BEFORE_AMOUNT = frozenset({*CURRENCY_SIGNS, *"rs inr usd us eur gbp . a an the".split()})


def hedge_of(words: list[str], quantity: Quantity) -> Hedge:
    if words[quantity.end] == "+" or words[quantity.end : quantity.end + 2] in (["or", "more"], ["or", "above"]):
        return "over"
    end = quantity.start
    while end and words[end - 1] in BEFORE_AMOUNT:
        end -= 1
    if words[end - 2 : end] in (["value", "of"], ["mark", "of"], ["threshold", "of"], ["level", "of"]):
        end -= 2 + (words[end - 3] in ("the", "a"))
    if words[end - 1].startswith("reach") and {"not", "never", "n't", "none"}.intersection(
        words[max(end - 5, 0) : end]
    ):
        return "under"
    if not end or words[end - 1] not in HEDGE_ENDS:
        return ""
    for length in (3, 2, 1):
        if length <= end and (hedge := _HEDGES.get(" ".join(words[end - length : end]))):
            # "over the five years" and "went up to 9" bound nothing.
            if (
                length == 1
                and "the" in words[max(end - 2, 0) : end + 1]
                and words[end - 1] in ("over", "past", "within", "under")
            ):
                return ""
            if {"not", "never", "no", "n't", "none"}.intersection(words[max(end - length - 2, 0) : end - length]):
                return {"over": "under", "under": "over"}.get(hedge, hedge)  # type: ignore[return-value]
            return hedge
    return ""
