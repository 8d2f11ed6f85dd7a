"""Characters that look alike, or show nothing, in the one form that the parsers read."""

import re
import unicodedata

from tabletruth.core.memory import remembered

_INVISIBLE = "\xad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_USUAL = {**dict.fromkeys(_INVISIBLE, ""), **dict.fromkeys("‐‑‒", "-"), "٫": ".", "٬": ",", "٪": "%"}
_UNUSUAL = re.compile(rf"[{''.join(_USUAL)}\uff01-\uff5e\uffe0-\uffe6]|(?![0-9])\d")
# Unicode does not part these into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)


def usual_characters(text: str) -> str:
    """With composed accents, ASCII for full-width forms and for any script's digits, and no invisible marks."""
    if text.isascii():
        return text
    return _UNUSUAL.sub(lambda found: _usual(found[0]), unicodedata.normalize("NFC", text))


def unaccented(word: str) -> str:
    """A lower-case word as an English text may spell it."""
    parted = unicodedata.normalize("NFKD", word).translate(_PLAIN_LETTERS)
    return "".join(character for character in parted if not unicodedata.combining(character))


@remembered
def _usual(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    return _USUAL.get(character, unicodedata.normalize("NFKC", character))
