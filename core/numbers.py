"""The value of a number as people write it, in a cell or in a sentence."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tabletruth.core.characters import usual_characters

SCALES = {
    "hundred": 1e2,
    **dict.fromkeys(["thousand", "thousands", "k"], 1e3),
    **dict.fromkeys(["lakh", "lakhs", "lac", "lacs"], 1e5),
    **dict.fromkeys(["million", "millions", "mn", "mln", "mio"], 1e6),
    **dict.fromkeys(["crore", "crores", "cr"], 1e7),
    **dict.fromkeys(["billion", "billions", "bn", "bln"], 1e9),
    **dict.fromkeys(["trillion", "trillions", "tn", "trn"], 1e12),
}
# Scales only as capitals or beside a currency: otherwise metres, bytes or tons.
LETTER_SCALES = {"m": 1e6, "b": 1e9, "t": 1e12}
CURRENCY_SIGNS = "$€£₹¥₩₽₺₪₫₴₦₱฿₸"
CURRENCY_CODES = "USD EUR GBP INR CAD AUD NZD CHF CNY JPY BRL SEK NOK DKK PLN CZK KRW MXN ZAR TWD HKD SGD".split()
CURRENCY = re.compile(rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|Rs\.?|Rp|kr\.?|zł|Kč|[円元원]|{'|'.join(CURRENCY_CODES)}")

_MINUS = "-−–"
_CELL = re.compile(
    r"""(?P<open>\()?[<>~≈≤≥]?\s?(?P<sign>[-+−–])?\s?(?P<currency>CURRENCY)?\s?
    (?P<late_sign>[-−])?(?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)
    (?:[eE](?P<exponent>[-+]?\d\d?))?\s?(?P<unit>[^\d()\[\]*†±]{0,16}?)\.?(?P<close>\))?
    \s?(?:[*†]+|\[\w+\]|±\s?[\d.,]+%?|\([^()]*\))?""".replace("CURRENCY", CURRENCY.pattern),
    re.VERBOSE,
)
# Accounts set the unit outside the brackets, as in $(1,200) and (4.5)%, or the minus last. "2019-" is no amount.
_BRACKETS_INSIDE = re.compile(rf"({CURRENCY.pattern})?\s*\(\s?([\d.,\s'’]+)\)\s?(%|{CURRENCY.pattern})?")
_MINUS_LAST = re.compile(r"(?!(?:19|20)\d\d-)(\D{0,4}\d[\d.,\s'’]*)[-−](\s?[^\w\s])?")
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d){1,2}|\d{4}\.\d\d?\.\d\d?|(?:0[1-9]|1[0-2])\.(?:19|20)\d\d")
_PLAIN = r"-?\d{1,15}(?:\.\d{1,9})?"
_PLAIN_COLUMNS = {unit: re.compile(f"{_PLAIN}{unit}(?:\n{_PLAIN}{unit})*") for unit in ("", "%")}
_STEPS = [10.0**-decimals for decimals in range(10)]
_DIGIT = re.compile(r"\d")
_DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?![\d,.])|\d\.\d{3}[.,]\d|\b0,\d")
_DECIMAL_POINT = re.compile(r"\d\.(?:\d\d?|\d{4,})(?![\d,.])|\d,\d{3}[.,]\d|\b0\.\d")
_TWO_POINTS = re.compile(r"\.\d{3}\.")
_ROUND_THOUSANDS = re.compile(r"\.\d\d0\b")
_POINT_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})*|0")
_GROUPING_SPACE = re.compile(r"[\s'’]")
_MAY_SCALE = re.compile(r"llion|thousand|lakh|cr|ml?n|bn|000|[$€£₹]|usd|eur|gbp|inr")  # a quick first look
_LABEL_SCALE = re.compile(
    r"""(?<!per\s)(?<!every\s)(?<![\d,.]\s)\b(?P<word>thousand|lakh|million|crore|billion|trillion|mn|mln|bn|cr)s?\b
      | (?:\bin\s|\(|\bx\s?)(?:1[,\s]?000|['’]?000)(?![\d,])
      | [$€£₹]\s?(?:['’]?000|(?P<letter>[kmb]))\b
      | \((?:usd|eur|gbp|inr)\s(?P<coded>[kmb])\)""",
    re.VERBOSE | re.IGNORECASE,
)


class Number(NamedTuple):
    value: float
    step: float  # the worth of its last digit
    scale: float = 1.0
    unit: str = ""


def read_digits(digits: str, decimal_comma: bool = False) -> Number:
    """Digits with any grouping. `decimal_comma` settles only what could be read both ways, as `1.234` can."""
    whole, point, fraction = digits.partition(".")
    if whole.isdecimal() and (fraction.isdecimal() or not point) and not decimal_comma and len(digits) < 20:
        return Number(float(digits), 10.0 ** -len(fraction))
    digits = _GROUPING_SPACE.sub("", digits)
    cut = max(digits.rfind("."), digits.rfind(","))
    whole, mark, fraction = (digits[:cut], digits[cut], digits[cut + 1 :]) if cut >= 0 else (digits, "", "")
    could_group = len(fraction) == 3 and whole.isdigit() and len(whole) <= 3 and whole[0] != "0"
    if mark and (mark in whole or (could_group and mark == ("." if decimal_comma else ","))):
        whole, fraction = whole + fraction, ""
    whole = whole.replace(",", "").replace(".", "")
    return Number(float(f"{whole or 0}.{fraction or 0}"), 10.0 ** -min(len(fraction), 300))


def column_numbers(cells: Sequence[str], decimal_comma: bool) -> Sequence[tuple[float, float, float, str] | None]:
    """What `cell_number` gives for each cell, much sooner for a column of plain numbers or of words."""
    text = "\n".join(cells)
    if not _DIGIT.search(text):
        return [None] * len(cells)
    unit = "%" if text.endswith("%") else ""
    plain = text.replace("%", "").split("\n")
    if decimal_comma or len(plain) != len(cells) or not _PLAIN_COLUMNS[unit].fullmatch(text):
        return [cell_number(cell, decimal_comma) for cell in cells]
    return [(float(cell), _STEPS[len(cell.partition(".")[2])], 1.0, unit) for cell in plain]


@lru_cache(maxsize=1 << 14)
def cell_number(cell: str, decimal_comma: bool = False) -> Number | None:
    """The number of `1,203`, `(1,200)`, `−4.5%`, `$3.1bn` or `12 mm`; None for a cell that says more than a number."""
    if (
        len(cell) > 60
        or cell[:4].isalpha()
        or not (found := _CELL.fullmatch(_with_usual_sign(usual_characters(cell).strip())))
        or bool(found["open"]) != bool(found["close"])
    ):
        return None
    unit = found["unit"].split()
    if len(unit) > 2:
        return None
    value, step, *_ = read_digits(found["digits"], decimal_comma)
    power = 10.0 ** int(found["exponent"] or 0)
    if found["open"] or (found["sign"] or found["late_sign"] or "+") in _MINUS:
        value = -value
    scale = scale_word(unit[0], is_money=bool(found["currency"])) if unit else 1.0
    return Number(value * power, step * power, scale, " ".join(unit[scale != 1 :]) or found["currency"] or "")


def _with_usual_sign(cell: str) -> str:
    if found := _BRACKETS_INSIDE.fullmatch(cell) or _MINUS_LAST.fullmatch(cell):
        return "-" + "".join(found.groups("")).strip()
    return " ".join(cell.split())  # an accounting format pads between the currency and the digits


def scale_word(word: str, is_money: bool) -> float:
    lowered = word.lower()
    return SCALES.get(lowered) or (LETTER_SCALES.get(lowered, 1.0) if is_money or word in ("M", "B") else 1.0)


def uses_decimal_comma(cells: Iterable[str]) -> bool:
    """Whether some cell can only be read with a decimal comma, and none only with a point."""
    cells = list(cells)
    text = usual_characters("\n".join(cells))
    # Three decimals that keep their zeros would not stand beside whole numbers: 12.500 and 980.
    is_grouped = _ROUND_THOUSANDS.search(text) and any(map(_groups_by_points, cells))
    if not is_grouped and not (("," in text or _TWO_POINTS.search(text)) and _in_a_number(_DECIMAL_COMMA, text)):
        return False
    return not _in_a_number(_DECIMAL_POINT, text)


def _in_a_number(pattern: re.Pattern[str], lines: str) -> bool:
    """The points in a date or in "Version 2.1" say nothing of how numbers are written."""
    cells = filter(pattern.search, lines.split("\n")) if pattern.search(lines) else ()
    return any(cell_number(cell) and not _DOTTED_DATE.fullmatch(cell) for cell in cells)


def _groups_by_points(column: str) -> bool:
    cells = column.split()
    has_both = any(len(cell) == 3 and "." not in cell for cell in cells) and _ROUND_THOUSANDS.search(column)
    return bool(has_both) and all(map(_POINT_GROUPED.fullmatch, cells))


def label_scale(label: str) -> float:
    """The scale that a header or title gives its numbers: `in millions` does, `per 1,000 people` does not."""
    if not _MAY_SCALE.search(label.lower()) or not (found := _LABEL_SCALE.search(label)):
        return 1.0
    return scale_word(found["word"] or found["letter"] or found["coded"] or "thousand", is_money=True)


def shown(value: float) -> str:
    """A computed value for a message."""
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.3g}"
