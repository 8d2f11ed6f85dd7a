"""BERTScore (Zhang et al. 2020), without idf weights or rescaling. Its own package fails on transformers 5."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pydantic import PositiveInt

from tabletruth.core.batching import BATCH_TOKENS, Batcher
from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import ModelError, SettingsError
from tabletruth.core.models import Checkpoint, ModelSettings, overflow_error
from tabletruth.core.progress import log, progress
from tabletruth.core.text import counted

# The layers that its authors found best.
_LAYERS = {"roberta-large": 17, "roberta-base": 10, "bert-base-uncased": 9, "distilbert-base-uncased": 5}
_MAX_TOKENS = 512
# Only their vectors are held: at 4 kB a token, about 200 MB for summaries and at most 1 GB.
_PAIRS_AT_ONCE = 256

Pair = tuple[str, str]  # reference and text


class BertScoreSettings(ModelSettings):
    model: str = "FacebookAI/roberta-large"
    layer: PositiveInt | None = None


class BertScore:
    def __init__(self, settings: BertScoreSettings) -> None:
        self._checkpoint = checkpoint = Checkpoint(settings)
        depth = checkpoint.config.get("num_hidden_layers") or checkpoint.config.get("n_layers")
        if not depth or checkpoint.config.get("is_encoder_decoder"):
            raise ModelError(f"model '{settings.model}' is not an encoder, such as RoBERTa, which BERTScore needs")
        self._layer = settings.layer or _LAYERS.get(settings.model.rpartition("/")[2]) or depth
        if self._layer > depth:
            raise SettingsError(f"layer: should be from 1 to {depth} for this model")
        self.signature = f"{checkpoint.label}|layer:{self._layer}|idf:no|rescaled:no|max_tokens:{_MAX_TOKENS}"
        self._batches = Batcher(BATCH_TOKENS[checkpoint.device_kind], checkpoint.device, "text")

    def f1(self, texts: Sequence[str], references: Sequence[str]) -> list[float]:
        cache = ResultCache("bertscore", self._checkpoint.signature, self._layer)
        pairs = list(zip(references, texts, strict=True))
        found = {pair: cache.get(pair) for pair in pairs}
        # In this order the texts of one reference come together, and it is read once for all.
        waiting = sorted(pair for pair, result in found.items() if result is None)
        with progress("BERTScore", "texts", len(waiting)) as bar:
            for start in range(0, len(waiting), _PAIRS_AT_ONCE):
                results = self._scored(waiting[start : start + _PAIRS_AT_ONCE], bar)
                cache.save(results)
                found.update(results)
        if cut := sum(is_cut for _, is_cut in found.values()):
            log.warning(f"BERTScore read only the first {_MAX_TOKENS} tokens in {counted(cut, 'pair')} of texts.")
        return [found[pair][0] for pair in pairs]

    def _scored(self, pairs: list[Pair], bar: Any) -> dict[Pair, tuple[float, bool]]:
        """Each pair's F1, and whether a text of it was cut."""
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        # As in the package, RoBERTa's first word gets the space that all its other words start with.
        rows = self._checkpoint.tokenizer([f" {text.strip()}".rstrip() for text in texts], verbose=False)["input_ids"]
        whole = dict(zip(texts, rows, strict=True))
        tokens = {text: [*row[: min(len(row), _MAX_TOKENS) - 1], *row[-1:]] for text, row in whole.items()}
        vectors: dict[str, Any] = {}
        lengths = {text: len(row) for text, row in tokens.items()}
        for batch in self._batches(lengths, lambda batch: self._vectors([tokens[text] for text in batch])):
            shown = len(pairs) * len(vectors) // len(texts)
            vectors |= batch
            bar.update(len(pairs) * len(vectors) // len(texts) - shown)
        return {
            pair: (_f1(vectors[pair[1]], vectors[pair[0]]), any(len(whole[each]) > _MAX_TOKENS for each in pair))
            for pair in pairs
        }

    def _vectors(self, rows: list[list[int]]) -> list[Any]:
        """Of length 1, one for each token."""
        import torch

        batch = self._checkpoint.tokenizer.pad({"input_ids": rows}, padding_side="right", return_tensors="pt")
        model = self._model
        with torch.inference_mode():
            states = model(**batch.to(self._checkpoint.device), output_hidden_states=True).hidden_states[self._layer]
        if not states.isfinite().all():
            raise overflow_error(self._checkpoint.dtype)
        own = zip(states.float().cpu(), rows, strict=True)
        return [torch.nn.functional.normalize(state[: len(row)], dim=1) for state, row in own]

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModel

        model = self._checkpoint.load(AutoModel)
        if model.config.model_type in ("bert", "roberta"):  # the layers above would be run for nothing
            del model.encoder.layer[self._layer :]
        return model


def _f1(text: Any, reference: Any) -> float:
    similar = text @ reference.T
    # The first and the last token may be matched, and are not scored themselves.
    precision, recall = similar[1:-1].amax(dim=1).mean(), similar[:, 1:-1].amax(dim=0).mean()
    return float((2 * precision * recall / (precision + recall)).nan_to_num())
