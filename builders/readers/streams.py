"""Opens a file as text that is hashed, unpacked and decoded as it is read."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from tabletruth.core import limits

DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_PACKED = tuple(DECOMPRESSORS)
_BLOCK = 1 << 16
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class _Watched(io.RawIOBase):
    """Counts the bytes that pass, and shows them to `watch`."""

    def __init__(self, source: Any, watch: Callable[[memoryview], object]) -> None:
        self._source, self._watch = source, watch
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._source.readinto(buffer)
        self.count += size
        self._watch(memoryview(buffer)[:size])
        return size


@contextmanager
def text_stream(path: Path | str, encoding: str, on_digest: Callable[[bytes], object]) -> Iterator[TextIO]:
    """Line ends stay as they are. `on_digest` gets the SHA-256 of the file, if the block ends without an error."""
    content = hashlib.sha256()
    with open(path, "rb") as file:
        stored = source = _Watched(file, content.update)
        if unpack := DECOMPRESSORS.get(Path(path).suffix.lower()):
            size = os.fstat(file.fileno()).st_size
            source = _Watched(unpack(stored), lambda _: limits.check_unpacking(source.count, size))
        with io.TextIOWrapper(io.BufferedReader(source, _BLOCK), encoding, newline="") as text:
            yield text
        for rest in iter(partial(file.read, _BLOCK), b""):
            content.update(rest)
    on_digest(content.digest())


def small_content(path: Path | str) -> bytes | None:
    """The bytes of a small, plain file, in as few system calls as can be: a corpus has 100,000 such. Else None."""
    if str(path).lower().endswith(_PACKED):
        return None
    descriptor = os.open(path, _READ_ONLY)
    try:
        content = os.read(descriptor, _BLOCK)
        while more := os.read(descriptor, _BLOCK):
            if len(content) >= _BLOCK:
                return None
            content += more
        return content
    finally:
        os.close(descriptor)


def whole_text(file: TextIO, start: str = "") -> str:
    """The rest of a file, after the `start` that has been read."""
    blocks, size = [start], len(start)
    for block in iter(partial(file.read, _BLOCK), ""):
        limits.check_whole_file(size := size + len(block))
        blocks.append(block)
    return "".join(blocks).removeprefix("\ufeff")


def pieces(file: TextIO) -> Iterator[str]:
    """The lines with their ends. One that is over the limit comes in several pieces."""
    return iter(partial(file.readline, limits.MAX_LINE + 1), "")


def numbered_lines(pieces: Iterator[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their ends. Of one that is over the limit, only the first piece."""
    for number, piece in enumerate(pieces, start=1):
        if line := piece.rstrip("\r\n").removeprefix("\ufeff"):
            if len(piece) > limits.MAX_LINE:
                line = piece
                while piece and piece[-1] not in "\r\n":
                    piece = next(pieces, "")
            if not line.isspace():
                yield number, line
