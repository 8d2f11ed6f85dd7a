"""Keeps a spreadsheet from running our text as a formula, in a way that can be undone."""

import re

# Text that already starts with apostrophes gets one more, so that taking one off always restores it.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
