"""A folder of workbooks: who was given which tables, and what has come back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeInt

from tabletruth.builders.annotation.workbook import filled_in, table_digest, table_text, write_workbook
from tabletruth.builders.output.folder import ANNOTATION_PLAN
from tabletruth.builders.output.record_files import write_records
from tabletruth.builders.writers.describe import with_new_text
from tabletruth.core.errors import InputError, OutputError, SettingsError
from tabletruth.core.files import write_json
from tabletruth.core.hashing import fraction
from tabletruth.core.record import Record
from tabletruth.core.settings import Listed, Settings
from tabletruth.core.text import fold

TABLES = "tables.jsonl"
FORMAT_VERSION = 1
_GUIDELINES = (
    "Write one summary for each row of the sheet Tables, in its last column. Use at most {max_words} words.",
    "1. Read the table: what it measures, how the values change, and how they relate to each other.",
    '2. Judge what you found, in proportion to the numbers: "a minor dip", "a healthy position".',
    "3. Write it as plain prose. Every number, name and date must come from the table; add no background or causes.",
    "You may sort and filter the rows. Leave the column id as it is, and return the file as .xlsx.",
)


def _can_name_files(names: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"\w[\w '-]{0,60}", name) for name in names):
        raise ValueError("should be names of letters, digits, spaces and hyphens, parted by commas")
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError("each should have a name of their own")
    return names


Annotators = Annotated[tuple[str, ...], Field(min_length=1), Listed, AfterValidator(_can_name_files)]


class ExportSettings(Settings):
    annotators: Annotators
    overlap: NonNegativeInt | None = None
    max_words: Annotated[int, Field(ge=1)] = 150
    guidelines: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class Plan:
    assigned: dict[str, list[str]]  # each annotator's ids
    overlap: list[str]
    max_words: int
    tables: dict[str, str]  # a digest of each id's table, as its cell shows it
    format_version: int = FORMAT_VERSION

    @classmethod
    def of(cls, folder: Path) -> Self:
        try:
            plan = cls(**json.loads((folder / ANNOTATION_PLAN).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError(
                f"{folder}: has no {ANNOTATION_PLAN}; give the folder that `annotate export` wrote"
            ) from None
        if plan.format_version > FORMAT_VERSION:
            raise InputError(f"{folder}: was written by a newer tabletruth; upgrade")
        return plan


def check_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"{folder}: is not empty, and may hold people's work; use a new folder")


def export(records: Sequence[Record], folder: Path, settings: ExportSettings) -> Plan:
    check_empty(folder)
    names = settings.annotators
    # Ta2TS shared 100 of 3,849.
    overlap = min(100, len(records) // 10) * (len(names) > 1) if settings.overlap is None else settings.overlap
    if overlap > len(records):
        raise SettingsError(f"overlap: is {overlap:,}, and there are only {len(records):,} tables")
    guidelines = _guidelines(settings)
    drawn = sorted(records, key=lambda record: fraction("annotate", settings.seed, record.id))
    shared, rest = drawn[:overlap], drawn[overlap:]
    assigned = {}
    for index, name in enumerate(names):
        # Mixed in, so that nobody can tell which tables are compared.
        own = sorted([*shared, *rest[index :: len(names)]], key=lambda record: fraction(name, record.id))
        rows = [[record.id, record.title, table_text(record), ""] for record in own]
        write_workbook(
            folder / f"{name}.xlsx", name, guidelines, "Tables", [["id", "title", "table", "summary"], *rows]
        )
        assigned[name] = [record.id for record in own]
    tables = {record.id: table_digest(table_text(record)) for record in records}
    plan = Plan(assigned, [record.id for record in shared], settings.max_words, tables)
    write_records(records, folder / TABLES)
    write_json(asdict(plan), folder / ANNOTATION_PLAN)
    return plan


def _guidelines(settings: ExportSettings) -> list[str]:
    own = [line.format(max_words=settings.max_words) for line in _GUIDELINES]
    if not settings.guidelines:
        return own
    try:
        return [own[0], *Path(settings.guidelines).expanduser().read_text("utf-8-sig").splitlines(), own[-1]]
    except (OSError, ValueError) as error:
        raise InputError(f"{settings.guidelines}: is not a text file in UTF-8 ({error})") from error


def answers(
    folder: Path, annotators: Iterable[str], tables: Mapping[str, str], key: str, answer: str
) -> dict[str, dict[str, str]]:
    """By annotator and key, from all the folder's workbooks: a filled copy may lie beside the empty one."""
    found: dict[str, dict[str, str]] = {name: {} for name in annotators}
    names = {name.casefold(): name for name in found}
    digests = set(tables.values())
    books = (
        each for each in folder.rglob("*") if each.suffix.lower() in (".xlsx", ".xlsm") and each.name[0] not in "~."
    )
    for path in sorted(books):
        annotator, given = filled_in(path, key, answer)
        for row, text, table in given:
            if table in digests and table != tables.get(row, table):
                raise InputError(
                    f"{path}: the {key} {row} stands beside another table; sort whole rows, not one column"
                )
            if annotator.casefold() not in names:
                raise InputError(f"{path}: is not the workbook of {' or '.join(found)}; move it out, or rename it")
            if found[names[annotator.casefold()]].setdefault(row, text) != text:
                raise InputError(f"{path}: {annotator} has another {answer} for {row} too; keep only one")
    return found


class Returned:
    """The summaries that have come back."""

    def __init__(self, folder: Path) -> None:
        self.plan = Plan.of(folder)
        self.texts = answers(folder, self.plan.assigned, self.plan.tables, "id", "summary")
        known = {key for own in self.plan.assigned.values() for key in own}
        for name, own in self.texts.items():
            if stray := sorted(own.keys() - known):
                raise InputError(
                    f"{folder}: {name} has a summary for the id '{stray[0]}', which was not exported; correct it"
                )

    def problems(self) -> Iterator[str]:
        limit = self.plan.max_words
        for name, own in self.texts.items():
            yield from (f"{name}: {key} is missing" for key in self.plan.assigned[name] if key not in own)
            lengths = {key: len(text.split()) for key, text in own.items()}
            yield from (
                f"{name}: {key} is too long, with {count} words of {limit}"
                for key, count in lengths.items()
                if count > limit
            )

    def described(self, record: Record) -> Record:
        """Of several texts all are references, and one, by a hash, is the summary."""
        names = sorted(
            (name for name, own in self.texts.items() if record.id in own), key=lambda name: fraction(name, record.id)
        )
        return (
            with_new_text(record, [fold(self.texts[name][record.id]) for name in names], names[0]) if names else record
        )
