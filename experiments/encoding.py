"""Turns records into the tokens that a T5 reads, in the same way for training and for generation."""

from collections.abc import Sequence
from typing import Any, get_args

from tabletruth.builders.inputs import Linearize, LinearizeSettings
from tabletruth.core.errors import InputError, ModelError
from tabletruth.core.linearize import Prefix, Style, linearize, prefix_text, unprefixed_input
from tabletruth.core.models import Checkpoint
from tabletruth.core.record import Record


def with_inputs(records: Sequence[Record], style: str | None, prefix: str | None) -> list[Record]:
    records = list(Linearize(LinearizeSettings.parse({"style": style, "prefix": prefix}))(records))
    if empty := next((record for record in records if not record.input), None):
        raise InputError(f"record {empty.id}: has no table for a model to read; `tabletruth filter` drops such records")
    return records


def style_of(records: Sequence[Record]) -> tuple[Style | None, Prefix]:
    """How their `input` was written, so that other tables can be written alike. None for a style that is not ours."""
    tables = [record for record in records if record.has_table]
    styles = (
        style
        for style in get_args(Style)
        if tables and all(linearize(record, style) == unprefixed_input(record) for record in tables)
    )
    prefixes: tuple[Prefix, ...] = ("plain", "contextual", "c2t", "none")
    used = (each for each in prefixes if all(record.input.startswith(prefix_text(record, each)) for record in records))
    return next(styles, None), next(used)


def tokenizer_of(checkpoint: Checkpoint) -> Any:
    name = checkpoint.settings.model
    try:
        tokenizer = checkpoint.tokenizer
    except ModelError as error:
        if "tiktoken" not in str(error):  # which transformers asks for once it has failed to read a spiece.model
            raise
        raise ModelError(f"model '{name}' has no tokenizer.json; pip install sentencepiece protobuf") from error
    # Where its files are missing, transformers makes up one that knows no word.
    if len(tokenizer) < checkpoint.config.get("vocab_size", 0) / 2:
        raise ModelError(f"model '{name}' lacks its tokenizer; save that beside the weights")
    return tokenizer


def encoded(tokenizer: Any, texts: Sequence[str], limit: int) -> tuple[list[list[int]], int]:
    """The tokens of each text, and the number of texts that were cut at the limit."""
    rows = tokenizer(list(texts), verbose=False)["input_ids"] if texts else []
    cut = sum(len(row) > limit for row in rows)
    return [row if len(row) <= limit else [*row[: limit - 1], tokenizer.eos_token_id] for row in rows], cut


def safe_dtype(wanted: str, device: str) -> str:
    """Many T5 checkpoints overflow in float16, so `auto` is bfloat16 where a GPU has it and float32 elsewhere."""
    import torch

    if wanted != "auto":
        return wanted
    is_native = device.startswith("cuda") and torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if is_native else "float32"
