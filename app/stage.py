"""The reading and writing around a step."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tabletruth.builders.ids import with_unique_ids
from tabletruth.builders.output.record_files import check_writable, rejects_beside, write_records, write_rejects
from tabletruth.builders.readers.reading import Item, Reading, ReadSettings
from tabletruth.containers import held_like, is_path, items_in, settled
from tabletruth.core.errors import InputError, OutputError
from tabletruth.core.files import PathLike
from tabletruth.core.progress import log
from tabletruth.core.record import Record, Reject
from tabletruth.core.spool import Spool
from tabletruth.core.text import counted
from tabletruth.notes import reasons_note


class Stage:
    """Checks the output's path before any work is done."""

    def __init__(
        self,
        data: Any,
        output: PathLike | None,
        reader_options: dict[str, Any],
        skip_bad: bool,
        needs_table: bool = True,
        rejects: PathLike | list[Reject] | None = None,
    ) -> None:
        self._data = settled(data)
        path = os.fspath(data) if is_path(data) else ""
        self._reading = Reading(ReadSettings.parse({**reader_options, "path": path}), needs_table)
        self._skip_bad = skip_bad
        self._unreadable: Sequence[Reject] = []
        self._output = Path(output).expanduser() if output else None
        self._rejects_list = rejects if isinstance(rejects, list) else None
        self._rejects_file = self._output and rejects_beside(self._output)
        if rejects and not isinstance(rejects, list):
            self._rejects_file = Path(rejects).expanduser()
            if self._rejects_file.suffix.lower() != ".jsonl":
                raise OutputError(f"{rejects}: rejects are written as JSON Lines; end the name in .jsonl")
        taken = [self._reading.path.resolve()] if path else []
        for file in (self._output, self._rejects_file):
            if file is not None:
                if file.resolve() in taken:
                    raise OutputError(f"{file}: would overwrite the input or the other output; choose another name")
                # There it could replace one of the input's files, and the next run would read it as one.
                if path and self._reading.path.resolve() in file.resolve().parents:
                    raise OutputError(f"{file}: is inside the input folder; write it somewhere else")
                taken.append(file.resolve())
                check_writable(file)

    def read(self, needs_text: bool = False) -> Sequence[Record]:
        records, self._unreadable = with_unique_ids(items_in(self._data, self._reading))
        if self._unreadable and not self._skip_bad:
            first, others = self._unreadable[0], len(self._unreadable) - 1
            raise InputError(
                f"{first.place}: {first.message} "
                f"({f'and {others:,} more; ' if others else ''}--skip-bad sets such records aside)"
            )
        if needs_text and records and not any(record.has_text or record.verdicts for record in records):
            log.warning("No record has a summary; name the column that holds the text with --summary-column.")
        return records

    def finish(
        self, items: Iterable[Item], collect: bool = True, keep_empty_rejects: bool = False, columns: Sequence[str] = ()
    ) -> Any:
        """Without `collect` the records only pass through to the output, and nothing is returned."""
        kept: list[Record] = []
        count = 0

        def records() -> Iterator[Record]:
            nonlocal count
            rejects = Spool(self._unreadable)
            for item in items:
                if isinstance(item, Reject):
                    rejects.append(item)
                    continue
                count += 1
                if collect:
                    kept.append(item)
                yield item
            self._set_aside(rejects, keep_empty_rejects)

        if self._output:
            write_records(records(), self._output, columns)
            log.info(f"Wrote {counted(count, 'record')} to {self._output}.")
        else:
            deque(records(), maxlen=0)
        return held_like(self._data, kept, columns) if collect else None

    def _set_aside(self, rejects: Sequence[Reject], keep_empty_rejects: bool) -> None:
        if self._rejects_list is not None:
            self._rejects_list.extend(rejects)
        if self._rejects_file and (rejects or keep_empty_rejects):
            write_rejects(rejects, self._rejects_file)
        if rejects:
            where = f" in {self._rejects_file}" if self._rejects_file else ""
            log.warning(f"Set aside {counted(len(rejects), 'record')}{where}: {reasons_note(rejects)}.")


def step_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes out all options but the reader's, so that a misspelt one is reported against the step's."""
    return {key: options.pop(key) for key in list(options) if key not in ReadSettings.model_fields}
