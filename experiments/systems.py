"""Lines up the predictions of several systems, record by record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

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
    records: list[Record]  # their tables and references stand for all systems
    texts: dict[str, list[str]]

    @property
    def empty(self) -> dict[str, int]:
        return {name: sum(not text.strip() for text in texts) for name, texts in self.texts.items()}


def with_plain_reference(record: Record) -> Record:
    """The reader takes only a list as `references`, and other systems also put one text there."""
    text = record.extra.get(find_column(record.extra, "references"))
    return replace(record, references=[text]) if isinstance(text, str) and text.strip() else record


def lined_up(predictions: Mapping[str, Sequence[Record]], column: str | None = None) -> Systems:
    """By id, on the records that every system has."""
    by_id = {name: {record.id: record for record in records} for name, records in predictions.items()}
    first, *others = by_id
    ids = [key for key in by_id[first] if all(key in by_id[name] for name in others)]
    if not ids:
        cause = "share no id; give each record the same `id` in all" if others else "holds no records"
        raise InputError(f"{' and '.join(by_id)}{'' if others else ':'} {cause}")
    texts = {name: [_prediction(name, own[key], column or PREDICTION) for key in ids] for name, own in by_id.items()}
    if left_out := len(set().union(*by_id.values())) - len(ids):
        log.warning(f"Left out {counted(left_out, 'record')} that not every system has.")
    records = [_joined([own[key] for own in by_id.values()]) for key in ids]
    for name, own in by_id.items():
        _check_same(name, [(record, own[record.id]) for record in records])
    return Systems(records, texts)


def _joined(copies: list[Record]) -> Record:
    """The first table and the first references among them: a system may come as no more than ids and predictions."""
    fullest = max(copies, key=lambda each: (each.has_table, bool(each.input)))
    references = (list(filter(str.strip, each.references)) for each in copies)
    return replace(fullest, references=next(filter(None, references), []))


def _check_same(name: str, pairs: list[tuple[Record, Record]]) -> None:
    known, differing = {_references(record) for record, _ in pairs}, 0
    cure = "give each record the same `id` in all"
    for record, own in pairs:
        if own.has_table and own.rows != record.rows and table_key(own) != table_key(record):
            raise InputError(f"{name}: record {own.id} has another table than in the systems before it; {cure}")
        if (references := _references(own)) and references != _references(record):
            if not own.has_table and references in known:  # as with row numbers for ids, in another order
                raise InputError(f"{name}: record {own.id} has the references of another record; {cure}")
            differing += 1
    if differing:
        log.warning(f"{name} has other references in {counted(differing, 'record')}; the first system's are used.")


def _references(record: Record) -> frozenset[str]:
    return frozenset(filter(None, map(fold, record.references)))


def _prediction(system: str, record: Record, column: str) -> str:
    """An empty cell is a system that said nothing, and is scored as that."""
    if (key := find_column(record.extra, column)) is not None:
        return as_text(record.extra[key], f"{system}: the {column} of record {record.id}")
    if column == "summary":
        return record.summary
    others = f" (its other columns: {', '.join(record.extra)})" if record.extra else ""
    raise InputError(f"{system}: record {record.id} has no '{column}'{others}; name it with --prediction-column")
