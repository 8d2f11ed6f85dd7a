"""The folder of a trained model: its weights, and a note of how it was trained."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.errors import OutputError
from tabletruth.core.files import locked, read_marked, write_json

NOTE = "training.json"
_FORMAT = "tabletruth-model"
_FORMAT_VERSION = 1


def read_note(folder: Path) -> dict[str, Any] | None:
    return read_marked(folder / NOTE, _FORMAT)


def fold_folder(parent: Path, fold: int | None) -> Path:
    return parent if fold is None else parent / f"fold-{fold}"


class ModelFolder:
    """`plan` is all that the weights depend on. A folder that holds another plan is never written to."""

    def __init__(self, path: Path, plan: dict[str, Any]) -> None:
        self.path, self.checkpoints = path, path / "checkpoints"
        self.note: dict[str, Any] = {"format": _FORMAT, "format_version": _FORMAT_VERSION, "plan": plan}

    @contextmanager
    def claimed(self) -> Iterator[None]:
        with locked(self.path, "training"):
            if earlier := read_note(self.path):
                self._check_plan(earlier)
            elif self.path.is_file() or (self.path.exists() and any(self.path.iterdir())):
                raise OutputError(f"{self.path}: holds files and is not a model of ours; use a new or empty folder")
            write_json(self.note, self.path / NOTE)
            yield

    @property
    def is_finished(self) -> bool:
        return "results" in self.note

    def last_checkpoint(self) -> Path | None:
        """The trainer writes its state last, so a checkpoint without one was cut short."""
        states = self.checkpoints.glob("checkpoint-*/trainer_state.json")
        whole = [state.parent for state in states if state.read_bytes().rstrip().endswith(b"\n}")]
        return max(whole, key=lambda folder: int(folder.name.rpartition("-")[2]), default=None)

    def finish(self, results: dict[str, Any]) -> None:
        self.note["results"] = results
        write_json(self.note, self.path / NOTE)
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _check_plan(self, earlier: dict[str, Any]) -> None:
        plan = self.note["plan"]
        changed = [key for key in plan if plan[key] != earlier["plan"].get(key)]
        if not changed:
            self.note = earlier
        elif "results" in earlier or self.last_checkpoint():
            key = changed[0]
            cause = "other records" if key == "data" else f"{key} {earlier['plan'].get(key)}, not {plan[key]}"
            raise OutputError(f"{self.path}: holds a model with {cause}; delete it, or use another -o")
