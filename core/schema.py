"""The one Arrow schema that stores records, in every split and every variant."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from tabletruth.core.record import Record
from tabletruth.core.windows import windows

# Their keys differ from record to record, so they are stored as JSON; `datasets` hands them back as dicts.
_JSON_FIELDS = ("context", "extra")
BATCH = 1000


@cache
def arrow_schema(*columns: str) -> Any:
    """`columns` are further ones, of text."""
    import pyarrow as pa

    text, integer, texts = pa.string(), pa.int32(), pa.list_(pa.string())
    cells = pa.list_(pa.list_(integer))
    verdict = {"text": text, "start": integer, "end": integer, "keep": pa.bool_(), "score": pa.float64()}
    verdict |= {"reason": text, "message": text, "evidence": cells, "repair": text}
    source = {"name": text, "url": text, "time": text, "licence": text, "redistributable": pa.bool_()}
    noise = {"kind": text, "start": integer, "end": integer, "text": text, "replaced": text}
    return pa.schema(
        {
            "id": text,
            "title": text,
            "header": texts,
            "rows": pa.list_(texts),
            "summary": text,
            "references": texts,
            "sentences": texts,
            "labels": texts,
            "domain": text,
            "chart_type": text,
            "highlights": cells,
            "context": pa.json_(),
            "source": pa.struct(source),
            "split": text,
            "fold": integer,
            "author": text,
            "input": text,
            "verdicts": pa.list_(pa.struct(verdict)),
            "noise": pa.list_(pa.struct(noise)),
            "extra": pa.json_(),
            **dict.fromkeys(columns, text),
        }
    )


def to_batch(records: Sequence[Record], columns: Sequence[str] = ()) -> Any:
    import pyarrow as pa

    schema, rows = arrow_schema(*columns), [record.to_dict(columns).values() for record in records]
    values = dict(zip(schema.names, map(list, zip(*rows, strict=True)), strict=True))
    for name in _JSON_FIELDS:
        values[name] = [to_json(each) if each else "{}" for each in values[name]]
    return pa.record_batch(list(values.values()), schema=schema)


def to_arrow(records: Iterable[Record], columns: Sequence[str] = ()) -> Any:
    import pyarrow as pa

    batches = [to_batch(window, columns) for window in windows(records, BATCH)]
    return pa.Table.from_batches(batches, arrow_schema(*columns))


def from_arrow(table: Any) -> list[Record]:
    """The records that `to_arrow` stored, exactly."""
    return [Record.from_dict(row | {name: json.loads(row[name]) for name in _JSON_FIELDS}) for row in table.to_pylist()]


def to_dataset(records: Iterable[Record], columns: Sequence[str] = ()) -> Any:
    """A `datasets.Dataset` whose fingerprint is a hash of its rows."""
    from datasets import Dataset

    table = to_arrow(records, columns)
    content = hashlib.sha256()
    for batch in table.to_batches():
        content.update(batch.serialize())
    return Dataset(table, fingerprint=content.hexdigest()[:32])


to_json = json.JSONEncoder(ensure_ascii=False).encode
