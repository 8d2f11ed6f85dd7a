"""The stage functions. Each reads records, runs one step and returns them in the kind of container they came in."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tabletruth.builders.filter import Filter, FilterSettings
from tabletruth.builders.inputs import Linearize, LinearizeSettings
from tabletruth.builders.output.folder import REJECTS_SUFFIX
from tabletruth.builders.output.record_files import check_writable, write_records, write_rejects
from tabletruth.builders.readers import with_unique_ids
from tabletruth.builders.readers.reading import Item, Reading, ReadSettings
from tabletruth.builders.writers.describe import Describe
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.builders.writers.template.writer import AUTHOR, TemplateWriter
from tabletruth.cleaning.cleaner import Clean, CleanSettings
from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.cleaning.noise.step import AddNoise
from tabletruth.containers import held_like, is_path, items_in, settled
from tabletruth.core.errors import InputError, OutputError
from tabletruth.core.files import PathLike
from tabletruth.core.memory import rare_collections
from tabletruth.core.progress import log
from tabletruth.core.record import Record, Reject, parted
from tabletruth.core.text import counted
from tabletruth.funnel import changed_count, cleaning_figures, cleaning_note, noise_note, noise_shortfall


@rare_collections()
def convert(
    data: Any,
    output: PathLike | None = None,
    *,
    linearize: str | None = None,
    prefix: str | None = None,
    skip_bad: bool = False,
    **reader_options: Any,
) -> Any:
    """Reads anything into records, each with its linearized table as `input`."""
    step = Linearize(LinearizeSettings.parse({"style": linearize, "prefix": prefix}))
    stage = Stage(data, output, reader_options, skip_bad)
    return stage.finish(step(stage.read()))


@rare_collections()
def filter(
    data: Any,
    output: PathLike | None = None,
    *,
    rejects: PathLike | list[Reject] | None = None,
    **options: Any,
) -> Any:
    """Drops sparse and duplicate tables, to the file or list `rejects`, or else to a file beside `output`."""
    step = Filter(FilterSettings.parse(step_options(options)))
    stage = Stage(data, output, options, skip_bad=True, rejects=rejects)
    return stage.finish(step(stage.read()), keep_empty_rejects=True)


@rare_collections()
def clean(data: Any, output: PathLike | None = None, *, skip_bad: bool = False, **options: Any) -> Any:
    """Judges each sentence against its table, and keeps the grounded ones."""
    settings = CleanSettings.parse(step_options(options))
    stage = Stage(data, output, options, skip_bad)
    records = stage.read(needs_text=True)
    step = cleaner(settings)
    cleaned = list(step(records))
    step.overrides.warn_of_unused()
    log.info(f"{cleaning_note(cleaning_figures(cleaned))}.")
    return stage.finish(cleaned)


@rare_collections()
def noise(data: Any, output: PathLike | None = None, *, skip_bad: bool = False, **options: Any) -> Any:
    """Makes summaries false on purpose, and records the span of each change."""
    settings = NoiseSettings.parse(step_options(options))
    stage = Stage(data, output, options, skip_bad, needs_table=False)
    records = stage.read(needs_text=True)
    step = AddNoise(settings)
    noisy = list(step(records))
    figures = step.figures(records, noisy)
    if shortfall := noise_shortfall(figures, settings):
        log.warning(f"{shortfall.capitalize()}.")
    else:
        log.info(f"{noise_note(figures)}.")
    return stage.finish(noisy)


@rare_collections()
def describe(data: Any, output: PathLike | None = None, *, skip_bad: bool = False, **options: Any) -> Any:
    """Writes a summary for each table that has none."""
    own = {key: os.fspath(value) if is_path(value) else value for key, value in step_options(options).items()}
    settings = DescribeSettings.parse(own | {"writer": own.get("writer") or "template"})
    stage, step = Stage(data, output, options, skip_bad), Describe(settings)
    records = stage.read()
    written = list(step(records))
    wanted, count = sum(map(step.wants, records)), changed_count(records, written)
    log.info(f"Described {counted(count, 'table')}.")
    if wanted < len(records):
        log.warning(f"Left the text of {counted(len(records) - wanted, 'record')} as it was; --overwrite replaces it.")
    if count < wanted and settings.writer == "template":
        log.warning(f"Wrote no summary for {counted(wanted - count, 'record')} without rows.")
    return stage.finish(written)


def cleaner(settings: CleanSettings) -> Clean:
    return Clean(settings, TemplateWriter().sentences, AUTHOR)


class Stage:
    """The reading and writing around a step. It checks the output's path before any work is done."""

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
        self._unreadable: list[Reject] = []
        self._output = Path(output).expanduser() if output else None
        self._rejects_list = rejects if isinstance(rejects, list) else []
        self._rejects_file = self._output and self._output.with_name(self._output.stem + REJECTS_SUFFIX)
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

    def read(self, needs_text: bool = False) -> list[Record]:
        records, self._unreadable = parted(with_unique_ids(items_in(self._data, self._reading)))
        if self._unreadable and not self._skip_bad:
            first, others = self._unreadable[0], len(self._unreadable) - 1
            raise InputError(
                f"{first.place}: {first.message} "
                f"({f'and {others:,} more; ' if others else ''}--skip-bad sets such records aside)"
            )
        if needs_text and records and not any(record.has_text or record.verdicts for record in records):
            log.warning("No record has a summary; name the column that holds the text with --summary-column.")
        return records

    def finish(self, items: Iterable[Item], keep_empty_rejects: bool = False, columns: Sequence[str] = ()) -> Any:
        records, rejects = parted([*self._unreadable, *items])
        self._rejects_list.extend(rejects)
        if self._rejects_file and (rejects or keep_empty_rejects):
            write_rejects(rejects, self._rejects_file)
        if rejects:
            reasons = ", ".join(
                f"{count:,} {reason}" for reason, count in Counter(each.reason for each in rejects).items()
            )
            where = f" in {self._rejects_file}" if self._rejects_file else ""
            log.warning(f"Set aside {counted(len(rejects), 'record')}{where}: {reasons}.")
        if self._output:
            write_records(records, self._output, columns)
            log.info(f"Wrote {counted(len(records), 'record')} to {self._output}.")
        return held_like(self._data, records, columns)


def step_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes out all options but the reader's, so that a misspelt one is reported against the step's."""
    return {key: options.pop(key) for key in list(options) if key not in ReadSettings.model_fields}
