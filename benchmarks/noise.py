"""GPT-2 noise beside plain `generate`: python benchmarks/noise.py CORPUS [RECORDS]

The baselines make one try of 40 tokens a record and keep whatever comes; ours tries until it has a whole, new sentence.
"""

import random
import sys

from timing import command_seconds, report, sample, seconds
from transformers import AutoModelForCausalLM, AutoTokenizer

import tabletruth
from tabletruth.core.sentences import split_sentences

MODEL = "openai-community/gpt2"


def generate_rate(prompts: list[str], batch_size: int) -> float:
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left", pad_token="<|endoftext|>")
    model = AutoModelForCausalLM.from_pretrained(MODEL)

    def generate() -> None:
        for start in range(0, len(prompts), batch_size):
            batch = tokenizer(prompts[start : start + batch_size], padding=True, return_tensors="pt")
            model.generate(**batch, max_new_tokens=40, do_sample=False, pad_token_id=tokenizer.pad_token_id)

    return len(prompts) / seconds(generate)


if __name__ == "__main__":
    records = sample(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1024, seed=7)
    draw = random.Random(0)
    prompts = [record.summary[slice(*draw.choice(split_sentences(record.summary)))] for record in records]
    rates = {
        "generate, one at a time (32 records)": generate_rate(prompts[:32], 1),
        "generate, batches of 64 (up to 256 records)": generate_rate(prompts[:256], 64),
        "tabletruth.noise": len(records) / seconds(lambda: tabletruth.noise(records, device="cpu")),
        "tabletruth noise": len(records) / command_seconds("noise", records, "--device", "cpu"),
    }
    report(rates, "records")
