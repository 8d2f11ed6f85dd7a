"""Rebuilds a chart folder as `original`, beside a plain pandas and datasets script.

python benchmarks/rebuild.py RECIPE FOLDER
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def with_pandas(folder: Path, output: str) -> None:
    """Read, filter, linearize, split and save, as a researcher would write it."""
    import pandas as pd
    from datasets import Dataset, DatasetDict

    rows = []
    for file in sorted(folder.glob("**/data/*.csv")):
        table = pd.read_csv(file, dtype=str, keep_default_na=False)
        cells = table.to_numpy().tolist()
        if cells and sum(cell in ("", "-") for row in cells for cell in row) <= 0.7 * table.size:
            title, summary = (
                (file.parents[1] / kind / f"{file.stem}.txt").read_text("utf-8").strip()
                for kind in ("titles", "captions")
            )
            text = f"{title} labels {' - '.join(table.columns)} values {' , '.join(map(' '.join, cells))}"
            rows.append(
                {"title": title, "header": list(table.columns), "rows": cells, "summary": summary, "input": text}
            )
    frame = pd.DataFrame(rows).drop_duplicates(["input", "summary"])
    first = Dataset.from_pandas(frame, preserve_index=False).train_test_split(0.3, seed=0)
    second = first["test"].train_test_split(0.5, seed=0)
    DatasetDict(train=first["train"], validation=second["train"], test=second["test"]).save_to_disk(output)


def measured(*arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a Python process that writes to a new folder."""
    with tempfile.TemporaryDirectory() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments, output], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{arguments} failed")
        return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    recipe, folder = sys.argv[1:3]
    if recipe == "--pandas":
        with_pandas(Path(folder), sys.argv[3])
        sys.exit()
    call = "import sys, tabletruth; tabletruth.build(sys.argv[1], sys.argv[3], input=sys.argv[2], variants='original')"
    runs = {
        "pandas and datasets": [__file__, "--pandas", folder],
        "tabletruth.build": ["-c", call, recipe, folder],
        "tabletruth build": ["-m", "tabletruth", "build", recipe, "--input", folder, "--variants", "original", "-o"],
    }
    for name, arguments in runs.items():
        seconds, megabytes = sorted(measured(*arguments) for _ in range(3))[1]
        print(f"{name:<24}{seconds:>6.1f} s {megabytes:>6.0f} MB")
