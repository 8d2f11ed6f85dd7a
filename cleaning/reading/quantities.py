"""The amounts that a sentence states, and how far each may be from the truth."""

import math
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from tabletruth.cleaning.reading.movement import DOWN, UP
from tabletruth.core.facts import Point
from tabletruth.core.numbers import CURRENCY_SIGNS, SCALES, read_digits, scale_word
from tabletruth.core.tokens import FUNCTION_WORDS, stem, stems_of

Hedge = Literal["", "about", "almost", "just over", "over", "under"]
# A level is where a measure stands ("rose to 5"), and a change how far it moved ("rose by 5", "5 more").
Role = Literal["", "level", "change"]

NUMBER_WORDS = {
    word: value
    for words, values in (
        ("zero one two three four five six seven eight nine ten eleven twelve thirteen", range(14)),
        ("fourteen fifteen sixteen seventeen eighteen nineteen twenty", range(14, 21)),
        ("thirty forty fifty sixty seventy eighty ninety", range(30, 100, 10)),
    )
    for word, value in zip(words.split(), values, strict=True)
} | {"dozen": 12}
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_FACTORS = {
    **dict.fromkeys(["twice", "double", "doubled", "doubles", "doubling", "twofold"], 2.0),
    **dict.fromkeys(["triple", "tripled", "triples", "tripling", "trebled", "thrice", "threefold"], 3.0),
    **dict.fromkeys(["quadruple", "quadrupled", "quadrupling", "fourfold"], 4.0),
    **dict.fromkeys(["halved", "halving"], 0.5),
    **{f"{word}fold": float(value) for word, value in NUMBER_WORDS.items() if value > 4},
}
_HEDGES: dict[str, Hedge] = {
    phrase.strip(): hedge  # type: ignore[misc]
    for hedge, phrases in {
        "about": "about, around, approximately, approx, approximated, roughly, some, circa, close to, near, estimated, ~, ≈",
        "almost": "almost, nearly, just under, just below, slightly under, slightly below, slightly less than, "
        "little under, little less than, just short of, shy of, approaching, approaches, approached, nearing, just less than",
        "just over": "just over, just above, slightly over, slightly above, slightly more than, little over, "
        "little more than, just more than, barely over",
        "over": "over, above, more than, greater than, higher than, longer than, at least, upwards of, in excess of, "
        "exceed, exceeds, exceeded, exceeding, surpassed, surpassing, surpass, topped, topping, beyond, past, "
        "passed, pass, passes, crossed, crossing, surpasses, broke, to top, >",
        "under": "under, below, less than, fewer than, lower than, shorter than, at most, up to, within, <",
    }.items()
    for phrase in phrases.split(",")
}
_HEDGE_ENDS = frozenset(phrase.split()[-1] for phrase in _HEDGES)
_BEFORE_AMOUNT = frozenset({*CURRENCY_SIGNS, *"rs inr usd us eur gbp . a an the".split()})
_STARTERS = frozenset({*NUMBER_WORDS, *_FACTORS, "half", "a", "an"})
_NUMBER_START = frozenset("0123456789-−–." + CURRENCY_SIGNS)
_FILLERS = _BEFORE_AMOUNT | frozenset("about around approximately roughly some almost nearly just over only another further".split())
_MOVING = UP | DOWN | stems_of("improve gain add shed save cut")
_GAPS = stems_of("gap difference spread lead change swing")
_BEFORE_BY = _MOVING | stems_of("up down beat exceed trail won win led lead loss change differ vary miss outnumber surpass edged")
_AFTER_A_CHANGE = frozenset(
    """more less fewer higher lower larger smaller greater longer shorter faster slower cheaper warmer colder cooler
    heavier lighter taller older younger better worse quicker dearer wetter drier hotter extra additional ahead behind apart above below clear short
    increase decrease rise fall drop decline growth gain jump reduction improvement lead gap difference""".split()
)
_NOT_A_UNIT = (FUNCTION_WORDS | {",", "(", "before", "then", "but", "up", "down"}) - {"per", "s"}
_RANGE_WORDS = frozenset({"to", "-", "–", "and"})


