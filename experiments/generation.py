"""Beam search with a trained model, in the linearization and prefix that it was trained on."""

from collections.abc import Sequence
from functools import cached_property
from logging import INFO, WARNING
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from tabletruth.core.batching import Batcher
from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import InputError, ModelError
from tabletruth.core.linearize import Prefix, Style
from tabletruth.core.models import Checkpoint, ModelSettings, pick_device
from tabletruth.core.progress import log, progress
from tabletruth.core.record import TRAIN, Record
from tabletruth.core.text import counted
from tabletruth.experiments.encoding import encoded, safe_dtype, tokenizer_of, with_inputs
from tabletruth.experiments.model_folder import read_note, trained_on

# Input tokens times beams. A CPU gains nothing from more, and a batch waits for its longest text.
_BATCH_TOKENS = {"cpu": 6_000, "mps": 24_000, "cuda": 120_000}
_SAVED_WITH_A_MODEL = ("linearize", "prefix", "max_input_tokens", "max_target_tokens")


class GenerateSettings(ModelSettings):
    beams: Annotated[int, Field(ge=1, le=64)] = 4
    batch_tokens: PositiveInt | None = None
    linearize: Style | None = None
    prefix: Prefix | None = None
    max_input_tokens: Annotated[int, Field(ge=8)] = 1024
    max_target_tokens: Annotated[int, Field(ge=8)] = 512


class BeamSearch:
    def __init__(self, settings: GenerateSettings) -> None:
        note = read_note(Path(settings.model))
        if note and "results" not in note:
            raise InputError(f"{settings.model}: its training did not finish; run the same `train` again to resume")
        self.fold: int | None = note["plan"].get("fold") if note else None
        saved = {key: note["plan"][key] for key in _SAVED_WITH_A_MODEL if key not in settings.model_fields_set and note}
        dtype = safe_dtype(settings.dtype, pick_device(settings.device))
        self._settings = settings.model_copy(update=saved | {"dtype": dtype})
        self._checkpoint = Checkpoint(self._settings)
        if not self._checkpoint.config.get("is_encoder_decoder"):
            raise ModelError(f"model '{settings.model}' is not an encoder-decoder; prompt it with --writer llm")

    def inputs(self, records: Sequence[Record]) -> list[Record]:
        model = self._settings.model
        if seen := trained_on(Path(model), (record for record in records if record.split != TRAIN)):
            log.warning(
                f"{model} was trained on the tables of {counted(len(seen), 'record')} of these, such as {seen[0].id}, "
                "so its scores will be too high; give it the build that it was trained on."
            )
        return with_inputs(records, self._settings.linearize, self._settings.prefix)

    def texts(self, inputs: Sequence[str]) -> list[str]:
        settings, checkpoint = self._settings, self._checkpoint
        rows, inputs_cut = encoded(tokenizer := tokenizer_of(checkpoint), inputs, settings.max_input_tokens)
        unknown = tokenizer.unk_token_id
        if unread := sum(unknown in row for row in rows):
            log.warning(
                f"{counted(unread, 'input')} had characters that {settings.model} reads as unknown; "
                "`train` teaches a model those of its train split."
            )
        cache = ResultCache("beam search", checkpoint.signature, settings.beams, settings.max_target_tokens)
        found = {row: cache.get(row) for row in map(tuple, rows)}
        lengths = {row: settings.beams * len(row) for row, reply in found.items() if reply is None}
        batches = Batcher(settings.batch_tokens or _BATCH_TOKENS[checkpoint.device_kind], checkpoint.device, "table")
        with progress("Generating", "texts", len(lengths)) as bar:
            for results in batches(lengths, self._searched):
                cache.save(results)
                found.update(results)
                bar.update(len(results))
        replies = [found[tuple(row)] for row in rows]
        texts_cut = sum(is_cut for _, is_cut in replies)
        log.log(
            WARNING if inputs_cut or texts_cut else INFO,
            f"Generated {counted(len(rows), 'text')}: {counted(inputs_cut, 'input')} cut at "
            f"{settings.max_input_tokens:,} tokens, and {counted(texts_cut, 'text')} at "
            f"{settings.max_target_tokens:,}.",
        )
        return [text for text, _ in replies]

    def _searched(self, rows: list[tuple[int, ...]]) -> list[tuple[str, bool]]:
        """Each text, and whether it ran into the limit."""
        import torch

        tokenizer = self._checkpoint.tokenizer
        batch = tokenizer.pad({"input_ids": list(map(list, rows))}, return_tensors="pt").to(self._checkpoint.device)
        with torch.inference_mode():
            output = self._model.generate(
                **batch,
                num_beams=self._settings.beams,
                do_sample=False,
                max_new_tokens=self._settings.max_target_tokens,
            ).tolist()
        texts = tokenizer.batch_decode(output, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return [(text.strip(), tokenizer.eos_token_id not in row[1:]) for text, row in zip(texts, output, strict=True)]

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForSeq2SeqLM

        model = self._checkpoint.load(AutoModelForSeq2SeqLM)
        model._reorder_cache = _reorder_own_words
        return model


def _reorder_own_words(cache: Any, beams: Any) -> Any:
    """All beams of an input attend to the same table, and copying that part at each step takes most of a step."""
    cache.self_attention_cache.reorder_cache(beams)
    return cache
