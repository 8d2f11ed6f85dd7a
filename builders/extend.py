"""Adds new records to an earlier build, whose own records stay as they are."""

import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from tabletruth.builders.groups import group_keys
from tabletruth.builders.ids import renamed
from tabletruth.builders.keys import Cause, Keys
from tabletruth.builders.output.build import Build
from tabletruth.builders.output.verify import changed_files
from tabletruth.builders.split import most_held_out
from tabletruth.core.errors import InputError
from tabletruth.core.files import replaced_file
from tabletruth.core.hashing import bytes_digest, digest
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.spool import Spool
from tabletruth.core.text import fold

STEP = "extend"


class EarlierBuild:
    def __init__(self, folder: Path, keys_of: Callable[[Record], Keys]) -> None:
        self._build = build = Build(folder)
        self.manifest = build.manifest
        self._reopened: set[str] = set()
        if changed := next((name for name in changed_files(build) if name.endswith(".arrow")), None):
            raise InputError(f"{folder / changed}: is missing or not as it was built, so the build cannot be extended")
        self.records: Spool[Record] = Spool()
        self._keys: list[Keys] = []
        self._known: dict[str, str] = {}
        seen: set[str] = set()
        for record in chain(*map(build.stream, ["original"] if self._has("original") else build.variant_names)):
            if record.id not in seen:
                seen.add(record.id)
                self.records.append(record)
                self._keys.append(keys := keys_of(record))
                for name in _names(record, keys):
                    self._known.setdefault(name, record.id)

    def variant(self, name: str) -> Iterator[Record]:
        """The records that it keeps."""
        records = self._build.stream(name) if self._has(name) else ()
        return (record for record in records if name != "clean" or record.id not in self._reopened)

    def note_if_built(self, record: Record, keys: Keys) -> None:
        """Sets aside a table that the build has under that title or with that text."""
        if old := next(filter(None, map(self._known.get, _names(record, keys))), None):
            keys.set_aside = Cause(STEP, "already_built", f"its table is in the build, as {old}")

    def rename(self, records: list[Keys]) -> None:
        """Gives a new record another id, where an old one has its own."""
        new = [*self._keys, *(record for record in records if not record.set_aside)]
        for index, name in renamed([record.id for record in new]).items():
            new[index].id = name

    def regroup(self, records: list[Keys], by_entity: bool) -> None:
        """A new record joins its group's split, whatever the seed and the ratios are now."""
        groups = group_keys([*self._keys, *records], by_entity)
        settled = most_held_out(zip(groups, self._keys, strict=False))
        for record, group in zip(records, groups[len(self._keys) :], strict=True):
            if group in settled:
                record.split, record.fold = settled[group].split, settled[group].fold

    def reopened(self, ids: set[str], reason: str) -> list[Record]:
        """Takes these records out of `clean`, with all that have a verdict for `reason`, and gives their originals."""
        if not self._has("original"):
            log.warning("The build has no original variant, so overrides reach only its new records.")
            return []
        emptied = (each for each in self._build.rejects() if each["step"] == "clean")
        ids = ids | {each["id"] for each in emptied if any(one["reason"] == reason for one in each["verdicts"])}
        ids |= {each.id for each in self.variant("clean") if any(one.reason == reason for one in each.verdicts)}
        self._reopened = ids
        return [record for record in self.records if record.id in ids]

    def carry_rejects(self, folder: Path) -> None:
        """Puts the earlier rejects before the new ones, but for those that hold nothing of their own."""
        for old in (path for path in self._build.reject_files() if path.stem != STEP):
            new, written = folder / old.name, set()
            new.touch()
            with replaced_file(new) as draft, draft.open("wb") as file, old.open("rb") as olds, new.open("rb") as news:
                for line in chain((line for line in olds if self._still_holds(json.loads(line))), news):
                    if (key := bytes_digest(line)) not in written:
                        written.add(key)
                        file.write(line)
            if not written:
                new.unlink()

    def _has(self, variant: str) -> bool:
        return variant in self._build.variant_names

    def _still_holds(self, reject: dict[str, Any]) -> bool:
        is_failed_target = reject["step"] == "read" and reject["reason"] != "unreadable"
        return not is_failed_target and not (reject["step"] == "clean" and reject["id"] in self._reopened)

    @property
    def history(self) -> list[dict[str, Any]]:
        """How each earlier part of the build was made, the oldest first."""
        own = {key: self.manifest[key] for key in ("tabletruth", "recipe", "inputs", "models", "split_method", "steps")}
        return [*self.manifest.get("earlier", []), own]


def _names(record: Record, keys: Keys) -> list[str]:
    """Two stations may have one forecast, and then they are two records."""
    return [digest(keys.table, fold(text).casefold())[:32] for text in (record.title, *record.references[:1])]
