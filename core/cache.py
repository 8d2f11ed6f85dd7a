"""Raw model outputs on disk, so that no input is paid for twice."""

import json
import os
import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from zlib import crc32

from tabletruth.core.errors import OutputError
from tabletruth.core.hashing import digest
from tabletruth.core.progress import log

_TABLE = "CREATE TABLE IF NOT EXISTS checked (key TEXT PRIMARY KEY, value BLOB, checksum INTEGER) WITHOUT ROWID"
# Other errors, such as a full disk, say nothing against the file.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tabletruth"


class ResultCache:
    """JSON values by input. The signature names all else that they depend on. What is damaged is computed again."""

    def __init__(self, *signature: object) -> None:
        self._path = cache_folder() / "results" / f"{digest(*signature)[:24]}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._database: sqlite3.Connection | None = None
        self._run(lambda database: None)

    def get(self, key: object) -> Any:
        hashed, query = _hashed(key), "SELECT CAST(value AS BLOB), CAST(checksum AS INTEGER) FROM checked WHERE key = ?"
        value, checksum = self._run(lambda database: database.execute(query, (hashed,)).fetchone()) or (None, None)
        return json.loads(value) if value and checksum == _checksum(hashed, value) else None

    def save(self, results: Mapping[Any, Any]) -> None:
        """Commits at once: what a killed run had saved is not computed again."""
        values = {_hashed(key): json.dumps(value).encode() for key, value in results.items()}
        rows = [(key, value, _checksum(key, value)) for key, value in values.items()]

        def insert(database: sqlite3.Connection) -> None:
            with database:
                database.executemany("INSERT OR REPLACE INTO checked VALUES (?, ?, ?)", rows)

        self._run(insert)

    def close(self) -> None:
        if database := getattr(self, "_database", None):
            database.close()
        self._database = None

    __del__ = close

    def _run(self, work: Callable[[sqlite3.Connection], Any], may_start_anew: bool = True) -> Any:
        try:
            if self._database is None:
                self._database = sqlite3.connect(self._path, timeout=60, check_same_thread=False)
                self._database.execute(_TABLE)
            return work(self._database)
        except (sqlite3.Error, UnicodeDecodeError) as error:  # the second is from a message that quotes the damage
            self.close()
            is_damage = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE
            if not (may_start_anew and (is_damage or "readonly" in str(error))):
                raise OutputError(f"{self._path}: {error}; free some space, or set XDG_CACHE_HOME") from error
        log.warning(f"The cache {self._path} was damaged, so its results are computed again.")
        for ending in ("", "-journal"):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)
        return self._run(work, may_start_anew=False)


def _hashed(key: object) -> str:
    return digest(json.dumps(key))[:32]


def _checksum(key: str, value: bytes) -> int:
    return crc32(key.encode() + value)
