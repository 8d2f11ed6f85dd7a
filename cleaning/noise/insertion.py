"""Puts a sentence into a summary, and keeps the record's other fields in step."""

import re
from dataclasses import replace

from tabletruth.core.record import Noise, Record
from tabletruth.core.sentences import sentence_spans

_FINISHED = re.compile(r"""[.!?…。！？।][\s"'”’)\]_]*$""")


def open_places(sentences: list[str]) -> list[int]:
    """Where a sentence can go: first, or after any that has an end mark, so that the two do not run together."""
    return [0] + [place for place, sentence in enumerate(sentences, start=1) if _FINISHED.search(sentence)]


def insert_sentence(record: Record, sentence: str, place: int, kind: str) -> Record:
    """Makes the sentence number `place`. Taking it and one gap out again gives back the old summary."""
    summary, spans = record.summary, sentence_spans(record)
    between = summary[spans[0][1] : spans[1][0]] if len(spans) > 1 else ""
    gap = between if between.isspace() else " "
    if place == 0:
        at, added = spans[0][0], sentence + gap
    else:
        at = spans[place - 1][1]
        glued = place < len(spans) and spans[place][0] == at
        added = gap + sentence + (gap if glued else "")
    start = at + added.index(sentence)
    earlier = [
        replace(change, start=change.start + len(added), end=change.end + len(added)) if change.start >= at else change
        for change in record.noise
    ]
    return replace(
        record,
        summary=summary[:at] + added + summary[at:],
        sentences=record.sentences and [*record.sentences[:place], sentence, *record.sentences[place:]],
        labels=record.labels and [*record.labels[:place], "extrinsic", *record.labels[place:]],
        noise=sorted([*earlier, Noise(kind, start, start + len(sentence), sentence)], key=lambda change: change.start),
    )
