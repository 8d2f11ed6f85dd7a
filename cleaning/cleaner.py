"""The cleaning step: a method judges each sentence, and the summary keeps those that pass."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import Literal

from pydantic import PositiveInt

from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.paper import PaperMethod
from tabletruth.core.errors import InputError
from tabletruth.core.models import Checkpoint, ModelSettings
from tabletruth.core.progress import progress
from tabletruth.core.record import Record, Verdict
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.settings import Share

# Sentences are sorted by length within this many records: enough to make padding rare, few enough to bound memory.
_RECORDS_AT_ONCE = 1000


class CleanSettings(ModelSettings):
    method: Literal["paper"] = "paper"
    model: str = "facebook/bart-large-mnli"
    threshold: Share = 0.3
    batch_tokens: PositiveInt | None = None


class Clean:
    def __init__(self, settings: CleanSettings) -> None:
        self.checkpoint = Checkpoint(settings)
        self._method = PaperMethod(NliModel(self.checkpoint, settings.batch_tokens), settings.threshold)

    def __call__(self, records: Iterable[Record]) -> Iterator[Record]:
        records = list(records)
        for record in records:
            if record.has_text and not record.has_table and not record.input.strip():
                raise InputError(
                    f"record {record.id}: has no table to check its summary against; filter the input first"
                )
        spans = [sentence_spans(record) for record in records]
        with progress("Cleaning", "sentences", sum(map(len, spans))) as bar:
            for start in range(0, len(records), _RECORDS_AT_ONCE):
                part = slice(start, start + _RECORDS_AT_ONCE)
                yield from map(with_verdicts, records[part], self._method.judge(records[part], spans[part], bar.update))


def with_verdicts(record: Record, verdicts: list[Verdict]) -> Record:
    """The record with only its kept sentences, in their order and spelling."""
    kept = [verdict.keep for verdict in verdicts]
    if all(kept):
        return replace(record, verdicts=verdicts or record.verdicts)
    summary = ""
    for before, verdict in zip([None, *verdicts], verdicts, strict=False):
        if verdict.keep:
            gap = record.summary[before.end : verdict.start] if before else ""
            if summary and before:
                summary += gap if before.keep else gap or " "
            summary += verdict.text
    return replace(
        record,
        summary=summary,
        verdicts=verdicts,
        sentences=record.sentences and list(compress(record.sentences, kept)),
        labels=record.labels and list(compress(record.labels, kept)),
    )
