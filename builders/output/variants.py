"""Saves one variant as Arrow splits, in the layout of `save_to_disk`, without holding its records."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tabletruth.core.files import write_json
from tabletruth.core.hashing import digest
from tabletruth.core.record import STANDARD_SPLITS, TRAIN, Record
from tabletruth.core.schema import BATCH, arrow_schema, to_batch
from tabletruth.core.windows import windows

_SHARD = "data-00000-of-00001.arrow"


def by_split(records: Iterable[Record]) -> dict[str, list[Record]]:
    """A split without rows is left out, since it would break its whole config."""
    parts: dict[str, list[Record]] = {name: [] for name in STANDARD_SPLITS}
    for record in records:
        parts.setdefault(_split_of(record), []).append(record)
    return {name: own for name, own in parts.items() if own}


def save_variant(records: Iterable[Record], folder: Path) -> dict[str, Any] | None:
    """Returns the number of rows in each split, and a hash of them all. Without records it writes nothing."""
    import pyarrow as pa

    writers: dict[str, Any] = {}
    counts = dict.fromkeys(STANDARD_SPLITS, 0)
    contents: dict[str, Any] = {}

    def counted_split(record: Record) -> str:
        split = _split_of(record)
        counts[split] = counts.get(split, 0) + 1
        return split

    with ExitStack() as stack:
        # A split's batches, and so its hash, must not depend on how the other splits' records lie between its own.
        for own in windows(records, BATCH, kind_of=counted_split):
            if (split := _split_of(own[0])) not in writers:
                (folder / split).mkdir(parents=True)
                file = stack.enter_context((folder / split / _SHARD).open("wb"))
                writers[split] = stack.enter_context(pa.ipc.new_stream(file, arrow_schema()))
            writers[split].write_batch(batch := to_batch(own))
            contents.setdefault(split, hashlib.sha256()).update(batch.serialize())
    if not writers:
        return None
    prints = {split: contents[split].hexdigest()[:32] for split in counts if split in writers}
    for split, fingerprint in prints.items():
        write_json(_state(fingerprint), folder / split / "state.json")
        write_json({}, folder / split / "dataset_info.json")  # `datasets` reads the features off the schema
    write_json({"splits": list(prints)}, folder / "dataset_dict.json")
    return {
        "splits": {split: counts[split] for split in prints},
        "content_hash": digest(*(f"{split} {fingerprint}" for split, fingerprint in prints.items())),
    }


def _split_of(record: Record) -> str:
    return record.split or TRAIN


def _state(fingerprint: str) -> dict[str, Any]:
    unformatted: dict[str, Any] = {
        "_format_columns": None,
        "_format_kwargs": {},
        "_format_type": None,
        "_output_all_columns": False,
    }
    return {"_data_files": [{"filename": _SHARD}], "_fingerprint": fingerprint, **unformatted, "_split": None}