@dataclass(slots=True, eq=False)
class Quantity:
    start: int
    end: int
    value: float  # signed, without its scale
    step: float
    scale: float = 1.0
    percent: bool = False
    is_factor: bool = False  # "twice", "3 times"
    in_words: bool = False
    is_fraction: bool = False
    hedge: Hedge = ""
    role: Role = ""
    other_value: float | None = None  # "1,53.920" may be 153,920
    range_end: "Quantity | None" = None
    # What the checks make of it.
    is_settled: bool = False
    points: list[Point] = field(default_factory=list)

    @property
    def is_count(self) -> bool:
        """Whether it could count rows or years."""
        is_plain = self.step == self.scale == 1 and not self.percent and not self.is_factor
        return is_plain and 1 <= self.value <= (100 if self.in_words else 12)

    @property
    def round_step(self) -> float:
        """The worth of the last digit that is not zero."""
        digits = f"{abs(self.value):.0f}"
        return 10.0 ** (len(digits) - len(digits.rstrip("0"))) if self.step == 1 and self.value else self.step

    def bounds(self) -> tuple[float, float]:
        """The sizes that a writer could state in these words."""
        size, step, round_step = abs(self.value), self.step, self.round_step
        if self.is_fraction or self.is_factor:
            leeway = size * (0.13 if self.hedge else 0.07 if self.in_words else 0.0)
            leeway = max(min(leeway, 6.0), step / 2 if not self.in_words or size > 2 else 0)
        elif self.in_words and self.is_count and not self.hedge:
            return size, size
        elif self.hedge:
            is_round = round_step > step or (size / step < 100 and round(size / step) % 5 == 0 and step == 1)
            leeway = max(min(round_step * 0.7, size * 0.1), step * 0.6, size * 0.03 * (is_round and size / round_step < 100))
        else:
            leeway = max(min(round_step / 2, size * 0.02) if size >= 1000 else 0, step / 2)
        if self.is_factor and size < 1 and self.hedge == "over":  # "more than halved"
            return 0, size
        if self.hedge in ("almost", "under"):
            return size - max(leeway, min(round_step, size * 0.2)), size + step * 0.05
        if self.hedge in ("just over", "over"):
            return size, size + max(leeway, min(round_step, size * 0.5), size * 0.25 * (self.is_factor or self.is_fraction))
        # People also cut digits off in place of rounding.
        cut = step * 0.999 if (size / step >= 10 and not self.in_words) or self.hedge else 0
        if self.is_factor and self.in_words and size > 1:
            cut = 0.4
        return size - leeway * 1.000001, size + max(leeway, cut) * 1.000001

    def fits(self, amount: float) -> bool:
        low, high = self.bounds()
        return low <= abs(amount) <= high


def find_quantities(tokens: list[str], taken: set[int], decimal_comma: bool = False) -> list[Quantity]:
    """The amounts among the tokens that are not `taken` as part of a date or a name."""
    words = [*map(str.lower, tokens), "", "", "", ""]
    quantities: list[Quantity] = []
    for at, word in enumerate(words[: len(tokens)]):
        if (word[0] not in _NUMBER_START and word not in _STARTERS) or at in taken:
            continue
        if quantities and at < quantities[-1].end:
            continue
        quantity = _in_digits(word, at, decimal_comma) if word[0] in _NUMBER_START else _in_words(words, at)
        if quantity:
            _add_units(quantity, tokens, words)
            _add_whole(quantity, words)
            quantity.hedge = _hedge(words, quantity)
            quantity.role = _role(words, quantity)
            if quantities:
                _join_range(quantities[-1], quantity, words)
            quantities.append(quantity)
    return quantities


def _in_digits(token: str, at: int, decimal_comma: bool) -> Quantity | None:
    digits = token.lstrip("-−–" + CURRENCY_SIGNS)
    if not digits[-1:].isdecimal() or len(digits) > 40 or any(mark in digits for mark in "-/:"):
        return None
    sign = -1 if any(minus in token for minus in "-−–") else 1
    value, step, *_ = read_digits(digits)
    quantity = Quantity(at, at + 1, sign * value, step)
    if digits[-4:-3] == "." and digits[0] not in "0.":
        quantity.other_value = sign * float("".join(filter(str.isdecimal, digits)))
    elif decimal_comma and digits[-4:-3] == ",":
        quantity.other_value = sign * read_digits(digits, decimal_comma=True).value
    return quantity


