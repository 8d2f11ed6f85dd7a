"""Lines up the predictions of several systems, record by record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabletruth.builders.readers.records import find_column
from tabletruth.builders.readers.values import as_text
from tabletruth.core.errors import InputError
from tabletruth.core.identity import table_key
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.text import counted, fold

PREDICTION = "prediction"


@dataclass(frozen=True)
class Systems:
    records: list[Record]  # the first system's, whose references stand for all
    texts: dict[str, list[str]]


def lined_up(predictions: Mapping[str, Sequence[Record]], column: str | None = None) -> Systems:
    """By id, on the records that every system has."""
    by_id = {name: {record.id: record for record in records} for name, records in predictions.items()}
    first, *others = by_id
    ids = [key for key in by_id[first] if all(key in by_id[name] for name in others)]
    if not ids:
        cause = "share no id; give each record the same `id` in all" if others else "holds no records"
        raise InputError(f"{' and '.join(by_id)}{'' if others else ':'} {cause}")
    if left_out := len(set().union(*by_id.values())) - len(ids):
        log.warning(f"Left out {counted(left_out, 'record')} that not every system has.")
    records = [by_id[first][key] for key in ids]
    for name in others:
        pairs = [(record, by_id[name][record.id]) for record in records]
        for own, theirs in pairs:
            if own.rows != theirs.rows and own.has_table and theirs.has_table and table_key(own) != table_key(theirs):
                raise InputError(f"record {own.id}: has one table in {first} and another in {name}; correct the ids")
        if differing := sum(bool(theirs.references) and _texts(own) != _texts(theirs) for own, theirs in pairs):
            log.warning(f"{name} has other references in {counted(differing, 'record')}; those of {first} are used.")
    texts = {name: [_prediction(name, own[key], column or PREDICTION) for key in ids] for name, own in by_id.items()}
    return Systems(records, texts)


def _texts(record: Record) -> set[str]:
    return set(map(fold, record.references))


def _prediction(system: str, record: Record, column: str) -> str:
    """An empty cell is a system that said nothing, and is scored as that."""
    if (key := find_column(record.extra, column)) is None:
        others = f" (its other columns: {', '.join(record.extra)})" if record.extra else ""
        raise InputError(f"{system}: record {record.id} has no '{column}'{others}; name it with --prediction-column")
    return as_text(record.extra[key], f"{system}: the {column} of record {record.id}")
