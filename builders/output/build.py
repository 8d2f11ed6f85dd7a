"""Opens a build folder for reading."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tabletruth.builders.output.folder import FORMAT_VERSION, MANIFEST, read_manifest
from tabletruth.core.errors import InputError
from tabletruth.core.record import Record
from tabletruth.core.schema import from_arrow


class Build:
    def __init__(self, folder: str | os.PathLike[str], manifest: dict[str, Any] | None = None) -> None:
        """`manifest` is that of a build which is being written."""
        self.folder = Path(folder).expanduser()
        needed = {"format_version", "recipe", "steps", "variants", *([] if manifest else ["files"])}
        if (manifest := manifest or read_manifest(self.folder)) is None or not needed <= manifest.keys():
            raise InputError(f"{folder}: is not a tabletruth build, or its {MANIFEST} is damaged")
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder}: was built by a newer tabletruth; upgrade")
        self.manifest = manifest

    @property
    def variant_names(self) -> list[str]:
        return list(self.manifest["variants"])

    def arrow_splits(self, variant: str) -> dict[str, Any]:
        """Each split as a memory-mapped `pyarrow.Table`, which is far quicker than its records."""
        import pyarrow as pa

        splits = self.manifest["variants"][variant]["splits"]
        return {split: pa.Table.from_batches(list(self.batches(variant, split, pa.memory_map))) for split in splits}

    def batches(self, variant: str, split: str, opener: Callable[[str], Any] | None = None) -> Iterator[Any]:
        """Read one by one, they take up no memory once they are done with; a mapped file's pages stay."""
        import pyarrow as pa

        folder = self.folder / variant / split
        try:
            for shard in sorted(folder.glob("data-*.arrow")) or [folder / "data.arrow"]:
                yield from pa.ipc.open_stream((opener or pa.OSFile)(str(shard)))
        except (OSError, pa.ArrowException):
            raise InputError(f"{folder}: is missing or damaged; build it again") from None

    def records(self, variant: str) -> list[Record]:
        return list(self.stream(variant))

    def stream(self, variant: str) -> Iterator[Record]:
        for split in self.manifest["variants"][variant]["splits"]:
            for batch in self.batches(variant, split):
                yield from from_arrow(batch)

    def reject_files(self) -> list[Path]:
        """Only the build's own; one that is being written has no list of files yet."""
        paths, listed = sorted((self.folder / "rejected").glob("*.jsonl")), self.manifest.get("files")
        return [path for path in paths if listed is None or f"rejected/{path.name}" in listed]

    def rejects(self) -> Iterator[dict[str, Any]]:
        return (reject for reject, _, _ in self.placed_rejects())

    def placed_rejects(self) -> Iterator[tuple[dict[str, Any], Path, int]]:
        """Each with its file, and the offset of its line."""
        for path in self.reject_files():
            with path.open("rb") as file:
                offset = 0
                for line in file:
                    yield json.loads(line), path, offset
                    offset += len(line)
