"""The plain use of each model. Each loads its model, and returns the work to time."""

import random

import transformers
from data_baselines import Work
from transformers import AutoTokenizer

import tabletruth
from tabletruth.core.sentences import split_sentences

T5 = "google-t5/t5-small"


def _sentences(record: tabletruth.Record) -> list[str]:
    return [record.summary[start:end] for start, end in split_sentences(record.summary)]


def zero_shot(source: str) -> Work:
    """One summary a call."""
    records = tabletruth.convert(source)
    classify = transformers.pipeline("zero-shot-classification", model="facebook/bart-large-mnli")
    return lambda: [classify(record.input, _sentences(record), multi_label=True) for record in records]


def gpt2(source: str, batch_size: int) -> Work:
    """One try of 40 tokens a record, whatever comes of it."""
    name, draw = "openai-community/gpt2", random.Random(0)
    prompts = [draw.choice(_sentences(record)) for record in tabletruth.convert(source)]
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left", pad_token="<|endoftext|>")
    model = transformers.AutoModelForCausalLM.from_pretrained(name, device_map="auto")

    def work() -> None:
        for start in range(0, len(prompts), batch_size):
            batch = tokenizer(prompts[start : start + batch_size], padding=True, return_tensors="pt").to(model.device)
            model.generate(**batch, max_new_tokens=40, do_sample=False, pad_token_id=tokenizer.pad_token_id)

    return work


def trainer(build: str) -> Work:
    """One epoch with the settings of `laptop`, each batch padded to its longest."""
    from datasets import load_from_disk

    def work() -> None:
        tokenizer = AutoTokenizer.from_pretrained(T5)
        rows = [
            {
                "input_ids": tokenizer(row["input"], truncation=True, max_length=512)["input_ids"],
                "labels": tokenizer(row["summary"], truncation=True, max_length=256)["input_ids"],
            }
            for row in load_from_disk(f"{build}/original")["train"]
        ]
        options = {"per_device_train_batch_size": 4, "num_train_epochs": 1, "learning_rate": 1e-3, "weight_decay": 0.01}
        running = transformers.Trainer(
            transformers.AutoModelForSeq2SeqLM.from_pretrained(T5, dropout_rate=0.0),
            transformers.TrainingArguments("out", save_strategy="no", report_to="none", **options),
            transformers.DataCollatorForSeq2Seq(tokenizer),
            rows,
        )
        running.train()
        running.save_model()

    return work


def beam_search(source: str, max_tokens: int) -> Work:
    """In batches of 8."""

    def work() -> None:
        inputs, tokenizer = [record.input for record in tabletruth.convert(source)], AutoTokenizer.from_pretrained(T5)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(T5, device_map="auto")
        for start in range(0, len(inputs), 8):
            batch = tokenizer(
                inputs[start : start + 8], padding=True, truncation=True, max_length=1024, return_tensors="pt"
            )
            model.generate(**batch.to(model.device), num_beams=4, max_new_tokens=max_tokens)

    return work
