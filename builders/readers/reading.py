"""What every reader is handed: the options, and file access that hashes what it opens."""

import hashlib
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal, TextIO

from tabletruth.builders.readers.streams import small_content, text_stream, whole_text
from tabletruth.core.errors import InputError, RecordError, first_line
from tabletruth.core.hashing import digest, file_digest
from tabletruth.core.limits import bounded
from tabletruth.core.progress import log
from tabletruth.core.record import SPLIT_NAMES, Record, Reject
from tabletruth.core.settings import Encoding, Settings

Layout = Literal["charts", "obeid", "ta2ts", "linearized", "totto", "vistext", "records", "tables", "hub"]
FileType = Literal["jsonl", "json", "parquet", "arrow", "csv", "tsv", "xlsx"]
Item = Record | Reject

_FILE_FAULTS = (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error, RecordError)
_DIGEST_SIZE = 32
_LONGEST_MESSAGE = 1000
SPLIT_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(SPLIT_NAMES)})(?![a-z])")


class ReadSettings(Settings):
    path: str = ""
    format: Literal["auto", Layout, FileType] = "auto"
    name: str | None = None
    config: str | None = None
    encoding: Encoding = "utf-8"
    text: Literal["tokenised", "original"] = "tokenised"
    id_column: str | None = None
    title_column: str | None = None
    table_column: str | None = None
    summary_column: str | None = None
    domain: str | None = None
    licence: str | None = None

    @property
    def named_columns(self) -> dict[str, str]:
        """The user's column for each of our fields that has one."""
        named = {
            "id": self.id_column,
            "title": self.title_column,
            "table": self.table_column,
            "summary": self.summary_column,
        }
        return {field: column for field, column in named.items() if column}


class Reading:
    """One pass over one input."""

    def __init__(self, settings: ReadSettings, needs_table: bool = True) -> None:
        self.settings = settings
        self.needs_table = needs_table
        self.path = Path(settings.path).expanduser()
        self.named_columns = settings.named_columns
        self.layouts: set[str] = set()
        self.is_parted = False
        # Kept small: a corpus may have a million files.
        self._digests = bytearray()
        self._hashed_paths: set[int] = set()
        self._warned: set[str] = set()

    def text(self, path: Path | str) -> str:
        """A file's text, line ends as they are."""
        try:
            if (content := small_content(path)) is not None:
                self._note(path, hashlib.sha256(content).digest())
                return content.decode(self.settings.encoding).removeprefix("\ufeff")
        except _FILE_FAULTS as error:
            raise self._fault(path, error) from error
        with self.stream(path) as file:
            return whole_text(file)

    @contextmanager
    def stream(self, path: Path | str) -> Iterator[TextIO]:
        """A file to read in parts. Whatever goes wrong in the block is taken for a fault of the file."""
        try:
            with text_stream(path, self.settings.encoding, partial(self._note, path)) as file:
                yield file
        except _FILE_FAULTS as error:
            raise self._fault(path, error) from error

    def _fault(self, path: Path | str, error: Exception) -> InputError:
        if isinstance(error, UnicodeError):
            return InputError(
                f"{path}: not {self.settings.encoding} text ({getattr(error, 'reason', error)}); "
                "name its encoding with --encoding, such as cp1252 or utf-16"
            )
        return InputError(f"{path}: {getattr(error, 'strerror', None) or first_line(error)}")

    def _note(self, path: Path | str, sha256: bytes) -> None:
        if (key := hash(str(path))) not in self._hashed_paths:
            self._hashed_paths.add(key)
            self._digests += sha256

    def prose(self, path: Path | str) -> str:
        """A title or a summary, the same whichever system saved it."""
        return _with_plain_ends(self.text(path)).strip()

    def lines(self, path: Path | str) -> list[str]:
        """Blank ones too. Unlike `splitlines`, only a line end ends one."""
        return _with_plain_ends(self.text(path)).split("\n")

    def opened(self, path: Path) -> Path:
        """Notes a file that a library will open."""
        self._note(path, bytes.fromhex(file_digest(path)))
        return path

    def note_splits(self, splits: Iterable[str | None]) -> None:
        """An input that is itself parted into splits overrules a `split` column, which may date from before that."""
        self.is_parted = len(set(splits) - {None}) > 1

    def place(self, path: Path | str) -> str:
        """A file's name from the input down, so that no local folder ends up in a build."""
        path = Path(path)
        return path.relative_to(self.path).as_posix() if self.path in path.parents else path.name

    def unreadable(self, place: str, error: InputError, raw: str | None = None) -> Reject:
        cause = str(error)
        if not isinstance(error, RecordError):
            cause = cause.removeprefix(f"{self.path}/" if self.path.is_dir() else f"{self.path.parent}/")
        message = bounded(cause.removeprefix(f"{place}: "), _LONGEST_MESSAGE).encode(errors="backslashreplace").decode()
        raw = raw and bounded(raw).encode(errors="backslashreplace").decode()
        return Reject("read", "unreadable", message, place=place, raw=raw)

    def warn_once(self, kind: str, message: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            log.warning(message)

    @property
    def sha256(self) -> str | None:
        """The file's hash or, where several were read, a hash of theirs; None for records that came from memory."""
        listed = self._digests.hex("\x1f", _DIGEST_SIZE)  # as `digest` joins its parts
        return digest(listed) if len(self._digests) > _DIGEST_SIZE else listed or None


def _with_plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_in_name(name: str) -> str | None:
    """The split that a file's or folder's name tells, as `val_c2t_big.csv` does."""
    splits = {SPLIT_NAMES[word] for word in SPLIT_WORD.findall(name.lower())}
    return splits.pop() if len(splits) == 1 else None


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts 2 before 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]
