"""The unit that a label or a cell gives, and numbers as a writer would put them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tabletruth.builders.writers.template.names import tidy
from tabletruth.core.facts import Series, TableFacts
from tabletruth.core.numbers import CURRENCY_CODES, CURRENCY_SIGNS, SCALES, scale_word
from tabletruth.core.tokens import spaced

_SCALE = r"(?P<scale>['’]000|1,?000s?|(?:thousand|million|billion|trillion|lakh|crore)s?|(?<=[$€£₹])(?:[mk]|bn?))"
_KNOWN_UNITS = """dollars euros? pounds GBP USD EUR INR yen yuan rupees francs kron[aeo]r? pesos reals zloty won
    ro?ubles ringgit baht tons tonnes years days hours minutes seconds meters metres kilometers kilograms liters litres
    hectares miles yards feet units percent [a-z]*watts?(?:.hours)?""".split()
_UNIT = rf"(?:(?:U\.S\.|US|[A-Z][a-z]+|international|metric|square|cubic) )*(?:{'|'.join(_KNOWN_UNITS)})"
# After a scale, anything is a unit: "in million bushels".
_IN_UNIT = re.compile(
    rf"(?:\s*\(?\b[Ii]n |^(?=\w+ion ))(?=\w)(?:(?i:{_SCALE}) ?)?(?P<unit>{_UNIT}|(?(scale)[^()]{{0,40}}|(?!)))\)?$"
)
_BRACKETED = re.compile(
    rf"\s*\((?!s\))(?P<before>[{CURRENCY_SIGNS}]|[A-Z]{{3}}|Rs\.?)? ?{_SCALE}?"
    r"(?P<unit>(?:[%°a-zµ]|[A-Z]\w?/|[kMGT]?Wh?\b)[^()=\d,]{0,9})?\)$"
)
_EXCEPTION = re.compile(r"[,;] (?:except|unless) [^()]*")
_LOOSE_UNIT = re.compile(r"\(([$€£₹]) ?(000|M|K|B[Nn]?|m|k|bn)s?\)|\((?=(?:thousand|[mb]illion)s? \w)")
_SIGNS = {"USD": "$", "U.S. dollars": "$", "US dollars": "$", "EUR": "€", "euros": "€", "euro": "€", "GBP": "£"}
_SIGNS |= {"British pounds": "£", "INR": "₹", "Rs": "Rs ", "Rs.": "Rs ", **{each: each for each in CURRENCY_SIGNS}}
_SPELLED = {"deg C": "°C", "deg F": "°F", "deg": "degrees", "octa": "octas", "percent": "%", "inch": "inches"}
_LARGE = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"))


@dataclass(frozen=True, slots=True)
class Unit:
    scale: float = 1
    before: str = ""
    after: str = ""

    def written(self, value: float, is_indian: bool = False) -> str:
        """`is_indian`: the table groups its digits as in 1,20,450."""
        size, word = abs(value), ""
        if self.scale in (1e5, 1e7):
            word = " lakh" if self.scale == 1e5 else " crore"
        elif not is_indian or self.scale != 1:
            size *= self.scale
            worth, word = next((each for each in _LARGE if size >= each[0]), (1, ""))
            size /= worth
        after = (
            self.after.removesuffix("s") if size == 1 and not word and self.after in ("octas", "years") else self.after
        )
        gap = " " if after and after[0] not in "%°" else ""
        start = (
            f"{self.before}{'-' * (value < 0)}" if self.before.endswith(" ") else f"{'-' * (value < 0)}{self.before}"
        )
        return f"{start}{digits(size, is_indian)}{word}{gap}{after}"

    def difference(self, value: float) -> str:
        if self.after != "%":
            return self.written(abs(value))
        return f"{digits(abs(value))} percentage point{'' if digits(abs(value)) == '1' else 's'}"

    def span(self, first: str, last: str) -> str:
        """From one written amount to another, with the unit once."""
        if "illion" in last and "illion" not in first:  # "from 3 to 1.2 million" would start at three million
            return f"from as little as {first} to {last}"
        short = re.sub(rf" {re.escape(self.after)}?$", "", first) if self.after[1:] else first
        return f"from {short} to {last}"


def digits(size: float, is_indian: bool = False) -> str:
    text = f"{size:,.0f}" if size >= 10_000 else f"{size:,.2f}" if size >= 1 else f"{float(f'{size:.3g}'):.12f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    if is_indian and "." not in text:
        return re.sub(r"(?<=\d)(?=(?:\d\d)*\d{3}$)", ",", text.replace(",", ""))
    return text


def percent_change(before: float, after: float) -> str:
    """Empty where a percentage would mislead."""
    if before <= 0 or after <= 0 or not 0.001 <= (share := abs(after / before - 1)) < 9 or 0.999 < share < 1:
        return ""
    return f"{100 * share:.0f}%" if 0.1 <= share < 0.99 or share >= 1 else f"{100 * share:.1f}%".replace(".0%", "%")


@lru_cache(maxsize=1 << 14)
def name_and_unit(label: str) -> tuple[str, Unit | None]:
    """A label's name, and the unit at its end."""
    text = tidy(spaced(label) if " " not in label.partition("(")[0].strip() else label)
    text = _LOOSE_UNIT.sub(_usual_unit, _EXCEPTION.sub("", text)) if "(" in text else text
    found = _IN_UNIT.search(text) or _BRACKETED.search(text)
    before = (found and found.groupdict().get("before")) or ""
    if not found or (before and before not in _SIGNS and before not in CURRENCY_CODES):
        return text, None
    word, unit = (found["scale"] or "").lower().removesuffix("s"), (found["unit"] or "").strip().removeprefix("of ")
    scale = 1e3 if word.endswith("000") else SCALES.get(word) or scale_word(word, is_money=True)
    sign = _SIGNS.get(before or unit, "")
    return text[: found.start()], Unit(scale, sign, "" if sign else before or _SPELLED.get(unit, unit))


def _usual_unit(found: re.Match[str]) -> str:
    return f"({found[1]}{'k' if found[2] == '000' else found[2].lower()})" if found[1] else "(in "


def with_cells_unit(unit: Unit, series: Series, facts: TableFacts, is_unscaled: bool) -> Unit:
    """What the cells themselves say comes before what a label says. `is_unscaled`: the title's scale is not its."""
    numbers = [facts.number(point) for point in (series.points[0], series.points[-1])]
    is_scaled = any(each.scale != 1 for each in numbers)
    word = max(each.unit for each in numbers if each.scale != 1 or not is_scaled)
    is_money = unit.scale == 1 and word[-1:] in _SIGNS and not is_unscaled
    scale = series.scale if is_scaled or is_money else 1 if series.percent else unit.scale
    if word in _SIGNS or word[-1:] in _SIGNS:
        return Unit(scale, _SIGNS.get(word, word))
    return Unit(scale, after=_SPELLED.get(word, word)) if word else replace(unit, scale=scale)
