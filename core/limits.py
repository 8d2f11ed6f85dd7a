"""How large an input may be. Each limit is far above real use, and keeps one bad record from taking down a run."""

from itertools import chain

from tabletruth.core.errors import RecordError
from tabletruth.core.record import Record

MAX_CELLS = 1_000_000
MAX_SHEET_CELLS = 10_000_000  # a sheet may hold a record in each row
MAX_COLUMN_SPAN = 1000  # the HTML standard's cap
MAX_NESTING = 100  # of lists and mappings, of XML elements, and of a page's tables

# In characters.
MAX_CELL = 100_000
MAX_TITLE = 10_000
MAX_SUMMARY = 100_000
MAX_LINE = 50_000_000
MAX_REFUSED_TEXT = 200_000

# In bytes, unpacked.
MAX_WHOLE_FILE = 1_000_000_000  # of a kind that is not read row by row
MAX_ARCHIVE, MAX_ARCHIVE_MEMBER = 8_000_000_000, 20_000_000  # of a scraped zip
_ALWAYS_UNPACKED, _MAX_EXPANSION = 2_000_000_000, 100

TOO_DEEP = f"is nested too deeply, in more than {MAX_NESTING} levels; flatten it"


class LimitError(RecordError):
    """A record, or the file that holds it, is over a limit."""


def check_size(size: int, limit: int, what: str, unit: str, cure: str) -> None:
    if size > limit:
        raise LimitError(f"{what} has more than {limit:,} {unit}; {cure}")


def check_cells(count: int) -> None:
    check_size(count, MAX_CELLS, "its table", "cells", "split it into several")


def check_line(line: str) -> None:
    check_size(len(line), MAX_LINE, "the line", "characters", "put each record on a line of its own")


def check_whole_file(size: int) -> None:
    check_size(size, MAX_WHOLE_FILE, "unpacked, it", "bytes", "split it, or save its records as JSON Lines")


def check_unpacking(unpacked: int, packed: int) -> None:
    """A corpus of any size passes, since text does not pack so tightly."""
    if unpacked > max(_ALWAYS_UNPACKED, _MAX_EXPANSION * packed):
        raise LimitError(f"unpacks to over {_MAX_EXPANSION} times its size; if that is right, unpack it first")


def check_record(record: Record) -> None:
    """Refuses a record that is over a limit, or whose table could not be written as UTF-8."""
    cells = "".join(chain(record.header, *record.rows))
    count = len(record.header) * len(record.rows)
    if not cells.isascii():
        cells.encode()
    longest = max(map(len, (record.summary, *record.references)))
    # One comparison spares nearly every record the rest.
    if count + len(cells) + len(record.title) + longest + len(record.input) <= MAX_TITLE:
        return
    check_cells(count)
    for what, length, limit in (
        ("a cell", max(map(len, chain(record.header, *record.rows)), default=0), MAX_CELL),
        ("its title", len(record.title), MAX_TITLE),
        ("its summary", longest, MAX_SUMMARY),
        ("its input", len(record.input), MAX_LINE),
    ):
        check_size(length, limit, what, "characters", "shorten it")


def bounded(text: str, limit: int = MAX_REFUSED_TEXT) -> str:
    """As much of a refused text as a reject keeps."""
    return text if len(text) <= limit else f"{text[:limit]} [cut here]"
