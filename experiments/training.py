"""Fine-tunes one T5 on one variant."""

from collections.abc import Sequence
from logging import INFO, WARNING
from pathlib import Path
from typing import Any

from tabletruth.core.errors import InputError, ModelError, SettingsError
from tabletruth.core.extras import require
from tabletruth.core.hashing import digest
from tabletruth.core.models import Checkpoint, is_out_of_memory, without_bars
from tabletruth.core.progress import log
from tabletruth.core.record import TRAIN, VALIDATION, Record
from tabletruth.core.text import counted
from tabletruth.experiments.encoding import encoded, safe_dtype, style_of, tokenizer_of, with_inputs
from tabletruth.experiments.model_folder import ModelFolder
from tabletruth.experiments.presets import TrainSettings
from tabletruth.experiments.vocabulary import extend_vocabulary


def base_model(settings: TrainSettings) -> Checkpoint:
    """The model that training starts from, once it is known that it can be trained here."""
    require("accelerate", "train", extra="experiments")
    checkpoint = Checkpoint(settings.model_copy(update={"dtype": "float32"}))  # mixed precision keeps whole weights
    if not checkpoint.config.get("is_encoder_decoder"):
        raise ModelError(f"model '{settings.model}' is not a T5 or another encoder-decoder")
    if checkpoint.device_kind == "cuda" and checkpoint.device != "cuda:0":
        raise SettingsError("device: the trainer takes the first GPU; choose another with CUDA_VISIBLE_DEVICES")
    if settings.dtype == "float16" and checkpoint.device_kind == "cpu":
        raise SettingsError("dtype: training in float16 needs a GPU")
    return checkpoint


def local_identity(checkpoint: Checkpoint) -> dict[str, str]:
    """A model in a folder is known by its files: its path may change, and so may what lies there."""
    is_local = Path(checkpoint.settings.model).is_dir()
    return {key: checkpoint.signature[key] for key in ("model", "revision") if is_local}


def train_model(
    records: Sequence[Record], settings: TrainSettings, path: Path, shelf: Path | None = None, **origin: Any
) -> dict[str, Any]:
    """Returns the folder's note. It goes on from a checkpoint of the same plan, and skips a finished one."""
    checkpoint = base_model(settings)
    used = [record for record in records if record.split in (TRAIN, VALIDATION)]
    style, prefix = style_of(used)
    settings = settings.model_copy(
        update={"linearize": settings.linearize or style, "prefix": settings.prefix or prefix}
    )
    used = sorted(with_inputs(used, settings.linearize, settings.prefix), key=lambda record: record.id)
    if not (train := [record for record in used if record.split == TRAIN]):
        raise InputError(f"{path}: there is no record to train it on; build with a train split")
    plan = origin | settings.model_dump(exclude={"preset", "device", "dtype"}) | local_identity(checkpoint)
    plan["data"] = digest(*(part for each in used for part in (each.split, each.input, each.summary)))[:16]
    folder = ModelFolder(path, plan, shelf)
    with folder.claimed():
        if folder.is_finished:
            log.info(f"{path} is already trained.")
        else:
            validation = [record for record in used if record.split == VALIDATION]
            folder.finish(_fitted(checkpoint, train, validation, settings, folder), train)
    return folder.note


def _fitted(
    checkpoint: Checkpoint, train: list[Record], validation: list[Record], settings: TrainSettings, folder: ModelFolder
) -> dict[str, Any]:
    from transformers import AutoModelForSeq2SeqLM, set_seed

    from tabletruth.experiments.trainer import make_trainer

    set_seed(settings.seed)
    dtype, tokenizer = safe_dtype(settings.dtype, checkpoint.device), tokenizer_of(checkpoint)
    dropout = "dropout" if "dropout" in checkpoint.config else "dropout_rate"
    options: dict[str, Any] = {} if settings.dropout is None else {dropout: settings.dropout}
    if checkpoint.device_kind == "cpu":  # there the fused attention has a slow way round T5's position bias
        options["attn_implementation"] = "eager"
    model = checkpoint.load(AutoModelForSeq2SeqLM, **options).requires_grad_(True)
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
