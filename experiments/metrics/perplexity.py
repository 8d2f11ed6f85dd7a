"""How surprising texts are to a language model."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tabletruth.core.batching import BATCH_TOKENS, Batcher
from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import ModelError
from tabletruth.core.models import Checkpoint, overflow_error
from tabletruth.core.progress import progress
from tabletruth.core.text import detokenised, fold
from tabletruth.experiments.metrics.measure import Counts, Measure, Output


class Perplexity:
    def __init__(self, checkpoint: Checkpoint) -> None:
        # transformers would also load a BERT as one, and that sees each token before it predicts it.
        classes = checkpoint.config.get("architectures") or []
        if classes and not any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in classes):
            raise ModelError(f"model '{checkpoint.settings.model}' is not a causal language model, as GPT-2 is")
        self._checkpoint = checkpoint

    def __call__(self, outputs: Sequence[Output]) -> list[Measure]:
        checkpoint, cache = self._checkpoint, ResultCache("perplexity", self._checkpoint.signature)
        windows = [self._windows(text) for text, _ in outputs]
        losses = {window: cache.get(window) for own in windows for window in own}
        lengths = {window: len(window) for window, loss in losses.items() if loss is None}
        # Each token has a logit for the whole vocabulary, which fills a GPU long before the layers do.
        batches = Batcher(min(BATCH_TOKENS[checkpoint.device_kind], 8192), checkpoint.device, "text")
        with progress("Perplexity", "texts", len(lengths)) as bar:
            for results in batches(lengths, self._losses):
                cache.save(results)
                losses.update(results)
                bar.update(len(results))
        counts = [[sum(map(losses.__getitem__, own)), sum(len(window) - 1 for window in own)] for own in windows]
        signature = f"{checkpoint.label}|over:tokens|start:bos|detokenised:yes"
        return [Measure("perplexity", signature, np.array(counts, dtype=float), _perplexity)]

    def _windows(self, text: str) -> list[tuple[int, ...]]:
        """Each starts with a token that is given, so that every token of the text is predicted once."""
        tokenizer, config = self._checkpoint.tokenizer, self._checkpoint.config
        size = config.get("n_positions") or config.get("max_position_embeddings") or 1024
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        row = (start, *tokenizer(detokenised(fold(text)), add_special_tokens=False, verbose=False)["input_ids"])
        return [row[at : at + size] for at in range(0, len(row) - 1, size - 1)]

    def _losses(self, windows: list[tuple[int, ...]]) -> list[float]:
        import torch

        rows = [torch.tensor(window, device=self._checkpoint.device) for window in windows]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        with torch.inference_mode():
            # No token sees those after it, so the padding needs no mask.
            logits = self._model(input_ids=padded[:, :-1], use_cache=False).logits
            losses = [
                torch.nn.functional.cross_entropy(own[: len(row) - 1].float(), row[1:], reduction="sum").item()
                for own, row in zip(logits, rows, strict=True)
            ]
        if not all(map(math.isfinite, losses)):
            raise overflow_error(self._checkpoint.dtype)
        return losses

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForCausalLM

        return self._checkpoint.load(AutoModelForCausalLM)


def _perplexity(total: Counts) -> float:
    return math.exp(total[0] / total[1]) if total[1] else math.nan
