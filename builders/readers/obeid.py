"""Obeid and Hoque's linearized files: line i of `testData.txt`, `testTitle.txt` and the summaries is one chart."""

from collections.abc import Iterator
from pathlib import Path

from tabletruth.builders.readers.reading import Item, Reading, split_in_name
from tabletruth.core.errors import InputError, RecordError
from tabletruth.core.limits import check_record
from tabletruth.core.record import Record
from tabletruth.core.unlinearize import with_recovered_table


def obeid_files(path: Path) -> list[Path]:
    """The data files at or under a path that have their summaries beside them."""
    found = [path] if path.is_file() else sorted([*path.glob("*Data.txt"), *path.glob("*/*Data.txt")])
    return [file for file in found if file.name.endswith("Data.txt") and _sibling(file, "OriginalSummary").is_file()]


def read_obeid(root: Path, reading: Reading) -> Iterator[Item]:
    for path in obeid_files(root):
        for number, record in enumerate(map(with_recovered_table, obeid_examples(path, reading)), start=1):
            try:
                check_record(record)
            except RecordError as error:
                yield reading.unreadable(f"{reading.place(path)}, line {number}", error, record.input)
            else:
                yield record


def obeid_examples(path: Path, reading: Reading) -> Iterator[Record]:
    inputs = _lines(path, reading)
    columns = []
    # `Summary.txt` holds templates in place of values, so it is `OriginalSummary.txt` that has the text.
    for file in (_sibling(path, "Title"), _sibling(path, "OriginalSummary")):
        lines = _lines(file, reading) if file.is_file() else []
        if lines and len(lines) != len(inputs):
            raise InputError(f"{file}: has {len(lines)} lines but {path.name} has {len(inputs)}; they must be in step")
        columns.append(lines or [""] * len(inputs))
    part = path.name.removesuffix("Data.txt")
    for index, (data, title, summary) in enumerate(zip(inputs, *columns, strict=True)):
        yield Record(
            id=f"{reading.settings.name or 'obeid'}/{part}/{index}",
            title=title,
            summary=summary,
            domain="chart",
            split=split_in_name(part),
            author="source",
            input=data,
        )


def _sibling(path: Path, kind: str) -> Path:
    return path.with_name(f"{path.name.removesuffix('Data.txt')}{kind}.txt")


def _lines(path: Path, reading: Reading) -> list[str]:
    lines = [line.strip() for line in reading.lines(path)]
    return lines if lines[-1] else lines[:-1]
