"""The folder of a trained model: its weights, and a note of how it was trained."""

import json
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.errors import InputError, OutputError
from tabletruth.core.files import locked, read_marked, write_json
from tabletruth.core.hashing import digest
from tabletruth.core.identity import table_key
from tabletruth.core.progress import log
from tabletruth.core.record import Record

NOTE = "training.json"
_TABLES = "trained_tables.txt"
_KEY_LENGTH = 16
_FORMAT = "tabletruth-model"
_FORMAT_VERSION = 1


def read_note(folder: Path) -> dict[str, Any] | None:
    note = read_marked(folder / NOTE, _FORMAT)
    if note and note["format_version"] > _FORMAT_VERSION:
        raise InputError(f"{folder}: was trained by a newer tabletruth; upgrade")
    return note


def fold_folder(parent: Path, fold: int) -> Path:
    return parent / f"fold-{fold}"


def fold_models(parent: Path) -> list[Path]:
    """Those that `--fold all` put there, in order."""
    folds = ((note["plan"].get("fold"), path) for path in parent.glob("fold-*") if (note := read_note(path)))
    return [path for _, path in sorted(each for each in folds if each[0] is not None)]


def trained_on(folder: Path, records: Iterable[Record]) -> list[Record]:
    """Those whose table the model has seen with a text, under whichever id."""
    if not (folder / _TABLES).is_file():
        return []
    keys = set((folder / _TABLES).read_text("utf-8").split())
    return [record for record in records if table_key(record)[:_KEY_LENGTH] in keys]


class ModelFolder:
    """`plan` is all that the weights depend on. A model with another plan goes onto the `shelf`, or else stays."""

    def __init__(self, path: Path, plan: dict[str, Any], shelf: Path | None = None) -> None:
        self.path, self.checkpoints, self._shelf = path, path / "checkpoints", shelf
        self.note: dict[str, Any] = {"format": _FORMAT, "format_version": _FORMAT_VERSION, "plan": plan}

    @contextmanager
    def claimed(self) -> Iterator[None]:
        with locked(self.path, "training"):
            self._make_room()
            if self._shelf and (kept := self._shelved(self._shelf, self.note)).is_dir() and not self.path.exists():
                kept.rename(self.path)
            if (earlier := read_note(self.path)) and not self._change_from(earlier):
                self.note = earlier
            else:
                write_json(self.note, self.path / NOTE)
            yield

    @property
    def is_finished(self) -> bool:
        return "results" in self.note

    def last_checkpoint(self) -> Path | None:
        steps = {path: path.name.removeprefix("checkpoint-") for path in self.checkpoints.glob("checkpoint-*")}
        whole = [path for path, step in steps.items() if step.isdecimal() and _is_whole(path)]
        return max(whole, key=lambda path: int(steps[path]), default=None)

    def finish(self, results: dict[str, Any], train: Iterable[Record]) -> None:
        keys = sorted({table_key(record)[:_KEY_LENGTH] for record in train})
        (self.path / _TABLES).write_text("\n".join(keys) + "\n", encoding="utf-8", newline="\n")
        self.note["results"] = results
        write_json(self.note, self.path / NOTE)
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _make_room(self) -> None:
        if not (earlier := read_note(self.path)):
            if self.path.is_file() or (self.path.exists() and any(self.path.iterdir())):
                raise OutputError(f"{self.path}: holds files and is not a model of ours; use a new or empty folder")
        elif change := self._change_from(earlier):
            if "results" not in earlier and not self.last_checkpoint():
                if self._shelf:  # nothing was saved, and an earlier model may need the place
                    shutil.rmtree(self.path)
                return
            if self._shelf is None:
                raise OutputError(f"{self.path}: holds a model with {change}; delete it, or use another -o")
            self._shelf.mkdir(exist_ok=True)
            shutil.rmtree(kept := self._shelved(self._shelf, earlier), ignore_errors=True)
            self.path.rename(kept)
            log.info(f"{self.path} held a model with {change}; that is now {kept}.")

    def _change_from(self, earlier: dict[str, Any]) -> str | None:
        plan, old = self.note["plan"], earlier["plan"]
        if (key := next((key for key in plan if plan[key] != old.get(key)), None)) is None:
            return None
        return "other records" if key == "data" else f"{key} {old.get(key)}, not {plan[key]}"

    def _shelved(self, shelf: Path, note: dict[str, Any]) -> Path:
        return shelf / f"{self.path.name}-{digest(json.dumps(note['plan'], sort_keys=True))[:12]}"


def _is_whole(checkpoint: Path) -> bool:
    """The trainer writes its state last, but after a power cut any of the files can be short."""
    from safetensors import SafetensorError, safe_open

    weights = list(checkpoint.glob("*.safetensors"))
    try:
        json.loads((checkpoint / "trainer_state.json").read_bytes())
        for file in weights:
            safe_open(file, "pt")
    except (OSError, ValueError, SafetensorError):
        return False
    others = ("optimizer.pt", "scheduler.pt", "rng_state.pth")
    return bool(weights) and all(zipfile.is_zipfile(checkpoint / name) for name in others)
