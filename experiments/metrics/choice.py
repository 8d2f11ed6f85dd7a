"""The options of `score`, and the metrics that they choose."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from tabletruth.cleaning.cleaner import Clean, CleanSettings
from tabletruth.cleaning.nli import NliModel
from tabletruth.core.extras import require
from tabletruth.core.models import Checkpoint, Dtype, ModelSettings
from tabletruth.core.settings import Listed, Settings
from tabletruth.core.similarity import BertScore, BertScoreSettings
from tabletruth.experiments.metrics import meaning, overlap, surface
from tabletruth.experiments.metrics.hallucination import hallucination
from tabletruth.experiments.metrics.measure import Measure, Output
from tabletruth.experiments.metrics.parent import parent
from tabletruth.experiments.metrics.perplexity import Perplexity

Name = Literal[
    "hallucination",
    "bleu",
    "rouge",
    "meteor",
    "parent",
    "bertscore",
    "perplexity",
    "nli",
    "similarity",
    "repetition",
    "length",
]
Metric = Callable[[Sequence[Output]], list[Measure]]

NEED_A_TABLE = ("hallucination", "parent")
NEED_A_REFERENCE = ("bleu", "rouge", "meteor", "parent", "bertscore", "nli", "similarity")
_DEFAULT: tuple[Name, ...] = ("hallucination", "bleu", "rouge", "meteor", "parent", "repetition", "length")
_GROUPS = {"default": _DEFAULT, "all": get_args(Name), "nubia": ("nli", "similarity")}


def _ungrouped(names: Any) -> Any:
    if not isinstance(names, list | tuple):
        return names
    return list(dict.fromkeys(each for name in map(str.lower, map(str, names)) for each in _GROUPS.get(name, [name])))


class ScoreSettings(Settings):
    metrics: Annotated[tuple[Name, ...], Field(min_length=1), BeforeValidator(_ungrouped), Listed] = _DEFAULT
    method: Literal["hybrid", "rules"] = "hybrid"
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 1000
    seed: Annotated[int, Field(ge=0)] = 0
    nli_model: str = CleanSettings().model
    bertscore_model: str = BertScoreSettings().model
    perplexity_model: str = "openai-community/gpt2"
    similarity_model: str = "cross-encoder/stsb-roberta-base"
    device: str = "auto"
    dtype: Dtype = "auto"


def metric(name: str, settings: ScoreSettings) -> Metric:
    """Its model is looked up now, so that a wrong name shows before any work, and is loaded on first use."""
    running = {"device": settings.device, "dtype": settings.dtype}

    def checkpoint(model: str) -> Checkpoint:
        return Checkpoint(ModelSettings.parse({"model": model, **running}))

    match name:
        case "hallucination":
            model = settings.nli_model if settings.method == "hybrid" else None
            cleaner = Clean(CleanSettings.parse({"method": settings.method, "model": model, **running}))
            return partial(hallucination, cleaner=cleaner, method=settings.method)
        case "bertscore":
            scorer = BertScore(BertScoreSettings.parse({"model": settings.bertscore_model, **running}))
            return partial(meaning.bertscore, scorer=scorer)
        case "nli":
            return partial(meaning.nli, model=NliModel(checkpoint(settings.nli_model)))
        case "similarity":
            return meaning.Similarity(checkpoint(settings.similarity_model))
        case "perplexity":
            return Perplexity(checkpoint(settings.perplexity_model))
        case "rouge":
            require("rouge_score", "ROUGE", extra="experiments")
    plain = (overlap.bleu, overlap.rouge, overlap.meteor, parent, surface.repetition, surface.length)
    return {function.__name__: function for function in plain}[name]
