"""Replaces a build folder whole or not at all, and never a folder that is not a build."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.errors import OutputError
from tabletruth.core.files import locked, naming_if_full, read_marked
from tabletruth.core.hashing import file_digest

MANIFEST = "manifest.json"
CARD = "README.md"
REPORT = "report.html"
FORMAT = "tabletruth-build"
FORMAT_VERSION = 1
ANNOTATION_PLAN = "annotation.json"
REJECTS_SUFFIX = ".rejected.jsonl"
# What `datasets` and file managers leave in a folder, and nobody will miss.
_LITTER = re.compile(r"cache-.*\.arrow|tmp\w{8}|\.DS_Store|Thumbs\.db|desktop\.ini")


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """The folder's manifest, or None where the folder is not one of our builds."""
    return read_marked(folder / MANIFEST, FORMAT)


def is_build(folder: Path) -> bool:
    return read_manifest(folder) is not None


def file_hashes(folder: Path) -> dict[str, str]:
    return {name: file_digest(folder / name) for name in _file_names(folder)}


class BuildFolder:
    def __init__(self, path: Path) -> None:
        self._given = path
        self.path = path.expanduser().resolve()
        if _holds_working_directory(self.path):
            raise OutputError(f"{path}: a build replaces its whole folder, so it cannot be the current one; use -o DIR")
        if outer := next(filter(is_build, self.path.parents), None):
            raise OutputError(f"{path}: is inside the build {outer}, which a rebuild replaces whole; use another -o")
        self._new, self._old = (self.path.with_name(f".{self.path.name}.tabletruth-{role}") for role in ("new", "old"))

    @contextmanager
    def replaced(self) -> Iterator[Path]:
        """Gives an empty folder beside this one, which takes its place if the block ends without an error."""
        with locked(self._given.expanduser(), "build"):
            self._finish_swap()
            self._check_replaceable()
            self._new.mkdir()
            try:
                with naming_if_full(self._given):
                    yield self._new
                    _flush(self._new)
                self._check_replaceable()  # hours may have passed
            except BaseException:
                shutil.rmtree(self._new, ignore_errors=True)
                raise
            if self.path.exists():
                self.path.rename(self._old)
            self._new.rename(self.path)
            self._finish_swap()

    def _finish_swap(self) -> None:
        """Clears up after any earlier run. The old folder is moved only once the new one is whole."""
        if self._old.exists() and not self.path.exists():
            (self._new if is_build(self._new) else self._old).rename(self.path)
        for leftover in (self._new, self._old):
            if leftover.exists():
                shutil.rmtree(leftover)

    def _check_replaceable(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise OutputError(f"{self._given}: is a file, and a build is a folder; use another -o")
        names = [name for name in _file_names(self.path) if not _LITTER.fullmatch(name.rpartition("/")[2])]
        manifest = read_manifest(self.path)
        if manifest is None:
            if names:
                raise OutputError(
                    f"{self._given}: holds files and is not a tabletruth build; use a new or empty folder"
                )
            return
        if manifest.get("format_version", 0) > FORMAT_VERSION:
            raise OutputError(f"{self._given}: was built by a newer tabletruth; upgrade, or use another -o")
        ours = manifest.get("files", {})
        for name in names:
            edited = name == CARD and file_digest(self.path / name) != ours.get(name)
            if edited or (name not in ours and name not in (MANIFEST, REPORT)):
                cause = "was edited" if edited else "is not part of the build"
                raise OutputError(f"{self._given / name}: {cause}, and a rebuild would delete it; move it out first")


def _holds_working_directory(folder: Path) -> bool:
    try:
        return Path.cwd().is_relative_to(folder)
    except FileNotFoundError:  # it was deleted, as a rebuild does to a shell inside the build
        return False


def _file_names(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _flush(folder: Path) -> None:
    """Puts the new build on the disk before the old one is deleted."""
    for name in _file_names(folder):
        with (folder / name).open("rb+") as file:
            os.fsync(file.fileno())
