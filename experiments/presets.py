"""The options of `train`, and the three sets of them that have names."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from tabletruth.core.linearize import Prefix, Style
from tabletruth.core.models import ModelSettings

PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {
        "model": "google-t5/t5-small",
        "epochs": 2,
        "batch_size": 4,
        "optimizer": "adamw",
        "learning_rate": 1e-3,
        "weight_decay": 0.01,
        "dropout": 0.0,  # two epochs leave no time to overfit, and on a CPU dropout is a large part of a step
        "max_input_tokens": 512,
        "max_target_tokens": 256,
    },
    "chart-paper": {
        "model": "google-t5/t5-base",
        "linearize": "pairs",
        "prefix": "c2t",
        "epochs": 6,
        "batch_size": 2,
        "optimizer": "adamw",
        "learning_rate": 3e-4,
        "weight_decay": 0.01,
    },
    "ta2ts-paper": {
        "model": "google-t5/t5-base",
        "linearize": "ta2ts",
        "prefix": "contextual",
        "epochs": 30,
        "batch_size": 4,
        "optimizer": "adafactor",
        "learning_rate": 1e-3,  # the paper also names 2e-5, and gives this one for Adafactor itself
    },
}


class TrainSettings(ModelSettings):
    """Without `linearize` and `prefix`, those of the build are used."""

    preset: Literal["laptop", "chart-paper", "ta2ts-paper"] = "laptop"
    linearize: Style | None = None
    prefix: Prefix | None = None
    epochs: Annotated[PositiveFloat, Field(le=10_000)]
    batch_size: PositiveInt
    optimizer: Literal["adamw", "adafactor"]
    learning_rate: Annotated[PositiveFloat, Field(le=1)]
    weight_decay: Annotated[NonNegativeFloat, Field(le=1)] = 0.0
    dropout: Annotated[float, Field(ge=0, lt=1)] | None = None
    max_input_tokens: Annotated[int, Field(ge=8)] = 1024
    max_target_tokens: Annotated[int, Field(ge=8)] = 512
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    @model_validator(mode="before")
    @classmethod
    def _on_its_preset(cls, values: dict[str, Any]) -> dict[str, Any]:
        return PRESETS.get(str(values.get("preset")), PRESETS["laptop"]) | values
