"""What a researcher would write in place of the steps without a model. Each sets up, and returns the work to time."""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Work = Callable[[], object]


def _is_dense(rows: list[list[str]]) -> bool:
    values = [cell.strip().lower() for row in rows for cell in row[1:]]
    empty, zeros = sum(cell in ("", "-", "nan", "n/a") for cell in values), sum(cell in ("0", "0.0") for cell in values)
    return bool(values) and empty <= 0.7 * len(values) and zeros <= 0.9 * len(values)


def _linearized(title: str, header: list[str], rows: list[list[str]]) -> str:
    return f"{title} labels {' - '.join(header)} values {' , '.join(map(' '.join, rows))}"


def _split(rows: list[list[str]]) -> str:
    """By the table, so that equal ones share a split."""
    draw = zlib.crc32(" ".join(map(" ".join, rows)).lower().encode()) % 100
    return "train" if draw < 70 else "validation" if draw < 85 else "test"


def pandas_build(source: str) -> Work:
    import pandas as pd
    from datasets import Dataset, DatasetDict

    def chart(file: Path) -> dict[str, Any]:
        table = pd.read_csv(file, dtype=str, keep_default_na=False)
        title, summary = (
            (file.parents[1] / kind / f"{file.stem}.txt").read_text("utf-8").strip() for kind in ("titles", "captions")
        )
        return {"title": title, "header": list(table.columns), "rows": table.to_numpy().tolist(), "summary": summary}

    def work() -> None:
        if Path(source).is_dir():
            frame = pd.DataFrame(map(chart, sorted(Path(source).glob("**/data/*.csv"))))
        else:
            frame = pd.read_json(source, lines=True, dtype=False)
        frame = frame[frame["rows"].map(_is_dense)]
        frame["input"] = list(map(_linearized, frame["title"], frame["header"], frame["rows"]))
        frame = frame.drop_duplicates(["input", "summary"])
        parts = frame.groupby(frame["rows"].map(_split))
        DatasetDict({name: Dataset.from_pandas(part, preserve_index=False) for name, part in parts}).save_to_disk("out")

    return work


def datatrove_build(source: str) -> Work:
    """One task with a set of what it has seen, which is quicker than datatrove's three stages of deduplication."""
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.filters import LambdaFilter
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import ParquetWriter

    seen = set()

    def is_kept(document: Any) -> bool:
        own = document.metadata
        own |= {"input": _linearized(own["title"], own["header"], own["rows"]), "split": _split(own["rows"])}
        is_new = (key := hash((own["input"], document.text))) not in seen
        seen.add(key)
        return is_new and _is_dense(own["rows"])

    steps = [
        JsonlReader(str(Path(source).parent), text_key="summary"),
        LambdaFilter(is_kept),
        ParquetWriter("out", output_filename="${split}/${rank}.parquet"),
    ]
    return LocalPipelineExecutor(steps, logging_dir="logs").run


def pandas_html(page: str) -> Work:
    import pandas as pd

    def work() -> None:
        tables = pd.read_html(page, flavor="lxml", encoding="utf-8")
        Path("out.jsonl").write_text("\n".join(table.to_json(orient="split") for table in tables), encoding="utf-8")

    return work


def push_to_hub(build: str, repo: str) -> Work:
    from datasets import load_from_disk

    return lambda: load_from_disk(f"{build}/original").push_to_hub(repo, "original", private=True)


def metric_packages(source: str) -> Work:
    """BLEU, ROUGE and METEOR, without intervals."""
    from nltk.translate.meteor_score import meteor_score
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu import corpus_bleu

    def work() -> None:
        rows = list(map(json.loads, Path(source).read_text("utf-8").splitlines()))
        corpus_bleu([row["prediction"] for row in rows], [[row["summary"] for row in rows]], force=True)
        rouge, no_synonyms = RougeScorer(["rouge2", "rougeL"]), SimpleNamespace(synsets=lambda word: [])
        for row in rows:
            rouge.score(row["summary"], row["prediction"])
            meteor_score([row["summary"].split()], row["prediction"].split(), wordnet=no_synonyms)

    return work
