"""Plain CSV, TSV and XLSX tables, with their texts in files beside them."""

import re
from collections.abc import Iterator
from pathlib import Path

from tabletruth.builders.readers.doubts import doubts
from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.builders.readers.sheets import OpenSheet, Sheet
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import check_record
from tabletruth.core.record import SPLIT_NAMES, Record
from tabletruth.core.text import fold


def table_records(path: Path, sheets: list[OpenSheet], reading: Reading) -> Iterator[Item]:
    reading.layouts.add("tables")
    for sheet in sheets:
        place = reading.place(path) + (f", sheet {sheet.name}" if sheet.name else "")
        try:
            record = _record(path, sheet.whole(), reading, one_of_several=len(sheets) > 1)
            check_record(record)
        except InputError as error:
            yield reading.unreadable(place, error)
        else:
            for kind, doubt in doubts(record.header, record.rows):
                reading.warn_once(kind, f"{place}: {doubt}.")
            yield record


def _record(path: Path, sheet: Sheet, reading: Reading, one_of_several: bool) -> Record:
    if not sheet.header:
        raise RecordError("is empty")
    *folders, name = reading.place(path).split("/")
    stem = re.sub(r"\.\w+(?:\.(?:gz|bz2|xz))?$", "", name)
    own_stem = f"{stem}.{sheet.name}" if one_of_several else stem
    summary = _text_beside(path, own_stem, reading)
    if summary is None and one_of_several and _text_beside(path, stem, reading):
        raise RecordError(f"{stem}.txt could describe any sheet; name it after one, as in {own_stem}.txt")
    title = _text_beside(path, f"{own_stem}.title", reading) or sheet.title
    corpus = [reading.settings.name] if reading.settings.name else []
    return Record(
        id="/".join([*corpus, *folders, own_stem]),
        title=fold(title or f"{stem} {sheet.name if one_of_several else ''}".replace("_", " ")),
        header=sheet.header,
        rows=sheet.rows(),
        summary=summary or "",
        context={"notes": " ".join(sheet.notes)} if sheet.notes else {},
        split=next((SPLIT_NAMES[folder.lower()] for folder in folders if folder.lower() in SPLIT_NAMES), None),
    )


def _text_beside(path: Path, stem: str, reading: Reading) -> str | None:
    candidates = (path.parent / f"{stem}{suffix}" for suffix in (".txt", ".TXT", ".md"))
    return next((reading.prose(file) for file in candidates if file != path and file.is_file()), None)
