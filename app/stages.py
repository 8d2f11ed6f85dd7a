"""The stage functions. Each reads records, runs one step and returns them in the kind of container they came in."""

from typing import Any

from tabletruth.builders.filter import Filter, FilterSettings
from tabletruth.builders.inputs import Linearize, LinearizeSettings
from tabletruth.builders.keys import Keys, decided
from tabletruth.builders.writers.describe import Describe
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.builders.writers.template.writer import AUTHOR, TemplateWriter
from tabletruth.cleaning.cleaner import Clean, CleanSettings
from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.cleaning.noise.step import AddNoise
from tabletruth.core.files import PathLike
from tabletruth.core.memory import rare_collections
from tabletruth.core.progress import log
from tabletruth.core.record import Reject
from tabletruth.core.text import counted
from tabletruth.core.workers import spread_over
from tabletruth.notes import cleaning_note, noise_note, noise_shortfall
from tabletruth.stage import Stage, step_options


@rare_collections()
def convert(
    data: Any,
    output: PathLike | None = None,
    *,
    linearize: str | None = None,
    prefix: str | None = None,
    skip_bad: bool = False,
    collect: bool = True,
    **reader_options: Any,
) -> Any:
    """Reads anything into records, each with its linearized table as `input`."""
    step = Linearize(LinearizeSettings.parse({"style": linearize, "prefix": prefix}))
    stage = Stage(data, output, reader_options, skip_bad)
    return stage.finish(step(stage.read()), collect)


@rare_collections()
def filter(
    data: Any,
    output: PathLike | None = None,
    *,
    rejects: PathLike | list[Reject] | None = None,
    collect: bool = True,
    **options: Any,
) -> Any:
    """Drops sparse and duplicate tables, to the file or list `rejects`, or else to a file beside `output`."""
    step = Filter(FilterSettings.parse(step_options(options)))
    stage = Stage(data, output, options, skip_bad=True, rejects=rejects)
    records, all_keys = stage.read(), []
    for record in records:
        all_keys.append(keys := Keys.of(record))
        keys.fault = step.fault(record)
    step(all_keys)
    return stage.finish(decided(records, all_keys), collect, keep_empty_rejects=True)


@rare_collections()
def clean(
    data: Any,
    output: PathLike | None = None,
    *,
    skip_bad: bool = False,
    collect: bool = True,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Any:
    """Judges each sentence against its table, and keeps the grounded ones."""
    settings = CleanSettings.parse(step_options(options))
    stage = Stage(data, output, options, skip_bad)
    with spread_over(workers, ray):
        records = stage.read(needs_text=True)
        step = cleaner(settings)
        cleaned = stage.finish(step(records), collect)
    step.overrides.warn_of_unused()
    log.info(f"{cleaning_note(step.figures)}.")
    return cleaned


@rare_collections()
def noise(
    data: Any,
    output: PathLike | None = None,
    *,
    skip_bad: bool = False,
    collect: bool = True,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Any:
    """Makes summaries false on purpose, and records the span of each change."""
    settings = NoiseSettings.parse(step_options(options))
    stage = Stage(data, output, options, skip_bad, needs_table=False)
    with spread_over(workers, ray):
        records = stage.read(needs_text=True)
        noisy, figures = AddNoise(settings)(records)
    if shortfall := noise_shortfall(figures, settings):
        log.warning(f"{shortfall.capitalize()}.")
    else:
        log.info(f"{noise_note(figures)}.")
    return stage.finish(noisy, collect)


@rare_collections()
def describe(
    data: Any,
    output: PathLike | None = None,
    *,
    skip_bad: bool = False,
    collect: bool = True,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Any:
    """Writes a summary for each table that has none."""
    own = step_options(options)
    settings = DescribeSettings.parse(own | {"writer": own.get("writer") or "template"})
    stage, step = Stage(data, output, options, skip_bad), Describe(settings)
    with spread_over(workers, ray):
        records = stage.read()
        written = stage.finish(step(records), collect)
    wanted, count = step.wanted, step.written
    log.info(f"Described {counted(count, 'table')}.")
    if wanted < len(records):
        log.warning(f"Left the text of {counted(len(records) - wanted, 'record')} as it was; --overwrite replaces it.")
    if count < wanted and settings.writer == "template":
        log.warning(f"Wrote no summary for {counted(wanted - count, 'record')} without rows.")
    return written


def cleaner(settings: CleanSettings) -> Clean:
    return Clean(settings, TemplateWriter().sentences, AUTHOR)
