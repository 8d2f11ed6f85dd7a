"""The public functions that have people write summaries, and measure their agreement."""

from pathlib import Path
from typing import Any

from tabletruth.builders.annotation.agreement import agreement, export_marks
from tabletruth.builders.annotation.task import TABLES, ExportSettings, Plan, Returned, export
from tabletruth.core.files import PathLike
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.similarity import BertScore, BertScoreSettings
from tabletruth.core.text import counted
from tabletruth.stage import Stage, step_options


def annotate_export(data: Any, folder: PathLike, *, skip_bad: bool = False, **options: Any) -> dict[str, list[str]]:
    """Writes a workbook for each of `annotators` into a new folder, and returns each one's ids."""
    settings = ExportSettings.parse(step_options(options))
    stage = Stage(data, None, options, skip_bad)
    records = stage.read()
    stage.finish([])
    plan = export(records, Path(folder).expanduser(), settings)
    log.info(
        f"Wrote {counted(len(plan.assigned), 'workbook')} to {folder}, sharing {counted(len(plan.overlap), 'table')}."
    )
    return plan.assigned


def annotate_import(
    folder: PathLike, output: PathLike | None = None, *, problems: list[str] | None = None
) -> list[Record]:
    """The exported records with the summaries that have come back. What is missing or too long goes to `problems`."""
    path = Path(folder).expanduser()
    returned = Returned(path)
    stage = Stage(path / TABLES, output, {}, skip_bad=False)
    found = list(returned.problems())
    for problem in found:
        log.warning(problem)
    if problems is not None:
        problems += found
    records: list[Record] = stage.finish(map(returned.described, stage.read()))
    return records


def annotate_marks(folder: PathLike) -> dict[str, int]:
    """Writes the workbooks in which annotators mark each other's texts, and returns how many each has."""
    path = Path(folder).expanduser()
    Plan.of(path)
    counts = export_marks(path, {record.id: record for record in Stage(path / TABLES, None, {}, False).read()})
    log.info(f"Wrote NAME.marks.xlsx for {counted(len(counts), 'annotator')} to {folder}.")
    return counts


def annotate_agreement(folder: PathLike, **options: Any) -> dict[str, Any]:
    """Ta2TS's agreement and BLEU-2 for each pair of annotators. The options are those of BERTScore's model."""
    path = Path(folder).expanduser()
    Plan.of(path)
    return agreement(path, BertScore(BertScoreSettings.parse(options)))
