"""A user's corrections of verdicts: a JSON Lines file with one for each sentence."""

import json
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, StrictBool, model_validator

from tabletruth.core.errors import InputError
from tabletruth.core.hashing import digest
from tabletruth.core.progress import log
from tabletruth.core.record import Record, Verdict
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.settings import Settings
from tabletruth.core.text import counted, fold

OVERRIDE = "override"
SUFFIX = ".overrides.jsonl"


class _Line(Settings):
    id: Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
    sentence: str
    keep: StrictBool
    label: Literal["supported", "judgement", "extrinsic", "intrinsic"] | None = None
    note: str = ""

    @model_validator(mode="after")
    def _label_fits(self) -> Self:
        if self.label and (self.label in ("supported", "judgement")) != self.keep:
            raise ValueError(f"the label '{self.label}' goes against keep")
        return self


class Overrides:
    def __init__(self, path: str | None) -> None:
        """Of two lines on one sentence, the later holds."""
        self._path = path
        self._lines = {_key(line.id, line.sentence): (number, line) for number, line in _read(path)} if path else {}
        self._used: dict[str, set[str]] = {}
        self.ids = {key for key, _ in self._lines}
        wishes = sorted((*key, line.keep) for key, (_, line) in self._lines.items())
        self.signature = {"overrides": digest(wishes)} if wishes else {}

    def corrected(self, record: Record, verdict: Verdict) -> Verdict:
        if (line := self._line(record, verdict.text)) is None:
            return verdict
        message = f"{'kept' if line.keep else 'dropped'} by an override; the cleaner found {verdict.reason}"
        return replace(verdict, keep=line.keep, reason=OVERRIDE, message=message)

    def labels(self, record: Record) -> dict[int, str]:
        """By the number of the sentence."""
        spans = sentence_spans(record) if record.id in self.ids else []
        lines = (self._line(record, record.summary[start:end]) for start, end in spans)
        return {at: line.label or ("supported" if line.keep else "extrinsic") for at, line in enumerate(lines) if line}

    def used(self, record_id: str) -> set[str]:
        """The record's sentences whose lines have been applied."""
        return self._used.get(record_id, set())

    def note_used(self, record_id: str, sentences: set[str]) -> None:
        if sentences:
            self._used[record_id] = self.used(record_id) | sentences

    def warn_of_unused(self) -> None:
        if numbers := sorted(number for (key, text), (number, _) in self._lines.items() if text not in self.used(key)):
            shown = ", ".join(map(str, numbers[:10])) + ", ..." * (len(numbers) > 10)
            log.warning(f"{self._path}: no record has the id and sentence of {counted(len(numbers), 'line')}: {shown}.")

    def _line(self, record: Record, sentence: str) -> _Line | None:
        if record.id not in self.ids or (key := _key(record.id, sentence)) not in self._lines:
            return None
        self.note_used(record.id, {key[1]})
        return self._lines[key][1]


def _key(record_id: str, sentence: str) -> tuple[str, str]:
    return record_id, unicodedata.normalize("NFC", fold(sentence))


def _read(path: str) -> list[tuple[int, _Line]]:
    try:
        text = Path(path).expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: is not text in UTF-8; save it as that") from error
    lines = []
    for number, line in enumerate((each.strip().removesuffix(",") for each in text.split("\n")), start=1):
        if line and not line.startswith("#"):
            try:
                values = dict(json.loads(line))
            except (ValueError, TypeError) as error:
                example = '{"id": "...", "sentence": "...", "keep": true}'
                raise InputError(f"{path}, line {number}: should be one JSON object, as in {example}") from error
            if missing := [key for key in ("id", "sentence", "keep") if values.get(key) is None]:
                raise InputError(f"{path}, line {number}: has no '{missing[0]}'")
            lines.append((number, _Line.parse(values, f"{path}, line {number}")))
    return lines
