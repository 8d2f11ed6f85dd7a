"""The public functions that train a model on a build, and generate with it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabletruth.builders.output.build import Build
from tabletruth.builders.output.folder import is_build
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.containers import is_path
from tabletruth.core.errors import InputError, OutputError, SettingsError
from tabletruth.core.files import PathLike
from tabletruth.core.progress import log
from tabletruth.core.record import SPLIT_NAMES, TEST, Record
from tabletruth.experiments.examples import Examples
from tabletruth.experiments.generation import BeamSearch, GenerateSettings
from tabletruth.experiments.model_folder import fold_folder, fold_models, read_note
from tabletruth.experiments.presets import TrainSettings
from tabletruth.experiments.prompting import prompted
from tabletruth.experiments.systems import PREDICTION
from tabletruth.experiments.training import train_model
from tabletruth.stage import Stage, step_options


def train(
    build: PathLike,
    output: PathLike | None = None,
    *,
    variant: str | None = None,
    fold: int | str | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Fine-tunes a T5 on a variant, and returns each model's note. With `fold="all"` there is one for each fold."""
    opened = Build(build)
    settings, examples = TrainSettings.parse(_as_text(options)), Examples(opened)
    variant = variant or ("clean" if "clean" in opened.variant_names else examples.fullest)
    folds = examples.folds(fold)
    ending = "" if fold is None else "-folds" if fold == "all" else f"-fold-{fold}"
    folder = outside(opened, output or Path("models", f"{opened.folder.resolve().name}-{variant}{ending}"))
    if fold == "all" and read_note(folder):
        raise OutputError(f"{folder}: holds one model, which the folds would hide; use another -o")
    notes = []
    for each in folds:
        path = fold_folder(folder, each) if fold == "all" and each is not None else folder
        note = train_model(examples.of(variant, each), settings, path, variant=variant, fold=each)
        notes.append(note | {"path": str(path)})
    return notes


def generate(
    data: Any,
    output: PathLike | None = None,
    *,
    writer: str | None = None,
    split: str | None = None,
    skip_bad: bool = False,
    **options: Any,
) -> Any:
    """Gives each record of the test split a `prediction`, by beam search or, with `writer="llm"`, by prompting."""
    own = _as_text(step_options(options))
    if writer not in (None, "llm") or not own.get("model"):
        raise SettingsError("give --model a folder that `train` wrote or, with --writer llm, a model to prompt")
    _check_kind(own, is_prompted=bool(writer))
    stage = Stage(data, output, options, skip_bad)
    if writer:
        prompting = DescribeSettings.parse(own | {"writer": writer})
        records = _chosen(everything := stage.read(), split)
        return stage.finish(with_predictions(records, prompted(records, everything, prompting)), columns=[PREDICTION])
    settings, predicted = GenerateSettings.parse(own), []
    examples = Examples(Build(data)) if is_path(data) and is_build(Path(data).expanduser()) else None
    if by_fold := fold_models(Path(settings.model)):
        if examples is None or SPLIT_NAMES.get((split or TEST).lower()) != TEST:
            raise InputError(
                f"{settings.model}: has a model for each fold, for the test split of their build; "
                f"give that, or one model such as {by_fold[0]}"
            )
        if len(by_fold) < (count := len(examples.folds("all"))):
            log.warning(f"{settings.model} has only {len(by_fold)} of {count} folds; `train --fold all` adds the rest.")
    models = list(map(str, by_fold)) or [settings.model]
    searches = [BeamSearch(settings.model_copy(update={"model": model})) for model in models]
    while searches:  # each lets go of its model before the next loads its own
        if examples and (fold := searches[0].fold) is not None:
            records = examples.of(options.get("config") or examples.fullest, fold)
        else:
            records = stage.read()
        predicted += searched(searches.pop(0), _chosen(records, split))
    return stage.finish(predicted, columns=[PREDICTION])


def searched(search: BeamSearch, records: Sequence[Record]) -> list[Record]:
    records = search.inputs(records)
    return with_predictions(records, search.texts([record.input for record in records]))


def with_predictions(records: Sequence[Record], texts: Sequence[str]) -> list[Record]:
    return [replace(each, extra=each.extra | {PREDICTION: text}) for each, text in zip(records, texts, strict=True)]


def outside(build: Build, output: PathLike) -> Path:
    if (path := Path(output).expanduser()).resolve().is_relative_to(build.folder.resolve()):
        raise OutputError(f"{output}: is inside the build, which a rebuild replaces; use another -o")
    return path


def _check_kind(options: dict[str, Any], is_prompted: bool) -> None:
    beam, prompt = set(GenerateSettings.model_fields), set(DescribeSettings.model_fields)
    foreign = beam - prompt if is_prompted else prompt - beam
    if key := next((key for key, value in options.items() if key in foreign and value is not None), None):
        cure = "is for beam search; leave it out or drop" if is_prompted else "is for prompting; leave it out or add"
        raise SettingsError(f"--{key.replace('_', '-')} {cure} --writer llm")


def _as_text(options: dict[str, Any]) -> dict[str, Any]:
    return {key: os.path.expanduser(value) if is_path(value) else value for key, value in options.items()}


def _chosen(records: Sequence[Record], split: str | None) -> Sequence[Record]:
    """By default the test split, or all records where they have no split."""
    present = dict.fromkeys(record.split for record in records if record.split)
    if split == "all" or not (split or present):
        return records
    wanted = SPLIT_NAMES.get((split or TEST).lower(), split)
    if wanted not in present:
        raise InputError(f"no record is in the split '{wanted}'; give --split one of {', '.join([*present, 'all'])}")
    return [record for record in records if record.split == wanted]
