"""Words of a text, and how alike two texts are."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_FUNCTION_WORDS = frozenset(
    """a an and are as at be by for from had has have in is it its of on or per s that the this to was were
    with""".split()
)


def fold(text: str) -> str:
    """The text with each run of white space as one space."""
    # A space is the only white space that is printable, and most text is folded already.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())


def detokenised(text: str) -> str:
    text = re.sub(r"`` ?| ?''", '"', text)
    return re.sub(r"(?<=[(\[$]) | (?=[.,;:!?%)\]](?:\s|$)|n't\b|'(?:s|re|ve|ll|d|m)\b)", "", text)


def words(text: str) -> list[str]:
    """Lower-case words and numbers, the numbers without grouping commas."""
    return [word.replace(",", "") for word in _WORD.findall(text.casefold())]


def content_words(text: str) -> set[str]:
    return set(words(text)) - _FUNCTION_WORDS


def copied_share(new: list[str], old: list[str]) -> float:
    """The share of `new` that stands in `old` in the same order."""
    blocks = SequenceMatcher(None, new, old, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / len(new) if new else 1.0


@lru_cache(maxsize=4096)
def column_key(name: object) -> str:
    """`Chart Type` and `chartType` name the column `chart_type`."""
    return re.sub(r"[\s_-]", "", str(name)).casefold()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table for a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
