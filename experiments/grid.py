"""An experiment's file: which models are trained or prompted, and how they are scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.errors import SettingsError
from tabletruth.core.linearize import Prefix, Style
from tabletruth.core.settings import Listed, Settings
from tabletruth.experiments.generation import GenerateSettings
from tabletruth.experiments.metrics.choice import ScoreSettings
from tabletruth.experiments.presets import TrainSettings

Keys = Annotated[dict[str, Any], Field(default_factory=dict)]
_OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


class _Axes(Settings):
    variants: Annotated[tuple[str, ...], Listed] = ()
    linearizations: Annotated[tuple[Style, ...], Listed] = ()
    prefixes: Annotated[tuple[Prefix, ...], Listed] = ()
    train: Keys


class _Part(_Axes):
    """A grid of its own, on top of the file's. With `prompt` nothing is trained."""

    name: Annotated[str, Field(pattern=r"^(\w[\w.-]*)?$")] = ""
    prompt: Keys
    shots: Annotated[tuple[int, ...], Field(min_length=1), _OneOrMore] = (0,)

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        foreign = ("linearizations", "prefixes", "train") if self.prompt else ("shots",)
        if key := next((key for key in foreign if key in self.model_fields_set), None):
            raise ValueError(f"{key} has no use in a run {'with' if self.prompt else 'without'} `prompt`; leave it out")
        return self


@dataclass(frozen=True)
class Run:
    name: str
    variant: str
    settings: TrainSettings | DescribeSettings


class Grid(_Axes):
    build: str | None = None
    folds: Annotated[tuple[Any, ...], _OneOrMore] = ()
    runs: tuple[_Part, ...] = ()
    generate: Keys
    score: ScoreSettings = Field(default_factory=ScoreSettings)

    def all_runs(self, built: list[str], origin: Path) -> list[Run]:
        """Every setting is checked here, before the first hour of training."""
        if "model" in self.generate:
            raise SettingsError(f"{origin}: generate.model is set by the experiment; name the model under [train]")
        GenerateSettings.parse(self.generate | {"model": ""}, f"{origin}: generate")
        runs = [run for part in self.runs or [_Part.parse({})] for run in self._runs_of(part, built, origin)]
        names = [run.name.casefold() for run in runs]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise SettingsError(f"{origin}: two runs are called '{repeated}'; give each [[runs]] a name")
        return runs

    def _runs_of(self, part: _Part, built: list[str], origin: Path) -> Iterator[Run]:
        variants = part.variants or self.variants or built
        if part.prompt:
            for variant, shots in product(variants, part.shots):
                keys = _located({"writer": "llm", "shots": shots} | part.prompt, origin)
                settings = DescribeSettings.parse(keys, f"{origin}: prompt")
                yield Run(_name(part.name, variant, f"{settings.shots}-shot"), variant, settings)
            return
        styles, prefixes = part.linearizations or self.linearizations, part.prefixes or self.prefixes
        for variant, style, prefix in product(variants, styles or [None], prefixes or [None]):
            axes = {key: value for key, value in {"linearize": style, "prefix": prefix}.items() if value}
            training = TrainSettings.parse(_located(self.train | part.train | axes, origin), f"{origin}: train")
            yield Run(_name(part.name, variant, style, prefix), variant, training)


def _name(*parts: str | None) -> str:
    return "_".join(filter(None, parts))


def _located(keys: dict[str, Any], origin: Path) -> dict[str, Any]:
    """Paths start from the file's own folder. What is not there is a name, on the Hub or at an endpoint."""
    local = ("examples",) if keys.get("endpoint") else ("examples", "model")
    paths = {key: origin.parent / Path(str(keys[key])).expanduser() for key in local if keys.get(key)}
    return keys | {key: str(path.resolve()) for key, path in paths.items() if path.exists()}
