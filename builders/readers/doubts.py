"""Spellings that a table leaves open. The reader says once which way it takes them."""

import re
from collections.abc import Iterator

from tabletruth.core.numbers import cell_number, uses_decimal_comma
from tabletruth.core.timeline import find_timeline

_MAY_BE_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_SLASHES_OR_DASHES = re.compile(r"\d\d?[-/]\d\d?[-/]\d\d")


def doubts(header: list[str], rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    """The kind of each doubt, and its message."""
    columns = list(zip(*rows, strict=True))
    dotted = [cell for column in columns for cell in column if "." in cell and cell_number(cell)]
    if dotted and all(map(_MAY_BE_THOUSANDS.fullmatch, dotted)) and not uses_decimal_comma(map("\n".join, columns)):
        yield "point", f"the point in {dotted[0]} is read as a decimal point; if it groups thousands, take it out"
    for name, cells in zip(header, columns, strict=False):
        if _SLASHES_OR_DASHES.match(cells[0]) and ((timeline := find_timeline(cells, name)) and timeline.is_ambiguous):
            yield (
                "date",
                f"dates such as {cells[0]} are read with the month first; to be sure, write them as 2024-02-07",
            )
