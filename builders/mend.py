"""Mends text that was decoded with the wrong encoding before it reached us, and shortens it where a paper did."""

from dataclasses import replace
from typing import Literal

from pydantic import PositiveInt

from tabletruth.core.record import Record
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.settings import Settings


class MendSettings(Settings):
    fields: tuple[Literal["summary", "title", "cells"], ...] = ("summary",)
    max_sentences: PositiveInt | None = None


class Mend:
    def __init__(self, settings: MendSettings) -> None:
        self._settings = settings

    def __call__(self, record: Record) -> Record:
        """The very same record where there is nothing to mend."""
        fields, mended = self._settings.fields, record
        if "title" in fields:
            mended = replace(mended, title=_fixed(record.title))
        if "cells" in fields:
            mended = replace(mended, header=_all_fixed(record.header), rows=[_all_fixed(row) for row in record.rows])
        if (mended is not record and mended != record) or ("cells" in fields and not record.has_table):
            mended = replace(mended, input=_fixed(record.input))
        # Verdicts and noise point into the text by offset, so such a text stays as it is.
        if not record.verdicts and not record.noise:
            if "summary" in fields and not all(map(str.isascii, [record.summary, *record.references])):
                mended = _with_fixed_text(mended)
            if self._settings.max_sentences:
                mended = _shortened(mended, self._settings.max_sentences)
        return record if mended is record or mended == record else mended


def _with_fixed_text(record: Record) -> Record:
    if record.sentences:
        # Sentence by sentence, so that each still stands in the summary.
        summary = record.summary
        spans = sentence_spans(record)
        sentences = [_fixed(summary[start:end]) for start, end in spans]
        if all(new == summary[start:end] for new, (start, end) in zip(sentences, spans, strict=True)):
            return replace(record, references=_all_fixed(record.references))
        for (start, end), sentence in zip(reversed(spans), reversed(sentences), strict=True):
            summary = summary[:start] + sentence + summary[end:]
        return replace(_with_summary(record, summary), sentences=sentences)
    return _with_summary(record, _fixed(record.summary))


def _with_summary(record: Record, summary: str) -> Record:
    references = [summary if text == record.summary else _fixed(text) for text in record.references]
    return replace(record, summary=summary, references=references)


def _shortened(record: Record, count: int) -> Record:
    spans = sentence_spans(record)
    if len(spans) <= count:
        return record
    summary = record.summary[: spans[count - 1][1]]
    return replace(
        record,
        summary=summary,
        references=[summary if text == record.summary else text for text in record.references],
        sentences=record.sentences and record.sentences[:count],
        labels=record.labels and record.labels[:count],
    )


def _all_fixed(texts: list[str]) -> list[str]:
    return [_fixed(text) for text in texts]


def _fixed(text: str) -> str:
    if text.isascii():
        return text
    from ftfy import fix_encoding

    # Only the encoding: fix_text would also straighten quotes and change other spelling.
    return fix_encoding(text)
