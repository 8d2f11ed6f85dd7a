"""Runs an NLI model, or another that reads two texts, on many pairs at once, and remembers its answers."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from tabletruth.core.batching import BATCH_TOKENS, Batcher
from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import ModelError
from tabletruth.core.models import Checkpoint, overflow_error

Pair = tuple[str, str]  # premise and hypothesis


class PairModel:
    def __init__(self, checkpoint: Checkpoint, batch_tokens: int | None = None) -> None:
        self.checkpoint = checkpoint
        self._batches = Batcher(batch_tokens or BATCH_TOKENS[checkpoint.device_kind], checkpoint.device, "sentence")
        self._cache = ResultCache("nli", checkpoint.signature)

    @cached_property
    def max_tokens(self) -> int:
        positions = self.checkpoint.config.get("max_position_embeddings") or 512
        return int(min(self.checkpoint.tokenizer.model_max_length, positions))

    def logits(self, pairs: Iterable[Pair], units: int, advance: Callable[[int], object]) -> dict[Pair, list[float]]:
        """Every logit of each pair. `advance` gets the caller's `units` of progress, shared out by tokens."""
        found = {pair: self._cache.get(pair) for pair in dict.fromkeys(pairs)}
        todo = [pair for pair, logits in found.items() if logits is None]
        if not todo:
            advance(units)
            return found
        # `paper` makes its pairs fit. Others lose the end of the longer text, where a premise has what matters least.
        texts = map(list, zip(*todo, strict=True))
        encoded = self.checkpoint.tokenizer(*texts, truncation=True, max_length=self.max_tokens)
        inputs = {pair: {name: column[index] for name, column in encoded.items()} for index, pair in enumerate(todo)}
        lengths = {pair: len(inputs[pair]["input_ids"]) for pair in todo}
        tokens, tokens_done, units_done = sum(lengths.values()), 0, 0
        for results in self._batches(lengths, lambda batch: self._forward([inputs[pair] for pair in batch])):
            self._cache.save(results)
            found.update(results)
            tokens_done += sum(lengths[pair] for pair in results)
            advance(step := units * tokens_done // tokens - units_done)
            units_done += step
        return found

    def _forward(self, inputs: list[dict[str, list[int]]]) -> list[list[float]]:
        import torch

        batch = self.checkpoint.tokenizer.pad(inputs, return_tensors="pt").to(self.checkpoint.device)
        model = self._model
        with torch.inference_mode():
            logits = model(**batch).logits.float()
        if not logits.isfinite().all():
            raise overflow_error(self.checkpoint.dtype)
        return list(logits.tolist())

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        model = self.checkpoint.load(AutoModelForSequenceClassification)
        model.config.use_cache = False
        return model


class NliModel(PairModel):
    def __init__(self, checkpoint: Checkpoint, batch_tokens: int | None = None) -> None:
        super().__init__(checkpoint, batch_tokens)
        self.entailment = self._label_index("entail")
        self.contradiction = self._label_index("contradict", "not_entail", "non_entail")

    def probabilities(self, logits: list[float]) -> tuple[float, float, float]:
        """Of entailment, neutral and contradiction. A model with two labels cannot tell the last two apart."""
        weights = [math.exp(logit - max(logits)) for logit in logits]
        entailment, contradiction = (weights[index] / sum(weights) for index in (self.entailment, self.contradiction))
        if len(logits) == 2:
            contradiction /= 2
        return entailment, 1 - entailment - contradiction, contradiction

    def _label_index(self, *prefixes: str) -> int:
        labels: dict[str, str] = self.checkpoint.config.get("id2label") or {}
        for index, label in labels.items():
            if label.lower().startswith(prefixes):
                return int(index)
        raise ModelError(
            f"model '{self.checkpoint.settings.model}' is not an NLI model: its labels "
            f"({', '.join(list(labels.values())[:5]) or 'none'}) lack entailment or contradiction"
        )
