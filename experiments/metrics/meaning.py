"""How a text's meaning stands to its reference: BERTScore, and parts of NUBIA (Kane et al. 2020)."""

import math
from collections.abc import Sequence

from tabletruth.cleaning.nli import NliModel, PairModel
from tabletruth.core.errors import ModelError
from tabletruth.core.models import Checkpoint
from tabletruth.core.progress import progress
from tabletruth.core.similarity import BertScore
from tabletruth.experiments.metrics.measure import Measure, Output, best_of, mean, reference_pairs

_NEUTRAL = (0.0, 1.0, 0.0)


def bertscore(outputs: Sequence[Output], scorer: BertScore) -> list[Measure]:
    pairs = reference_pairs(outputs)
    scores = scorer.f1([text for _, text in pairs], [reference for reference, _ in pairs])
    best = best_of(outputs, dict(zip(pairs, scores, strict=True)))
    return [mean("bertscore", f"{scorer.signature}|refs:best", best)]


def nli(outputs: Sequence[Output], model: NliModel) -> list[Measure]:
    found = {pair: model.probabilities(logits) for pair, logits in _logits(model, "NLI", outputs).items()}
    best = [max(found.get((each, text), _NEUTRAL) for each in record.references) for text, record in outputs]
    signature = f"{model.checkpoint.label}|premise:reference|refs:best|max_tokens:{model.max_tokens}"
    names = ("nli_agreement", "nli_neutrality", "nli_contradiction")
    return [mean(name, signature, values) for name, values in zip(names, zip(*best, strict=True), strict=True)]


class Similarity:
    """From 0 to 5, by a cross-encoder that was trained on STS-B."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        if len(checkpoint.config.get("id2label") or "..") != 1:
            raise ModelError(f"model '{checkpoint.settings.model}' is not a cross-encoder with one score")
        self._model = PairModel(checkpoint)

    def __call__(self, outputs: Sequence[Output]) -> list[Measure]:
        logits = _logits(self._model, "Similarity", outputs)
        scores = {pair: 1 / (1 + math.exp(-logit)) for pair, (logit,) in logits.items()}
        signature = f"{self._model.checkpoint.label}|scale:0-5|refs:best|max_tokens:{self._model.max_tokens}"
        return [mean("semantic_similarity", signature, best_of(outputs, scores), scale=5)]


def _logits(model: PairModel, action: str, outputs: Sequence[Output]) -> dict[tuple[str, str], list[float]]:
    pairs = reference_pairs(outputs)
    with progress(action, "texts", len(pairs)) as bar:
        return model.logits(pairs, len(pairs), bar.update)
