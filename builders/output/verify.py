"""Checks a build folder against its manifest."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from tabletruth.builders.output.build import Build
from tabletruth.builders.output.folder import CARD, REPORT
from tabletruth.core.hashing import file_digest
from tabletruth.core.identity import table_key
from tabletruth.core.record import Record
from tabletruth.core.schema import from_arrow
from tabletruth.core.text import counted


def problems(build: Build) -> list[str]:
    """None where the build is whole. Rows are read only from files that are as they were built."""
    return list(_of_files(build)) or list(_of_rows(build))


def changed_files(build: Build) -> Iterator[str]:
    """Or missing ones. Users may edit the card, and redo or delete the report."""
    for name, sha256 in build.manifest["files"].items():
        path = build.folder / name
        if name != REPORT and not (path.is_file() and (name == CARD or file_digest(path) == sha256)):
            yield name


def _of_files(build: Build) -> Iterator[str]:
    hashes = build.manifest["files"]
    for name in changed_files(build):
        yield f"{name} is {'not as it was built' if (build.folder / name).is_file() else 'missing'}"
    # The card's patterns would load these as rows.
    shards = (path.relative_to(build.folder).as_posix() for path in sorted(build.folder.glob("*/*/data-*.arrow")))
    splits = {f"{name}/{split}" for name, own in build.manifest["variants"].items() for split in own["splits"]}
    strays = (name for name in shards if name not in hashes or name.rpartition("/")[0] not in splits)
    yield from (f"{name} is not part of the build" for name in strays)


def _of_rows(build: Build) -> Iterator[str]:
    splits_of_id: dict[str, set[str]] = {}
    tables: dict[str, dict[str, str]] = {}  # for each table, an id in each of its splits
    for variant, listed in build.manifest["variants"].items():
        ids: Counter[str] = Counter()
        for split, rows in build.arrow_splits(variant).items():
            if len(rows) != (count := listed["splits"][split]):
                yield f"{variant}/{split} has {counted(len(rows), 'row')}, and the manifest says {count:,}"
            own = rows["id"].to_pylist()
            ids.update(own)
            if empty := [key for key, text in zip(own, rows["summary"].to_pylist(), strict=True) if not text.strip()]:
                yield f"{variant}/{split} has {counted(len(empty), 'record')} without text, such as {empty[0]}"
            # An id has the same table in every variant.
            if unseen := [index for index, key in enumerate(own) if key not in splits_of_id]:
                for record in _tables(rows if len(unseen) == len(own) else rows.take(unseen)):
                    tables.setdefault(table_key(record), {}).setdefault(split, record.id)
            for key in own:
                splits_of_id.setdefault(key, set()).add(split)
        if twice := [key for key, count in ids.items() if count > 1]:
            yield f"{variant} has {counted(len(twice), 'id')} more than once, such as {twice[0]}"
    if moved := [key for key, splits in splits_of_id.items() if len(splits) > 1]:
        yield f"leak: {counted(len(moved), 'id')} in more than one split, such as {moved[0]}"
    if leaks := [own for own in tables.values() if len(own) > 1]:
        example = " and ".join(f"{key} ({split})" for split, key in leaks[0].items())
        yield f"leak: {counted(len(leaks), 'table')} in more than one split, such as that of {example}"


def _tables(rows: Any) -> Iterator[Record]:
    """Records with no more than their key needs: turning all of a row into Python takes several times as long."""
    for at, (key, header, cells) in enumerate(
        zip(*(rows[name].to_pylist() for name in ("id", "header", "rows")), strict=True)
    ):
        yield Record(key, header=header, rows=cells) if header or cells else from_arrow(rows.slice(at, 1))[0]
