"""The public functions that score predictions, by metrics or by people's ratings."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tabletruth.containers import is_dataset_dict, is_path, settled
from tabletruth.core.errors import InputError
from tabletruth.core.files import PathLike
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.text import counted
from tabletruth.experiments.metrics.choice import ScoreSettings
from tabletruth.experiments.ratings.sheets import RateSettings, export_sheets, returned_ratings
from tabletruth.experiments.ratings.statistics import summary
from tabletruth.experiments.scoring import scored
from tabletruth.experiments.systems import Systems, lined_up, with_plain_reference
from tabletruth.stage import Stage, step_options


def score(
    predictions: Any, *, prediction_column: str | None = None, skip_bad: bool = False, **options: Any
) -> dict[str, Any]:
    """Scores one system's predictions, a list of files, or a dict of systems by name. The first is the baseline."""
    settings = ScoreSettings.parse(step_options(options))
    return scored(_systems(predictions, prediction_column, skip_bad, options), settings)


def annotate_rate(
    predictions: Any,
    folder: PathLike,
    *,
    prediction_column: str | None = None,
    skip_bad: bool = False,
    **options: Any,
) -> dict[str, int]:
    """Writes a blind rating sheet for each of `annotators` into a new folder, and returns how many texts each has."""
    settings = RateSettings.parse(step_options(options))
    systems = _systems(predictions, prediction_column, skip_bad, options)
    counts = export_sheets(systems, Path(folder).expanduser(), settings)
    log.info(
        f"Wrote {counted(len(counts), 'workbook')} of up to {counted(max(counts.values()), 'text')} to {folder}. "
        "Send only those: its other file names the systems."
    )
    return counts


def annotate_ratings(folder: PathLike) -> dict[str, Any]:
    """Summarises the rating sheets that have come back."""
    result = summary(returned_ratings(Path(folder).expanduser()))
    for name, count in result["missing"].items():
        log.warning(f"{name} has left {counted(count, 'answer')} open.")
    return result


def _systems(predictions: Any, column: str | None, skip_bad: bool, reader_options: dict[str, Any]) -> Systems:
    named = _named(predictions)
    return lined_up({name: _read(data, skip_bad, reader_options) for name, data in named.items()}, column)


def _read(data: Any, skip_bad: bool, reader_options: dict[str, Any]) -> Sequence[Record]:
    stage = Stage(data, None, reader_options, skip_bad, needs_table=False)
    records = stage.read()
    # A sheet without a column `summary` looks like one table.
    is_one_table = all(record.header and not record.extra and not record.input for record in records)
    if is_one_table and is_path(data) and not reader_options.get("format"):
        return _read(data, skip_bad, reader_options | {"format": "records"})
    stage.finish([])
    return records if reader_options.get("summary_column") else list(map(with_plain_reference, records))


def _named(predictions: Any) -> Mapping[str, Any]:
    if isinstance(predictions, Mapping) and predictions and not is_dataset_dict(predictions):
        return {str(name): data for name, data in predictions.items()}
    given = [predictions] if is_path(predictions) else settled(predictions)
    if not isinstance(given, list) or not given or not all(map(is_path, given)):
        return {"system": given}
    # Each goes by the shortest kind of name that tells them all apart.
    for naming in (lambda path: Path(path).stem, lambda path: Path(path).parent.name, os.fspath):
        if len(named := {naming(path): path for path in given}) == len(given) and all(named):
            return named
    raise InputError("the same predictions are given twice")
