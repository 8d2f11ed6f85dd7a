"""Runs an experiment's grid: trains or prompts, generates and scores, and skips what is done."""

import json
from pathlib import Path
from typing import Any

from tabletruth.builders.output.build import Build
from tabletruth.builders.output.record_files import write_records
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.errors import OutputError, SettingsError
from tabletruth.core.files import PathLike, locked, read_marked, write_json
from tabletruth.core.hashing import digest
from tabletruth.core.progress import log
from tabletruth.core.record import TEST, Record
from tabletruth.core.settings import read_toml, shipped_files
from tabletruth.experiments.examples import Examples
from tabletruth.experiments.generation import BeamSearch, GenerateSettings
from tabletruth.experiments.grid import Grid, Run
from tabletruth.experiments.metrics.choice import metric
from tabletruth.experiments.model_folder import fold_folder
from tabletruth.experiments.prompting import prompted
from tabletruth.experiments.systems import PREDICTION
from tabletruth.experiments.training import train_model
from tabletruth.modelling import outside, searched, with_predictions
from tabletruth.scoring import score

_STATE = "experiment.json"
_FORMAT = "tabletruth-experiment"
_WHERE_IT_RUNS = {"device", "dtype", "batch_tokens", "concurrency", "timeout"}


def experiment(file: PathLike, output: PathLike | None = None, *, build: PathLike | None = None) -> dict[str, Any]:
    """Runs a TOML file, or a shipped grid by its name, and returns the scores."""
    path = _grid_file(str(file))
    grid = Grid.parse(read_toml(path), str(path))
    if not (build := build or (grid.build and path.parent / Path(grid.build).expanduser())):
        raise SettingsError(f"{file}: does not say which build it is for; give that with --build DIR")
    opened = Build(build)
    runs = grid.all_runs(opened.variant_names, path)
    examples = Examples(opened, shared_with=[run.variant for run in runs])
    for name in grid.score.metrics:
        metric(name, grid.score)
    folder = outside(opened, output or Path("runs", path.stem))
    with locked(folder, "experiment"):
        running = _Experiment(grid, runs, examples, folder)
        files = {run.name: running.predictions(run) for run in runs}
        result = score(files, **grid.score.model_dump(exclude_unset=True))
        write_json(result, folder / "scores.json")
    return result


class _Experiment:
    def __init__(self, grid: Grid, runs: list[Run], examples: Examples, folder: Path) -> None:
        self._grid, self._examples, self._folder = grid, examples, folder
        chosen = ["all"] if grid.folds == "all" else dict.fromkeys(grid.folds) or [None]
        self._folds = [fold for each in chosen for fold in examples.folds(each)]
        self._tests = {
            fold: [record for record in examples.of(examples.fullest, fold) if record.split == TEST]
            for fold in self._folds
        }
        if not all(self._tests.values()):
            raise SettingsError("the variants share no record of the test split")
        self._stamps = {run.name: self._stamp(run) for run in runs}
        earlier = read_marked(folder / _STATE, _FORMAT)
        if not earlier and folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise OutputError(f"{folder}: holds files and is not an experiment; use a new or empty folder")
        self._state: dict[str, Any] = earlier or {"format": _FORMAT, "format_version": 1, "done": {}}
        write_json(self._state, folder / _STATE)

    def predictions(self, run: Run) -> Path:
        """All folds go into one file, since each record is tested in one fold."""
        file = self._folder / "predictions" / f"{run.name}.jsonl"
        if self._state["done"].get(run.name) == self._stamps[run.name] and file.is_file():
            log.info(f"{run.name} is done.")
            return file
        records = [record for fold in self._folds for record in self._predicted(run, fold)]
        write_records(records, file, columns=[PREDICTION])
        self._state["done"][run.name] = self._stamps[run.name]
        write_json(self._state, self._folder / _STATE)
        return file

    def _predicted(self, run: Run, fold: int | None) -> list[Record]:
        log.info(f"Running {run.name}{'' if fold is None else f', fold {fold}'}.")
        records, test = self._examples.of(run.variant, fold), self._tests[fold]
        if isinstance(run.settings, DescribeSettings):
            return with_predictions(test, prompted(test, records, run.settings))
        model = fold_folder(self._folder / "models" / run.name, fold)
        train_model(records, run.settings, model, variant=run.variant, fold=fold)
        running = {"device": run.settings.device} | self._grid.generate
        return searched(BeamSearch(GenerateSettings.parse(running | {"model": str(model)})), test)

    def _stamp(self, run: Run) -> str:
        """Of all that a run's predictions depend on."""
        generating = {key: value for key, value in self._grid.generate.items() if key not in _WHERE_IT_RUNS}
        settings = json.dumps([run.settings.model_dump(exclude=_WHERE_IT_RUNS), generating], sort_keys=True)
        ids = [[record.id for record in self._examples.of(run.variant, fold)] for fold in self._folds]
        contents = map(self._examples.content_hash, (run.variant, self._examples.fullest))
        return digest(settings, self._folds, ids, *contents)[:16]


def _grid_file(name: str) -> Path:
    if name.lower().endswith(".toml"):
        return Path(name).expanduser()
    if name not in (shipped := shipped_files("grids")):
        raise SettingsError(f"{name}: should be a .toml file, or one of {', '.join(shipped)}")
    return shipped[name]
