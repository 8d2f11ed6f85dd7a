"""Times each feature beside its baseline: python benchmarks/run.py CHARTS [GROUP...] [--seed N]"""

import argparse
import sys
import tempfile
from pathlib import Path

from inputs import Inputs
from table import HEADER, Baseline, as_command, both, in_python, median, print_row
from timing import job, timed

import tabletruth

_FOR_THE_PIPELINE = 12
_BEAM_TOKENS = 48


def start(inputs: Inputs) -> None:
    print_row("`--help`", "", median(["-m", "tabletruth", "--help"]), None)
    print_row("`clean --method rules`", "1", *both("clean", inputs.sample(1), output="o.jsonl", method="rules"))


def clean(inputs: Inputs) -> None:
    pipeline = timed(job("model_baselines", "zero_shot", inputs.sample(_FOR_THE_PIPELINE)))
    for method, size in (("hybrid", 100), ("hybrid", 5000), ("rules", inputs.size), ("paper", _FOR_THE_PIPELINE)):
        scale = inputs.sentences(size) / inputs.sentences(_FOR_THE_PIPELINE) if method != "paper" else None
        ours = both("clean", inputs.sample(size), output="o.jsonl", method=method)
        label = f"{size:,} ({inputs.sentences(size):,} sentences)"
        print_row(f"`clean`, {method}", label, *ours, Baseline("pipeline", pipeline, scale))


def noise(inputs: Inputs) -> None:
    singly = timed(job("model_baselines", "gpt2", inputs.sample(16), 1))
    batched = timed(job("model_baselines", "gpt2", inputs.sample(128), 64))
    for size in (64, 640):
        baselines = Baseline("one at a time", singly, size / 16), Baseline("batches", batched, size / 128)
        print_row("`noise`, GPT-2", f"{size:,}", *both("noise", inputs.sample(size), output="o.jsonl"), *baselines)


def text(inputs: Inputs) -> None:
    for size in (100, 10_000):
        ours = both("noise", inputs.sample(size), output="o.jsonl", kind="number,entity,trend", share=0.3)
        print_row("`noise`, changed facts", f"{size:,}", *ours)
    for size in (100, 10_000):
        source = inputs.sample(size)
        command = median([*as_command("describe", source, output="o.jsonl"), "--overwrite"])
        print_row("`describe`", f"{size:,}", command, median(in_python("describe", source, "o.jsonl", overwrite=True)))


def build(inputs: Inputs) -> None:
    pandas = Baseline("pandas", median(job("data_baselines", "pandas_build", inputs.charts)))
    ours = both("build", inputs.charts, output="out", variants="original")
    print_row("`build`, original", f"{inputs.size:,} as files", *ours, pandas)
    for size in (1000, inputs.size):
        source = inputs.sample(size)
        others = (
            Baseline(name, median(job("data_baselines", f"{name}_build", source))) for name in ("pandas", "datatrove")
        )
        ours = both("build", source, output="out", variants="original")
        print_row("`build`, original", f"{size:,} as JSON Lines", *ours, *others)


def rebuild(inputs: Inputs, size: int = 2000) -> None:
    cache, folder = inputs.folder / "cache", inputs.folder / "rebuilt"
    first = timed(as_command("build", inputs.sample(size), output=folder), cache)
    command = timed(as_command("build", inputs.changed(size, 1), output=folder), cache)
    python = timed(in_python("build", inputs.changed(size, 2), folder), cache)
    print_row("`build`, all variants, 1% changed", f"{size:,}", command, python, Baseline("first build", first))


def scale(inputs: Inputs) -> None:
    for times in (1, 10):
        command = as_command("build", inputs.multiplied(times), output="out", variants="original,clean", method="rules")
        print_row("`build`, original and clean by rules", f"{times * inputs.size:,}", timed(command), None)


def files(inputs: Inputs) -> None:
    for rows in (100, 20_000):
        pandas = Baseline("pandas", median(job("data_baselines", "pandas_html", inputs.page(rows))))
        ours = both("scrape", "html", from_file=inputs.page(rows), output="o.jsonl")
        print_row("`scrape html`", f"{rows:,} rows", *ours, pandas)
    source, folder = inputs.sample(inputs.size), inputs.folder / "built"
    for name in ("convert", "filter"):
        print_row(f"`{name}`", f"{inputs.size:,}", *both(name, source, output="o.parquet"))
    tabletruth.build(source, folder, variants="original")
    for name in ("report", "verify"):
        print_row(f"`{name}`", f"{inputs.size:,}", *both(name, folder))
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from stand_in_hub import USER, StandInHub

    hub = StandInHub(lfs=True)
    environment = hub.environment(inputs.folder / "hub")
    theirs = timed(job("data_baselines", "push_to_hub", folder, f"{USER}/theirs"), **environment)
    hub.objects.clear()
    command = timed(as_command("publish", folder, f"{USER}/command"), **environment)
    hub.objects.clear()
    python = timed(in_python("publish", folder, f"{USER}/python"), **environment)
    hub.close()
    print_row("`publish`, to a loopback Hub", f"{inputs.size:,}", command, python, Baseline("`push_to_hub`", theirs))


def score(inputs: Inputs) -> None:
    for size in (100, 5000):
        packages = Baseline("the packages", median(job("data_baselines", "metric_packages", inputs.predictions(size))))
        ours = both("score", inputs.predictions(size), metrics="bleu,rouge,meteor")
        print_row("`score`, BLEU, ROUGE and METEOR", f"{size:,}", *ours, packages)


def t5(inputs: Inputs) -> None:
    folder, source = inputs.folder / "to-train", inputs.sample(48)
    tabletruth.build(inputs.sample(96), folder, variants="original", settings={"split.ratios": [1, 0, 0]})
    plain = Baseline("plain trainer", timed(job("model_baselines", "trainer", folder)))
    print_row("`train`, one epoch", "96", *both("train", folder, output="out", epochs=1), plain)
    plain = Baseline("plain `generate`", timed(job("model_baselines", "beam_search", source, _BEAM_TOKENS)))
    ours = both("generate", source, output="o.jsonl", model="google-t5/t5-small", max_target_tokens=_BEAM_TOKENS)
    print_row("`generate`", "48", *ours, plain)


GROUPS = {each.__name__: each for each in (start, clean, noise, text, build, rebuild, scale, files, score, t5)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charts", type=Path, help="Chart-to-Text's statista_dataset, as a folder or a tar file")
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--seed", type=int, default=2027, help="draws the samples")
    arguments = parser.parse_args()
    if not arguments.charts.exists() or not set(arguments.groups) <= GROUPS.keys():
        parser.error(f"give the corpus (make bench CHARTS=FOLDER), and only the groups {', '.join(GROUPS)}")
    with tempfile.TemporaryDirectory() as scratch:
        all_inputs = Inputs(arguments.charts, Path(scratch), arguments.seed)
        print(HEADER)
        for group in arguments.groups or GROUPS:
            GROUPS[group](all_inputs)
