"""The Hugging Face trainer, set up as `train` needs it. Importing this loads torch."""

import math
import time
from pathlib import Path
from typing import Any

import torch
from transformers import DataCollatorForSeq2Seq, PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from tabletruth.core.errors import ModelError
from tabletruth.core.progress import log, progress
from tabletruth.experiments.presets import TrainSettings

SECONDS_BETWEEN_CHECKPOINTS = 300
_SEEDS_BETWEEN_EPOCHS = 1_000_003


def make_trainer(
    model: Any, tokenizer: Any, train: Any, validation: Any, settings: TrainSettings, dtype: str, folder: Path
) -> Any:
    is_cuda = model.device.type == "cuda"
    arguments = TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        optim="adafactor" if settings.optimizer == "adafactor" else "adamw_torch_fused",
        learning_rate=settings.learning_rate,
        weight_decay=settings.weight_decay,
        train_sampling_strategy="group_by_length",
        remove_unused_columns=False,
        bf16=dtype == "bfloat16",
        fp16=dtype == "float16",
        use_cpu=model.device.type == "cpu",
        dataloader_pin_memory=is_cuda,
        eval_strategy="epoch" if len(validation) else "no",
        prediction_loss_only=True,
        save_strategy="no",
        save_total_limit=1,
        logging_steps=20,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
        seed=settings.seed,
    )
    arguments._n_gpu = int(is_cuda)  # or it spreads over every GPU, and multiplies the batch size by their number
    pad = DataCollatorForSeq2Seq(tokenizer, pad_to_multiple_of=8 if is_cuda else None)
    trainer = Trainer(
        model=model,
        args=arguments,
        data_collator=lambda rows: pad([{key: row[key] for key in ("input_ids", "labels")} for row in rows]),
        train_dataset=train,
        eval_dataset=validation if len(validation) else None,
        processing_class=tokenizer,
        callbacks=[_Resumable(), _Watch()],
    )
    trainer.remove_callback(PrinterCallback)
    return trainer


class _Resumable(TrainerCallback):
    """Saves by the clock, such that a run that is resumed ends with the weights of an undisturbed one."""

    def on_train_begin(self, args: Any, state: Any, control: Any, train_dataloader: Any = (), **_: Any) -> None:
        self._epoch_steps, self._saved_at = len(train_dataloader), time.monotonic()

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # The trainer draws an epoch's order before it restores the random state, and would repeat that of the first.
        torch.manual_seed((args.seed + _SEEDS_BETWEEN_EPOCHS * (state.global_step // self._epoch_steps)) % 2**32)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # Resuming from an epoch's last step would skip its validation.
        ends_an_epoch = state.global_step % self._epoch_steps == 0 or state.global_step == state.max_steps
        if not ends_an_epoch and time.monotonic() - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._saved_at = time.monotonic()


class _Watch(TrainerCallback):
    """Shows progress on stderr, and stops a run whose loss is no number."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar = progress("Training", "steps", state.max_steps - state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if not all(math.isfinite(logs.get(key, 0)) for key in ("loss", "eval_loss", "train_loss")):
            raise ModelError("the loss is no longer a number; lower --learning-rate, or use --dtype float32")
        if "eval_loss" in logs:
            self._bar.clear()
            log.info(f"Epoch {state.epoch:.3g}: validation loss {logs['eval_loss']:.3f}.")

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()
