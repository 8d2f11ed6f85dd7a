"""Reads any input into records. Each layout has a module; this one recognises which is at hand."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tabletruth.builders.output.folder import is_build
from tabletruth.builders.readers.charts import is_chart_folder, read_charts
from tabletruth.builders.readers.files import read_file
from tabletruth.builders.readers.folders import is_saved_dataset, read_folder, read_saved_dataset
from tabletruth.builders.readers.hub import is_hub_name, read_hub
from tabletruth.builders.readers.obeid import obeid_files, read_obeid
from tabletruth.builders.readers.reading import Item, Reading, split_in_name
from tabletruth.builders.readers.ta2ts import read_ta2ts, ta2ts_files
from tabletruth.core.errors import InputError
from tabletruth.core.hashing import digest
from tabletruth.core.progress import log, progress
from tabletruth.core.record import Record


def read(reading: Reading) -> Iterator[Item]:
    """Every record of the input in order, with a Reject in the place of each one that cannot be read."""
    first, any_read = None, False
    with progress("Reading", "records") as bar:
        for item in described(_items(reading), reading):
            first, any_read = first or item, any_read or isinstance(item, Record)
            bar.update()
            yield item
    if first is None:
        raise InputError(f"{reading.settings.path}: holds no records")
    if not any_read and not isinstance(first, Record):
        raise InputError(f"{first.place}: {first.message}")


def described(items: Iterable[Item], reading: Reading) -> Iterator[Item]:
    """Fills in what the options say of the whole input, and the references and id of a record that has none."""
    settings = reading.settings
    replaced: list[str | None] = []
    for item in items:
        if isinstance(item, Record):
            if settings.licence:
                if (stated := item.source.licence) not in (None, settings.licence, *replaced):
                    replaced.append(stated)
                    log.warning(f"The licence {settings.licence} takes the place of {stated}, which records state.")
                item.source = replace(item.source, licence=settings.licence)
            item.domain = item.domain or settings.domain
            if not item.references and item.has_text:
                item.references = [item.summary]
            if not item.id:
                content = digest(item.title, item.header, item.rows or item.input, item.summary)[:16]
                item.id = f"{settings.name}/{content}" if settings.name else content
        yield item


def check_exists(reading: Reading) -> None:
    if not (reading.settings.path and reading.path.exists()) and not _is_on_the_hub(reading):
        raise InputError(f"{reading.settings.path or repr('')}: no such file or folder")


def _is_on_the_hub(reading: Reading) -> bool:
    return reading.settings.format == "hub" or (not reading.path.exists() and is_hub_name(reading.settings.path))


def _items(reading: Reading) -> Iterator[Item]:
    path, wanted = reading.path, reading.settings.format
    if _is_on_the_hub(reading):
        return read_hub(reading)
    check_exists(reading)
    if is_build(path) or is_saved_dataset(path):
        return read_saved_dataset(path, reading)
    corpora = (
        ("charts", _chart_folder, read_charts),
        ("obeid", _obeid_root, read_obeid),
        ("ta2ts", _ta2ts_root, read_ta2ts),
    )
    for layout, find, reader in corpora:
        if wanted in {"auto", layout} and (root := find(reading)):
            reading.layouts.add(layout)
            return reader(root, reading)
        if wanted == layout:
            raise InputError(f"{path}: does not have the '{layout}' layout; leave out --format to have it recognised")
    return read_folder(path, reading) if path.is_dir() else read_file(path, reading, split_in_name(path.name))


def _chart_folder(reading: Reading) -> Path | None:
    """The charts at the path or, in a checkout of their repository, up to two folders down."""
    for pattern in ("", "*/", "*/*/"):
        folders = sorted(reading.path.glob(pattern)) if pattern else [reading.path]
        found = [folder for folder in folders if is_chart_folder(folder)]
        if len(found) > 1:
            raise InputError(f"{reading.path}: holds several corpora; give one of {', '.join(map(str, found))}")
        if found:
            return found[0]
    return None


def _obeid_root(reading: Reading) -> Path | None:
    return next((root for root in (reading.path, reading.path / "data") if obeid_files(root)), None)


def _ta2ts_root(reading: Reading) -> Path | None:
    """A stray XML file among a user's tables does not make the folder Ta2TS."""
    if reading.path.is_file():
        return reading.path if reading.settings.format == "ta2ts" or ta2ts_files(reading.path) else None
    for file in ta2ts_files(reading.path):
        with file.open("rb") as opened:
            if b"<header>" in opened.read(10_000).replace(b"\0", b""):
                return reading.path
    return None