def _in_words(words: list[str], at: int) -> Quantity | None:
    word, end = words[at], at + 1
    if word in _FACTORS:
        is_idiom = words[end] in ("digit", "digits", "figures", "-", "room") or (word == "twice" and words[end] not in ("as", "the", "that", "its", "their", "what"))
        return None if is_idiom else Quantity(at, end, _FACTORS[word], 1, is_factor=True, in_words=True)
    if word == "half":
        if words[at - 1] in ("first", "second", "latter", "last", "-", "upper", "lower") or words[end] == "-":
            return None
        if words[end] == "a" and words[end + 1] in SCALES:
            return Quantity(at, end + 1, 0.5, 0.1, in_words=True)
        return Quantity(at, end, 50, 1, percent=True, in_words=True, is_fraction=True)
    value: float = NUMBER_WORDS.get(word, 1)
    after = end + (words[end] == "-")
    if (parts := _FRACTIONS.get(words[after].removesuffix("s"))) and value < parts:
        if words[after + 1 : after + 3] == ["of", "a"] and words[after + 3] in SCALES:
            return Quantity(at, after + 3, value / parts, 0.01, in_words=True)
        is_share = word not in ("a", "an") or words[after + 1] in ("of", ",", ".", ")") or words[at - 1] in _HEDGE_ENDS
        if is_share or words[at - 1] == "by":
            return Quantity(at, after + 1, 100 * value / parts, 1, percent=True, in_words=True, is_fraction=True)
    if word in ("a", "an"):
        return Quantity(at, end, 1, 1, in_words=True) if words[end] in SCALES else None
    if value >= 20 and 0 < NUMBER_WORDS.get(words[after], 0) < 10:
        value, end = value + NUMBER_WORDS[words[after]], after + 1
    if words[end] == "hundred":
        value, end = value * 100, end + 1
        if rest := words[end + (words[end] == "and")] in NUMBER_WORDS and _in_words(words, end + (words[end] == "and")):
            value, end = value + rest.value, rest.end
    if words[end : end + 3] == ["and", "a", "half"]:
        return Quantity(at, end + 3, value + 0.5, 0.1, in_words=True)
    is_pronoun = value == 1 and words[end] not in SCALES and words[end] not in ("percent", "goal", "point") and words[at - 1] != "least"
    if is_pronoun and (words[at - 1] not in ("only", "just") or words[at - 2] == "the") and not _whole_after(words, end):
        return None
    return Quantity(at, end, value, 1, in_words=True)


def _add_units(quantity: Quantity, tokens: list[str], words: list[str]) -> None:
    is_money = any(sign in words[quantity.start] + words[quantity.start - 1] for sign in CURRENCY_SIGNS)
    while quantity.end < len(tokens) and (scale := scale_word(tokens[quantity.end], is_money)) != 1:
        quantity.scale *= scale
        quantity.end += 1
    word, next_word = words[quantity.end : quantity.end + 2]
    if word in ("%", "percent", "percentage", "pct") or (word, next_word) == ("per", "cent"):
        quantity.percent = True
        quantity.end += 1 + (word == "per")
    elif word in ("fold", "×") or (word, next_word) == ("-", "fold"):
        quantity.is_factor = True
    elif word in ("times", "x") and quantity.scale == 1 and (next_word in ("as", "the", "that", "more", "its", "their", "what") or next_word[-2:] == "er"):
        quantity.is_factor = next_word not in ("over", "per", "after")
    if words[quantity.start - 1] in ("minus", "negative") or words[quantity.start - 2 : quantity.start] in (["of", "-"], ["to", "-"], ["at", "-"]):
        quantity.value = -abs(quantity.value)


def _add_whole(quantity: Quantity, words: list[str]) -> None:
    """ "One in five" and "48 out of every 100" are percentages."""
    found = _whole_after(words, quantity.end) if quantity.step == 1 and not quantity.percent else None
    if found and 0 < quantity.value < found[1] and (found[1] <= 10 or found[1] in (20, 100)):
        quantity.end, quantity.value = found[0], 100 * quantity.value / found[1]
        quantity.percent = quantity.in_words = quantity.is_fraction = True


def _whole_after(words: list[str], at: int) -> tuple[int, int] | None:
    for link in (["in", "every"], ["out", "of", "every"], ["of", "every"], ["in", "a"], ["in"]):
        if words[at : at + len(link)] == link:
            word = "".join(words[at + len(link) : at + len(link) + 1])
            whole = NUMBER_WORDS.get(word) or {"hundred": 100, "100": 100, "10": 10, "5": 5}.get(word)
            return (at + len(link) + 1, whole) if whole else None
    return None


