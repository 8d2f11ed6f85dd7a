"""Writes a file whole or not at all, and a folder by one job at a time."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.errors import OutputError

PathLike = str | os.PathLike[str]


@contextmanager
def replaced_file(path: Path) -> Iterator[Path]:
    """Gives a path beside this one, whose file takes its place if the block ends without an error."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(values: object, path: Path) -> None:
    with replaced_file(path) as draft:
        draft.write_text(json.dumps(values, indent=2) + "\n", encoding="utf-8", newline="\n")


def read_marked(path: Path, format: str) -> dict[str, Any] | None:
    """A JSON file of ours, which names its format; None for any other file, or none."""
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return values if isinstance(values, dict) and values.get("format") == format else None


@contextmanager
def locked(folder: Path, job: str) -> Iterator[None]:
    """Lets one job at a time write a folder. The lock lies beside it, and ends with its process."""
    from filelock import FileLock, Timeout

    path = folder.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_name(f".{path.name}.tabletruth-lock")).acquire(blocking=False)
    except Timeout:
        raise OutputError(f"{folder}: another {job} is writing it; wait for that one or use another -o") from None
    with lock:
        yield
