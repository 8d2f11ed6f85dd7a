"""What the benchmarks share: a seeded sample, and timing with an empty result cache."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tabletruth


def sample(corpus: str, size: int, seed: int) -> list[tabletruth.Record]:
    return random.Random(seed).sample([record for record in tabletruth.convert(corpus) if record.has_text], size)


def seconds(work: Callable[[], object]) -> float:
    # The Hub's cache also follows XDG_CACHE_HOME, and the models should not be downloaded again.
    from huggingface_hub.constants import HF_HOME

    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(HF_HOME=HF_HOME, XDG_CACHE_HOME=cache)
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


def command_seconds(command: str, records: list[tabletruth.Record], *options: str) -> float:
    """A whole run of a stage command, with its imports and model loading."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        tabletruth.convert(records, source)
        line = [sys.executable, "-m", "tabletruth", "--quiet", command, str(source), "-o", str(result), *options]
        return seconds(lambda: subprocess.run(line, check=True))


def report(rates: dict[str, float], unit: str) -> None:
    """Prints each rate, and its ratio to the first."""
    baseline = next(iter(rates.values()))
    for name, rate in rates.items():
        print(f"{name:<44}{rate:>10,.2f} {unit}/s {rate / baseline:>7.1f}x")