def _role(words: list[str], quantity: Quantity) -> Role:
    lead_in = [word for word in words[max(quantity.start - 6, 0) : quantity.start] if word not in _FILLERS]
    lead_in = lead_in[:-2] if lead_in[-2:] == ["total", "of"] else lead_in
    if lead_in[-1:] == ["than"] or (quantity.hedge and lead_in[-1:] and lead_in[-1] in ("to", "least")):
        lead_in = lead_in[: -2 if lead_in[-2:-1] in (["more"], ["less"], ["close"], ["at"]) else None]
    *_, earlier, last = "", "", *lead_in
    after = [word for word in words[quantity.end : quantity.end + 4] if word != "-"]
    after = list(takewhile(lambda word: word.isalpha() and word not in FUNCTION_WORDS, after))
    is_up_or_down = last in ("up", "down") and not earlier.startswith(("made", "mak", "took", "tak", "add"))
    is_by = last == "by" and any(stem(word) in _BEFORE_BY or word in _AFTER_A_CHANGE for word in words[: quantity.start])
    if is_by or stem(last or "-") in _MOVING or is_up_or_down:
        return "change"
    if last in ("of", "was", "is") and stem(earlier or "-") in _MOVING | _GAPS:
        return "change"
    if last in ("to", "at", "from") or last.startswith("reach"):
        return "level"
    # In "three scored above 80", the comparison is of the next amount.
    is_hedge = after and after[-1] in _HEDGE_ENDS | {"more", "less", "fewer"} and any(map(_is_amount, words[quantity.end + len(after) :][:3]))
    return "change" if any(word in _AFTER_A_CHANGE for word in after) and not is_hedge else ""


def _is_amount(word: str) -> bool:
    return word in NUMBER_WORDS or (word[-1:].isdigit() and not (len(word) == 4 and word[:2] in ("19", "20")))


def _hedge(words: list[str], quantity: Quantity) -> Hedge:
    if words[quantity.end] == "+" or words[quantity.end : quantity.end + 2] in (["or", "more"], ["or", "above"]):
        return "over"
    end = quantity.start
    while end and words[end - 1] in _BEFORE_AMOUNT:
        end -= 1
    if words[end - 2 : end] in (["value", "of"], ["mark", "of"], ["threshold", "of"], ["level", "of"]):
        end -= 2 + (words[end - 3] in ("the", "a"))
    if words[end - 1].startswith("reach") and {"not", "never", "n't", "none"}.intersection(words[max(end - 5, 0) : end]):
        return "under"
    if not end or words[end - 1] not in _HEDGE_ENDS:
        return ""
    for length in (3, 2, 1):
        if length <= end and (hedge := _HEDGES.get(" ".join(words[end - length : end]))):
            # "over the five years" and "went up to 9" bound nothing.
            if length == 1 and "the" in words[max(end - 2, 0) : end + 1] and words[end - 1] in ("over", "past", "within", "under"):
                return ""
            if {"not", "never", "no", "n't", "none"}.intersection(words[max(end - length - 2, 0) : end - length]):
                return {"over": "under", "under": "over"}.get(hedge, hedge)  # type: ignore[return-value]
            return hedge
    return ""


def _join_range(first: Quantity, second: Quantity, words: list[str]) -> None:
    """Links `from 5 mm to 9 mm` and `between 5 and 9 million`; the second lends the first its scale."""
    between = [word for word in words[first.end : second.start] if word not in _HEDGE_ENDS or word == "to"]
    between = [word for word in between if word not in _BEFORE_AMOUNT and word not in ("just", "slightly")]
    if not between or len(between) > 5 or between[-1] not in _RANGE_WORDS or any(map(str.isdigit, between)):
        return
    # Only a unit may stand between the two.
    is_unit = all(word not in _NOT_A_UNIT and not word.endswith(("ing", "ed")) for word in between[:-1])
    if first.is_factor or second.is_factor or not is_unit or first.in_words != second.in_words or first.percent > second.percent:
        return
    if len(between) == 1:
        if first.scale == 1 and second.value and math.log10(abs(first.value / second.value) or 1) < 2:
            first.scale = second.scale
        first.percent = first.percent or second.percent
    if between[-1] != "and" or "between" in words[max(first.start - 4, 0) : first.start]:
        first.range_end = second
