"""Runs an experiment's grid: trains or prompts, generates and scores, and skips what is done."""

import json
from pathlib import Path
from typing import Any

from tabletruth.builders.output.build import Build
from tabletruth.builders.output.record_files import write_records
from tabletruth.builders.readers import read
from tabletruth.builders.readers.reading import Reading, ReadSettings
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.errors import InputError, OutputError, SettingsError
from tabletruth.core.files import PathLike, locked, read_marked, write_json
from tabletruth.core.hashing import digest
from tabletruth.core.models import Checkpoint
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
from tabletruth.experiments.training import base_model, local_identity, train_model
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
    folder = outside(opened, output or Path("runs", path.stem))
    for name in grid.score.metrics:  # a wrong model name shows now, and not after the training
        metric(name, grid.score)
    with locked(folder, "experiment"):
        running = _Experiment(grid, runs, examples, folder)
        files = {run.name: running.predictions(run) for run in runs}
        result = score(files, **grid.score.model_dump(exclude_unset=True))
        write_json(result, folder / "scores.json")
    return result


class _Experiment:
    def __init__(self, grid: Grid, runs: list[Run], examples: Examples, folder: Path) -> None:
        self._grid, self._examples, self._folder = grid, examples, folder
        self._folds = list(dict.fromkeys(fold for each in grid.folds or [None] for fold in examples.folds(each)))
        self._tests = {
            fold: [record for record in examples.of(examples.fullest, fold) if record.split == TEST]
            for fold in self._folds
        }
        if not all(self._tests.values()):
            raise InputError("the variants share no record of the test split; build with a larger one")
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
        self._mark(run, None)
        records = [record for fold in self._folds for record in self._predicted(run, fold)]
        write_records(records, file, columns=[PREDICTION])
        # A request that failed is made again next time; the other replies are in the cache.
        if not isinstance(run.settings, DescribeSettings) or all(record.extra[PREDICTION] for record in records):
            self._mark(run, self._stamps[run.name])
        return file

    def _mark(self, run: Run, stamp: str | None) -> None:
        self._state["done"][run.name] = stamp
        write_json(self._state, self._folder / _STATE)

    def _predicted(self, run: Run, fold: int | None) -> list[Record]:
        log.info(f"Running {run.name}{'' if fold is None else f', fold {fold}'}.")
        records, test = self._examples.of(run.variant, fold), self._tests[fold]
        if isinstance(run.settings, DescribeSettings):
            return with_predictions(test, prompted(test, records, run.settings))
        models = self._folder / "models"
        model = models / run.name if fold is None else fold_folder(models / f"{run.name}-folds", fold)
        train_model(records, run.settings, model, self._folder / "replaced", variant=run.variant, fold=fold)
        running = {"device": run.settings.device} | self._grid.generate
        return searched(BeamSearch(GenerateSettings.parse(running | {"model": str(model)})), test)

    def _stamp(self, run: Run) -> str:
        """Of all that a run's predictions depend on. Taking it also shows that the run's model exists."""
        own = run.settings.model_dump(exclude=_WHERE_IT_RUNS)
        if isinstance(run.settings, DescribeSettings):
            own |= {} if run.settings.endpoint else local_identity(Checkpoint(run.settings))
            rest = {"endpoint": run.settings.endpoint, "examples": _examples_hash(run.settings)}
        else:
            own |= local_identity(base_model(run.settings))
            rest = {key: value for key, value in self._grid.generate.items() if key not in _WHERE_IT_RUNS}
        settings = json.dumps([own, rest], sort_keys=True)
        ids = [[record.id for record in self._examples.of(run.variant, fold)] for fold in self._folds]
        contents = map(self._examples.content_hash, (run.variant, self._examples.fullest))
        return digest(settings, self._folds, ids, *contents)[:16]


def _examples_hash(settings: DescribeSettings) -> str | None:
    if not settings.examples:
        return None
    list(read(reading := Reading(ReadSettings.parse({"path": settings.examples}))))
    return reading.sha256


def _grid_file(name: str) -> Path:
    if name.lower().endswith(".toml"):
        return Path(name).expanduser()
    if name not in (shipped := shipped_files("grids")):
        raise SettingsError(f"{name}: should be a .toml file, or one of {', '.join(shipped)}")
    return shipped[name]
