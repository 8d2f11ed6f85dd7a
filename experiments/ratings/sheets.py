"""Writes rating sheets that hide which system wrote a text, and reads them back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from tabletruth.builders.annotation.task import Annotators, answers, check_empty
from tabletruth.builders.annotation.workbook import mark_in, table_digest, table_text, write_workbook
from tabletruth.core.errors import InputError, SettingsError
from tabletruth.core.files import read_marked, write_json
from tabletruth.core.hashing import digest, fraction
from tabletruth.core.settings import Settings
from tabletruth.core.text import detokenised, fold
from tabletruth.experiments.ratings.protocols import PROTOCOLS, Question
from tabletruth.experiments.systems import Systems

_PLAN = "ratings.json"
_FORMAT = "tabletruth-ratings"
_FORMAT_VERSION = 1
_YES_OR_NO = {**dict.fromkeys(["yes", "y", "true", "1"], 1.0), **dict.fromkeys(["no", "n", "false", "0"], 0.0)}


class RateSettings(Settings):
    annotators: Annotators
    protocol: Literal["chart", "ta2ts"] = "chart"
    sample: PositiveInt | None = None
    per_text: PositiveInt | None = None
    seed: int = 0


class Rating(NamedTuple):
    system: str
    rater: str
    value: float


@dataclass(frozen=True)
class Ratings:
    protocol: str
    systems: list[str]
    by_question: dict[Question, list[Rating]]
    missing: dict[str, int]  # answers, by rater


def export_sheets(systems: Systems, folder: Path, settings: RateSettings) -> dict[str, int]:
    """Whoever rates a table rates every system's text for it, so that no system gets milder raters."""
    check_empty(folder)
    protocol, names, records = PROTOCOLS[settings.protocol], settings.annotators, systems.records
    if (per_text := settings.per_text or len(names)) > len(names):
        raise SettingsError(f"per_text: is {per_text}, and there are only {len(names)} annotators")
    drawn = sorted(range(len(records)), key=lambda index: fraction("rate", settings.seed, records[index].id))
    rows: dict[str, list[list[str]]] = {name: [] for name in names}
    texts, tables = {}, {}
    for turn, index in enumerate(drawn[: settings.sample or protocol.tables]):
        record, table = records[index], table_text(records[index])
        if not table:
            raise InputError(f"record {record.id}: has no table to rate against; name its column with --table-column")
        for system, own in systems.texts.items():
            key = "k" + digest(settings.seed, system, record.id, own[index])[:10]
            texts[key], tables[key] = {"system": system, "id": record.id}, table_digest(table)
            # A space before each full stop would give away the system that was trained on such text.
            text = detokenised(fold(own[index])) or "(no text)"
            row = [key, record.title, table, text, *[""] * len(protocol.questions)]
            for place in range(turn * per_text, (turn + 1) * per_text):
                rows[names[place % len(names)]].append(row)
    guidelines = [
        "Each row of the sheet Ratings has a table and a text about it. Judge the text by the table alone.",
        *(f"{each.name}: {each.wording} Answer with {each.allowed}." for each in protocol.questions),
        "You may sort and filter the rows. Leave the column key as it is, and return the file as .xlsx.",
    ]
    choices = {each.name: each.choices for each in protocol.questions}
    for name, own_rows in rows.items():
        shuffled = sorted(own_rows, key=lambda row: fraction(name, row[0]))
        sheet = [["key", "title", "table", "text", *choices], *shuffled]
        write_workbook(folder / f"{name}.xlsx", name, guidelines, "Ratings", sheet, choices)
    assigned = {name: sorted(row[0] for row in own_rows) for name, own_rows in rows.items()}
    plan = {"format": _FORMAT, "format_version": _FORMAT_VERSION, "protocol": settings.protocol}
    plan |= {"systems": list(systems.texts), "assigned": assigned, "texts": texts, "tables": tables}
    write_json(plan, folder / _PLAN)
    return {name: len(keys) for name, keys in assigned.items()}


def returned_ratings(folder: Path) -> Ratings:
    if (plan := read_marked(folder / _PLAN, _FORMAT)) is None:
        raise InputError(f"{folder}: has no {_PLAN}; give the folder that `annotate rate` wrote")
    if plan["format_version"] > _FORMAT_VERSION:
        raise InputError(f"{folder}: was written by a newer tabletruth; upgrade")
    questions = PROTOCOLS[plan["protocol"]].questions
    by_question: dict[Question, list[Rating]] = {question: [] for question in questions}
    missing = {name: len(keys) * len(questions) for name, keys in plan["assigned"].items()}
    for question, ratings in by_question.items():
        for rater, own in answers(folder, plan["assigned"], plan["tables"], "key", question.name).items():
            if stray := sorted(own.keys() - set(plan["assigned"][rater])):
                raise InputError(f"{folder}: {rater} has rated the key '{stray[0]}', which is not theirs; correct it")
            missing[rater] -= len(own)
            ratings += [
                Rating(plan["texts"][key]["system"], rater, _value(question, rater, key, text))
                for key, text in sorted(own.items())
            ]
    if not any(by_question.values()):
        raise InputError(f"{folder}: no rating has come back; put the filled workbooks there")
    return Ratings(plan["protocol"], plan["systems"], by_question, {name: n for name, n in missing.items() if n})


def _value(question: Question, rater: str, key: str, text: str) -> float:
    value = _YES_OR_NO.get(text.lower().rstrip(".")) if question.top is None else mark_in(text, question.top)
    if value is None:
        raise InputError(f"{rater}'s {question.name} for {key} is '{text}'; it should be {question.allowed}")
    return value
