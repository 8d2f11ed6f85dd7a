"""Raw model outputs on disk, so that no input is paid for twice."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabletruth.core.errors import OutputError
from tabletruth.core.hashing import digest


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tabletruth"


class ResultCache:
    """JSON values by input. The signature names all else that they depend on."""

    def __init__(self, *signature: object) -> None:
        self._path = cache_folder() / "results" / f"{digest(*signature)[:24]}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._clear_errors():
            self._database = sqlite3.connect(self._path, timeout=60)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID"
            )

    def get(self, key: object) -> Any:
        with self._clear_errors():
            row = self._database.execute("SELECT value FROM results WHERE key = ?", (_hashed(key),)).fetchone()
        return json.loads(row[0]) if row else None

    def save(self, results: Mapping[Any, Any]) -> None:
        """Commits at once: what a killed run had saved is not computed again."""
        rows = [(_hashed(key), json.dumps(value)) for key, value in results.items()]
        with self._clear_errors(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise OutputError(f"{self._path}: {error}; free some space or delete this cache file") from error


def _hashed(key: object) -> str:
    return digest(json.dumps(key))[:32]
