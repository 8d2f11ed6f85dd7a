"""When two tables, or two examples, are the same."""

import unicodedata

from tabletruth.core.hashing import digest
from tabletruth.core.linearize import pairs_rows, unprefixed_input
from tabletruth.core.record import Record
from tabletruth.core.text import fold
from tabletruth.core.unlinearize import recover


def table_key(record: Record) -> str:
    """Equal for tables with equal rows, as cells or as a string. Sources republish rows under new titles and labels."""
    flat = pairs_rows(record.rows) if record.has_table else fold(recover(unprefixed_input(record)).flat_rows)
    return digest(_canonical(flat))


def example_key(record: Record, table: str) -> str:
    """Equal for equal pairs of a `table_key` and a text. Tables still without text differ by what they are about."""
    about = (
        record.summary if record.has_text else f"{record.title} {record.header} {record.context} {record.highlights}"
    )
    return digest(table, _canonical(fold(about)))


def _canonical(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
