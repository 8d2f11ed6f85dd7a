"""Writes a file whole or not at all, and a folder by one job at a time."""

import errno
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tabletruth.core.errors import OutputError

PathLike = str | os.PathLike[str]

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def naming_if_full(path: Path) -> Iterator[None]:
    """A failed write does not say which file it was to."""
    try:
        yield
    except OSError as error:
        if error.errno is None or error.errno not in _NO_ROOM or error.filename:
            raise
        raise OutputError(f"{path}: {os.strerror(error.errno)}; free some space, and run it again") from error


@contextmanager
def replaced_file(path: Path) -> Iterator[Path]:
    """Gives a path beside this one, whose file takes its place if the block ends without an error."""
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    draft = real.with_name(f".{real.name}.{os.getpid()}-{threading.get_native_id()}.part")
    try:
        with naming_if_full(path):
            yield draft
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


def remove_dead_drafts(path: Path) -> None:
    """Those that killed runs left, each up to the size of the file."""
    if os.name != "posix":  # elsewhere `kill` does more than ask
        return
    real = path.resolve()
    draft = re.compile(rf"\.{re.escape(real.name)}\.(\d{{1,9}})-\d+\.part")
    with suppress(OSError):  # another user's process or file
        for found in filter(None, map(draft.fullmatch, os.listdir(real.parent))):
            try:
                os.kill(int(found[1]), 0)
            except ProcessLookupError:
                real.with_name(found[0]).unlink()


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
