"""A list of records that moves to the disk as it grows."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, TypeVar, overload

from tabletruth.core.errors import OutputError
from tabletruth.core.record import Record, Reject
from tabletruth.core.windows import size_of

Item = TypeVar("Item", bound=Record | Reject)

# Writing a record out takes as long as filtering it, so a corpus of the usual size stays in memory.
BYTES_IN_MEMORY = 250_000_000


class Spool(Sequence[Item]):
    """What does not fit in memory goes to a temporary file that has no name, so even a kill leaves nothing behind."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._held: list[Item | int] = []  # a number is a place in the file
        self._room, self._end = BYTES_IN_MEMORY, 0
        self._file: IO[bytes] | None = None
        self._is_at_end = True
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        self._held.append(self._stored(item))

    def __setitem__(self, index: int, item: Item) -> None:
        self._held[index] = self._stored(item)

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[Item]:
        return map(self._loaded, self._held)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return list(map(self._loaded, self._held[index]))
        return self._loaded(self._held[index])

    def __del__(self) -> None:
        if self._file:
            self._file.raw.close()  # type: ignore[attr-defined]  # unflushed: nobody will read the rest

    def _stored(self, item: Item) -> Item | int:
        if self._room > 0:
            self._room -= size_of(item)
            return item
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            if not self._is_at_end:
                self._file.seek(self._end)
            start, self._is_at_end = self._end, True
            self._end += self._file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        except OSError as error:
            raise _no_room(error) from error
        return start

    def _loaded(self, held: Item | int) -> Item:
        if not isinstance(held, int):
            return held
        assert self._file
        try:
            self._file.seek(held)
        except OSError as error:  # it writes what was waiting
            raise _no_room(error) from error
        self._is_at_end = False
        item: Item = pickle.load(self._file)
        return item


def _no_room(error: OSError) -> OutputError:
    return OutputError(f"{tempfile.gettempdir()}: {error.strerror}; free some space, or set TMPDIR to another folder")
