"""Fills in each record's `input`: its prefix and its linearized table."""

from collections.abc import Iterable, Iterator

from pydantic import NonNegativeInt

from tabletruth.core.linearize import Prefix, Style, linearize, prefix_text, unprefixed_input
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.settings import Settings
from tabletruth.core.text import counted


class LinearizeSettings(Settings):
    """Without a style or a prefix, a record that has an `input` keeps it."""

    style: Style | None = None
    prefix: Prefix | None = None
    max_tokens: NonNegativeInt = 1024
    tokenizer: str = "google-t5/t5-small"  # every size of T5 has this vocabulary


class Linearize:
    def __init__(self, settings: LinearizeSettings) -> None:
        self._style, self._prefix = settings.style, settings.prefix

    def __call__(self, records: Iterable[Record]) -> Iterator[Record]:
        without_table = 0
        for record in records:
            without_table += bool(record.input and not record.has_table)
            linearized = record.copy()
            linearized.input = self._input(record)
            yield linearized
        if self._style and without_table:
            log.warning(
                f"{counted(without_table, 'record')} kept the string they came with: they have no table to restyle."
            )

    def _input(self, record: Record) -> str:
        if record.input and not self._style:
            if not self._prefix:
                return record.input
            table = unprefixed_input(record)
        else:
            table = linearize(record, self._style or "pairs")
        return table and prefix_text(record, self._prefix or "none") + table
