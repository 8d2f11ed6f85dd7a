"""Keeps upkeep of memory from taking over work that makes many small objects."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")
_MOST_REMEMBERED = 1 << 15  # each worker has its own, so more would cost hundreds of megabytes a core
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def remembered(function: Callable[[str], _T]) -> Callable[[str], _T]:
    """A bounded cache for what is asked of every token. `lru_cache` spends longer on its order than on the look-up."""

    class Results(dict[str, _T]):
        def __missing__(self, text: str) -> _T:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[text] = result = function(text)
            return result

    return Results().__getitem__


@contextmanager
def rare_collections() -> Iterator[None]:
    """Records hold no cycles, and searching them for some again and again takes a fifth of a build."""
    before = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if before[0] != OBJECTS_BETWEEN_COLLECTIONS:  # else it is another call's to undo, perhaps in another thread
            gc.set_threshold(*before)
