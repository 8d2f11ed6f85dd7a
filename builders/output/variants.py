"""Saves one variant as Arrow splits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.hashing import digest
from tabletruth.core.record import STANDARD_SPLITS, TRAIN, Record
from tabletruth.core.schema import to_dataset


def dataset_dict(records: Sequence[Record], columns: Sequence[str] = ()) -> Any:
    """The records by split. A split without rows is left out, since it would break its whole config."""
    from datasets import DatasetDict

    by_split: dict[str, list[Record]] = {name: [] for name in STANDARD_SPLITS}
    for record in records:
        by_split.setdefault(record.split or TRAIN, []).append(record)
    return DatasetDict({name: to_dataset(rows, columns) for name, rows in by_split.items() if rows})


def save_variant(records: Sequence[Record], folder: Path) -> dict[str, Any]:
    """Returns the number of rows in each split, and a hash of them all."""
    splits = dataset_dict(records)
    with _without_progress_bars():
        splits.save_to_disk(folder)
    return {
        "splits": {name: len(split) for name, split in splits.items()},
        "content_hash": digest(*(f"{name} {split._fingerprint}" for name, split in splits.items())),
    }


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    import datasets

    was_enabled = datasets.is_progress_bar_enabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if was_enabled:
            datasets.enable_progress_bars()
