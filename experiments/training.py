"""Fine-tunes one T5 on one variant."""

from collections.abc import Sequence
from logging import INFO, WARNING
from pathlib import Path
from typing import Any

from tabletruth.core.errors import InputError, ModelError, SettingsError
from tabletruth.core.hashing import digest
from tabletruth.core.models import Checkpoint, is_out_of_memory, without_bars
from tabletruth.core.progress import log
from tabletruth.core.record import TRAIN, VALIDATION, Record
from tabletruth.core.text import counted
from tabletruth.experiments.encoding import encoded, safe_dtype, style_of, with_inputs
from tabletruth.experiments.extra import require
from tabletruth.experiments.model_folder import ModelFolder
from tabletruth.experiments.presets import TrainSettings
from tabletruth.experiments.vocabulary import extend_vocabulary


def train_model(records: Sequence[Record], settings: TrainSettings, path: Path, **origin: Any) -> dict[str, Any]:
    """Returns the folder's note. It goes on from a checkpoint of the same plan, and skips a finished one."""
    require("accelerate", "train")
    used = [record for record in records if record.split in (TRAIN, VALIDATION)]
    style, prefix = style_of(used)
    settings = settings.model_copy(
        update={"linearize": settings.linearize or style, "prefix": settings.prefix or prefix}
    )
    used = sorted(with_inputs(used, settings.linearize, settings.prefix), key=lambda record: record.id)
    if not any(record.split == TRAIN for record in used):
        raise InputError("there is no record in the train split")
    plan = {**origin, **settings.model_dump(exclude={"preset", "device", "dtype"})}
    plan["data"] = digest(*(part for each in used for part in (each.split, each.input, each.summary)))[:16]
    folder = ModelFolder(path, plan)
    with folder.claimed():
        if folder.is_finished:
            log.info(f"{path} is already trained.")
        else:
            folder.finish(_fitted(used, settings, folder))
    return folder.note


def _fitted(records: list[Record], settings: TrainSettings, folder: ModelFolder) -> dict[str, Any]:
    checkpoint = Checkpoint(settings.model_copy(update={"dtype": "float32"}))  # mixed precision keeps whole weights
    if not checkpoint.config.get("is_encoder_decoder"):
        raise ModelError(f"model '{settings.model}' is not a T5 or another encoder-decoder")
    if checkpoint.device_kind == "cuda" and checkpoint.device != "cuda:0":
        raise SettingsError("device: the trainer takes the first GPU; choose another with CUDA_VISIBLE_DEVICES")
    if (dtype := safe_dtype(settings.dtype, checkpoint.device)) == "float16" and checkpoint.device_kind == "cpu":
        raise SettingsError("dtype: training in float16 needs a GPU")
    from transformers import AutoModelForSeq2SeqLM, set_seed

    from tabletruth.experiments.trainer import make_trainer

    set_seed(settings.seed)
    options: dict[str, Any] = {} if settings.dropout is None else {"dropout_rate": settings.dropout}
    if checkpoint.device_kind == "cpu":  # there the fused attention has a slow way round T5's position bias
        options["attn_implementation"] = "eager"
    model, tokenizer = checkpoint.load(AutoModelForSeq2SeqLM, **options).requires_grad_(True), checkpoint.tokenizer
    train, validation = ([each for each in records if each.split == split] for split in (TRAIN, VALIDATION))
    added = extend_vocabulary(tokenizer, model, [text for each in train for text in (each.input, each.summary)])
    (train_set, cuts), (validation_set, _) = (_dataset(part, tokenizer, settings) for part in (train, validation))
    log.log(
        WARNING if any(cuts.values()) else INFO,
        f"Training on {counted(len(train), 'record')}: {counted(cuts['inputs_cut'], 'input')} cut at "
        f"{settings.max_input_tokens:,} tokens, and {counted(cuts['targets_cut'], 'target')} at "
        f"{settings.max_target_tokens:,}.",
    )
    trainer = make_trainer(model, tokenizer, train_set, validation_set, settings, dtype, folder.checkpoints)
    if last := folder.last_checkpoint():
        log.info(f"Resuming from step {last.name.rpartition('-')[2]}.")
    with without_bars():
        try:
            trainer.train(resume_from_checkpoint=last and str(last))
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
            raise ModelError(
                f"{checkpoint.device} has too little memory; lower --batch-size or --max-input-tokens"
            ) from error
        model.config.use_cache = True  # the trainer turns it off
        model.save_pretrained(folder.path)
    tokenizer.save_pretrained(folder.path)
    losses = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
    sizes = {"train_records": len(train), "validation_records": len(validation), "steps": trainer.state.global_step}
    ran_on = {"revision": checkpoint.revision, "device": checkpoint.device_kind, "dtype": dtype}
    return {**sizes, **cuts, "validation_loss": losses, "added_tokens": added, **ran_on}


def _dataset(records: list[Record], tokenizer: Any, settings: TrainSettings) -> tuple[Any, dict[str, int]]:
    from datasets import Dataset

    inputs, inputs_cut = encoded(tokenizer, [record.input for record in records], settings.max_input_tokens)
    targets, targets_cut = encoded(tokenizer, [record.summary for record in records], settings.max_target_tokens)
    # Batches are made of like lengths, and a target's token costs about twice an input's.
    lengths = [len(source) + 2 * len(target) for source, target in zip(inputs, targets, strict=True)]
    dataset = Dataset.from_dict({"input_ids": inputs, "labels": targets, "length": lengths})
    return dataset, {"inputs_cut": inputs_cut, "targets_cut": targets_cut}
