"""The one Arrow schema that stores records, in every split and every variant."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from tabletruth.core.record import Record

# Their keys differ from record to record, so they are stored as JSON; `datasets` hands them back as dicts.
_JSON_FIELDS = ("context", "extra")


@cache
def features() -> Any:
    from datasets import Features, Json, List, Value

    text, integer = Value("string"), Value("int32")
    cells = List(List(integer))
    verdict = {"text": text, "start": integer, "end": integer, "keep": Value("bool"), "score": Value("float64")}
    return Features(
        {
            "id": text,
            "title": text,
            "header": List(text),
            "rows": List(List(text)),
            "summary": text,
            "references": List(text),
            "sentences": List(text),
            "labels": List(text),
            "domain": text,
            "chart_type": text,
            "highlights": cells,
            "context": Json(),
            "source": {"name": text, "url": text, "time": text, "licence": text, "redistributable": Value("bool")},
            "split": text,
            "fold": integer,
            "author": text,
            "input": text,
            "verdicts": List({**verdict, "reason": text, "message": text, "evidence": cells, "repair": text}),
            "noise": List({"kind": text, "start": integer, "end": integer, "text": text, "replaced": text}),
            "extra": Json(),
        }
    )


def to_arrow(records: Sequence[Record], columns: Sequence[str] = (), batch_size: int = 1000) -> Any:
    import pyarrow as pa

    schema = features().arrow_schema
    for name in columns:
        schema = schema.append(pa.field(name, pa.string()))
    batches = []
    for start in range(0, len(records), batch_size):
        rows = [record.to_dict(columns) for record in records[start : start + batch_size]]
        arrays = [
            [to_json(row[name]) for row in rows] if name in _JSON_FIELDS else [row[name] for row in rows]
            for name in schema.names
        ]
        batches.append(pa.record_batch(arrays, schema=schema))
    return pa.Table.from_batches(batches, schema)


def from_arrow(table: Any) -> list[Record]:
    """The records that `to_arrow` stored, exactly."""
    return [Record.from_dict(row | {name: json.loads(row[name]) for name in _JSON_FIELDS}) for row in table.to_pylist()]


def to_dataset(records: Sequence[Record], columns: Sequence[str] = ()) -> Any:
    """A `datasets.Dataset` whose fingerprint is a hash of its rows."""
    from datasets import Dataset

    table = to_arrow(records, columns)
    content = hashlib.sha256()
    for batch in table.to_batches():
        content.update(batch.serialize())
    return Dataset(table, fingerprint=content.hexdigest()[:32])


to_json = json.JSONEncoder(ensure_ascii=False).encode
