"""An amount that a sentence states, and how far it may be from the truth."""

from dataclasses import dataclass, field
from typing import Literal

from tabletruth.core.facts import Point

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
    is_of_column: bool = False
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
        is_plain = self.step == self.scale == 1 and not (self.percent or self.is_factor or self.is_of_column)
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
        elif self.in_words and (self.is_count or self.is_of_column) and not self.hedge:
            return size, size
        elif self.hedge:
            is_round = round_step > step or (size / step < 100 and round(size / step) % 5 == 0 and step == 1)
            leeway = max(
                min(round_step * 0.7, size * 0.1), step * 0.6, size * 0.03 * (is_round and size / round_step < 100)
            )
        else:
            leeway = max(min(round_step / 2, size * 0.02) if size >= 1000 else 0, step / 2)
        if self.is_factor and size < 1 and self.hedge == "over":  # "more than halved"
            return 0, size
        if self.hedge in ("almost", "under"):
            return size - max(leeway, min(round_step, size * 0.2)), size + step * 0.05
        if self.hedge in ("just over", "over"):
            return size, size + max(
                leeway, min(round_step, size * 0.5), size * 0.25 * (self.is_factor or self.is_fraction)
            )
        # People also cut digits off in place of rounding.
        cut = step * 0.999 if (size / step >= 10 and not self.in_words) or self.hedge else 0
        if self.is_factor and self.in_words and size > 1:
            cut = 0.4
        return size - leeway * 1.000001, size + max(leeway, cut) * 1.000001

    def fits(self, amount: float) -> bool:
        low, high = self.bounds()
        return low <= abs(amount) <= high
