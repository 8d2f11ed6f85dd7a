"""Ta2TS: tables in XML, and a text file whose line i describes table i."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tabletruth.builders.readers.reading import Item, Reading
from tabletruth.builders.readers.table_values import table_of
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import MAX_NESTING, TOO_DEEP, LimitError, check_record
from tabletruth.core.record import Record, Source
from tabletruth.core.text import fold

_GENRES = {"CompanyName": "finance", "DistrictName": "weather", "TeamName": "sports"}


def ta2ts_files(path: Path) -> list[Path]:
    found = [path] if path.is_file() else sorted([*path.glob("*"), *path.glob("*/*")])
    return [file for file in found if file.suffix.lower() == ".xml" and not file.name.startswith(".")]


def read_ta2ts(root: Path, reading: Reading) -> Iterator[Item]:
    for path in [root] if root.is_file() else ta2ts_files(root):
        tables = _tables(path, reading)
        texts = _texts(path, len(tables), reading)
        for index, (table, text) in enumerate(zip(tables, texts, strict=True)):
            try:
                record = _record(table, text)
                check_record(record)
            except RecordError as error:
                markup = "" if _is_too_deep(table) else ElementTree.tostring(table, encoding="unicode").strip()
                raw = f"{markup}\n{text}"
                yield reading.unreadable(f"{reading.place(path)}, table {index}", error, raw)
            else:
                record.id = f"{reading.settings.name or 'ta2ts'}/{record.domain or path.stem}/{index}"
                yield record


def _tables(path: Path, reading: Reading) -> list[Element]:
    try:
        document = ElementTree.fromstring(reading.text(path).lstrip())
    except ParseError as error:
        raise InputError(f"{path}: not well-formed XML ({error})") from error
    except DefusedXmlException as error:
        raise InputError(f"{path}: declares XML entities, which are not read; write their text in place") from error
    tables = list(document.iter("table"))
    if not any(table.find("header") is not None for table in tables):
        raise InputError(f"{path}: no <table> with a <header>, as Ta2TS's files have")
    return tables


def _texts(path: Path, count: int, reading: Reading) -> list[str]:
    """One text a table. A blank line is a table without text, and so is every table past the last line."""
    own = path.with_suffix(".txt")
    files = [own] if own.is_file() else sorted(path.parent.glob("ref*.txt"))
    neighbours = [file for file in ta2ts_files(path.parent) if file.parent == path.parent]
    if len(files) > 1 or (files and files != [own] and len(neighbours) > 1):
        raise InputError(f"{path}: cannot tell which text file is its own; name that one {own.name}")
    lines = [line.strip() for line in reading.lines(files[0])] if files else []
    if any(lines[count:]):
        raise InputError(f"{files[0]}: has text past line {count}, but {path.name} has only {count} tables")
    return (lines + [""] * count)[:count]


def _is_too_deep(table: Element) -> bool:
    level = [table]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
        if not level:
            break
    return bool(level)


def _record(table: Element, text: str) -> Record:
    if _is_too_deep(table):
        raise LimitError(TOO_DEEP)
    context = {entry.tag: fold(entry.text or "") for entry in table.findall("metadata/*")}
    url = context.pop("Source", None)
    labels = _cells(table.find("header"))
    if labels and not labels[-1]:
        labels.pop()  # the line's closing bar
    header, rows = table_of(labels, [_cells(row) for row in table.findall("row")])
    return Record(
        title=fold(" ".join(context.values())),
        header=header,
        rows=rows,
        summary=text,
        domain=next((genre for key, genre in _GENRES.items() if key in context), None),
        context=context,
        source=Source("Ta2TS", url or None),
        author="source",
    )


def _cells(line: Element | None) -> list[str]:
    return [] if line is None else [fold(cell) for cell in "".join(line.itertext()).split("|")]
