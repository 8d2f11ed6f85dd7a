"""The cleaning step: a method judges each sentence, and the summary keeps those that pass."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from operator import itemgetter
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from tabletruth.cleaning.hybrid import NOT_ENGLISH, HybridMethod
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.overrides import OVERRIDE, Overrides
from tabletruth.cleaning.paper import PaperMethod
from tabletruth.cleaning.repair import ADDED, Repair, Writer
from tabletruth.cleaning.scoring import fitted
from tabletruth.core.errors import InputError, SettingsError
from tabletruth.core.models import Checkpoint, ModelSettings
from tabletruth.core.progress import log, progress
from tabletruth.core.record import Record, Verdict
from tabletruth.core.settings import Share
from tabletruth.core.text import counted
from tabletruth.core.windows import windows
from tabletruth.core.workers import MODEL_WINDOW, Advance, results_of

_METHOD_DEFAULTS: dict[str, dict[str, Any]] = {
    "hybrid": {"model": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"},
    "paper": {"model": "facebook/bart-large-mnli", "threshold": 0.3},
}


class CleanSettings(ModelSettings):
    method: Literal["hybrid", "rules", "paper"] = "hybrid"
    model: str = ""
    threshold: Share = 0.5
    batch_tokens: PositiveInt | None = None
    overrides: Annotated[str, BeforeValidator(str)] | None = None
    repair: bool = False
    min_sentences: Annotated[int, Field(ge=0, le=5)] = 2

    @model_validator(mode="before")
    @classmethod
    def _with_method_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return _METHOD_DEFAULTS.get(str(given.get("method", "hybrid")), {}) | given


class Cleaned(NamedTuple):
    record: Record
    is_whole: bool  # all its text was judged
    judged: list[Verdict]  # before any repair
    overridden: set[str]  # the sentences whose overrides were used


class Clean:
    def __init__(
        self,
        settings: CleanSettings,
        writer: Writer = lambda record: [],
        author: str = "",
        overrides: Overrides | None = None,
    ) -> None:
        """`writer`, whose name is `author`, has the sentences with which a repair tops a summary up."""
        if settings.repair and settings.method == "paper":
            raise SettingsError("repair needs the checks of the method hybrid or rules")
        self._settings, self._writer, self._author = settings, writer, author
        self.overrides = overrides or Overrides(settings.overrides)
        self.figures: dict[str, int] = {}  # of the last call
        self.wants_gpu = settings.method != "rules" and settings.device != "cpu"
        self.signature = (
            {} if settings.method == "paper" else {"fitted": fitted.revision()}
        ) | self.overrides.signature
        rules = HybridMethod(None, settings.threshold, self.overrides)
        self._method: HybridMethod | PaperMethod = rules
        if settings.method != "rules":
            model = NliModel(Checkpoint(settings), settings.batch_tokens)
            self.signature |= model.checkpoint.signature
            method = PaperMethod if settings.method == "paper" else HybridMethod
            self._method = method(model, settings.threshold, self.overrides)
        judge, screen = partial(_verdicts, self._method), partial(_verdicts, rules)
        self._repair = Repair(judge, screen, writer, author, settings.min_sentences) if settings.repair else None

    def __call__(self, records: Sequence[Record]) -> Iterator[Record]:
        counts: Counter[str] = Counter(sentences=0, sentences_kept=0)
        in_part = 0
        for each in self._cleaned(records):
            in_part += not each.is_whole
            counts.update(name for verdict in each.record.verdicts for name in _counted_as(verdict))
            yield each.record
        self.figures = dict(counts)
        if in_part:
            log.warning(
                f"Text that is not among `sentences` goes unchecked, so it is left out of {counted(in_part, 'record')}."
            )

    def verdicts(self, records: Sequence[Record]) -> Iterator[list[Verdict]]:
        """For each record, the verdicts on its sentences, before any repair."""
        return (each.judged for each in self._cleaned(records))

    def _cleaned(self, records: Sequence[Record]) -> Iterator[Cleaned]:
        _check_tables(records)
        foreign = 0
        with progress("Cleaning", "records", len(records)) as bar:
            for each in results_of(self, records, bar.update):
                foreign += sum(verdict.reason == NOT_ENGLISH for verdict in each.judged)
                self.overrides.note_used(each.record.id, each.overridden)
                yield each
        if foreign:
            log.warning(
                f"Only English can be checked: kept {counted(foreign, 'sentence')} unchecked, as {NOT_ENGLISH}."
            )

    def results(self, records: Iterable[Record], advance: Advance) -> Iterator[Cleaned]:
        for window in windows(self._method.judged(records, advance), MODEL_WINDOW, itemgetter(0)):
            given, judged = zip(*window, strict=True)
            repaired = self._repair(given, judged) if self._repair else judged
            for record, before, verdicts in zip(given, judged, repaired, strict=True):
                is_whole = record.sentences is None or _covers(record.summary, before)
                cleaned = with_verdicts(record, verdicts, is_whole)
                cleaned = self._repair.signed(cleaned) if self._repair and verdicts != before else cleaned
                yield Cleaned(cleaned, is_whole, before, self.overrides.used(record.id))

    def twin(self) -> Callable[[], "Clean"]:
        pinned = self._settings.model_copy(update={"revision": self.signature.get("revision")})
        return partial(Clean, pinned, self._writer, self._author, self.overrides)


def _check_tables(records: Iterable[Record]) -> None:
    for record in records:
        if record.has_text and not record.has_table and not record.input.strip():
            raise InputError(f"record {record.id}: has no table to check its summary against; filter the input first")


def _verdicts(method: HybridMethod | PaperMethod, records: Sequence[Record]) -> Iterator[list[Verdict]]:
    return (verdicts for _, verdicts in method.judged(records, lambda _: None))


def _counted_as(verdict: Verdict) -> Iterator[str]:
    if verdict.repair != ADDED:
        yield "sentences"
    if verdict.repair or verdict.keep:
        yield f"sentences_{verdict.repair or 'kept'}"
    if verdict.reason == OVERRIDE:
        yield "sentences_overridden"


def with_verdicts(record: Record, verdicts: list[Verdict], is_whole: bool) -> Record:
    """The record with only its kept sentences, in their order and spelling. `is_whole`: all its text was judged."""
    kept = [verdict.keep for verdict in verdicts]
    is_repaired = any(verdict.repair for verdict in verdicts)
    if all(kept) and is_whole and not is_repaired:
        return replace(record, verdicts=verdicts or record.verdicts)
    summary, end = "", None
    for verdict in compress(verdicts, kept):
        if end is not None:
            between = record.summary[end : verdict.start]
            # Where text was taken out, the white space that followed it stays.
            summary += between[len(between.rstrip()) :] or (" " if between or verdict.repair else "")
        summary += verdict.text
        end = verdict.end
    sentences = record.sentences and list(compress(record.sentences, kept))
    labels = record.labels and list(compress(record.labels, kept))
    if is_repaired:  # nobody has labelled a repaired sentence
        given = zip(verdicts, record.labels or [], strict=False)
        own = [label for verdict, label in given if verdict.keep and not verdict.repair][::-1]
        sentences = record.sentences and [verdict.text for verdict in compress(verdicts, kept)]
        labels = record.labels and ["" if verdict.repair else own.pop() for verdict in compress(verdicts, kept)]
    return replace(record, summary=summary, verdicts=verdicts, sentences=sentences, labels=labels)


def _covers(summary: str, verdicts: list[Verdict]) -> bool:
    return "".join(summary.split()) == "".join("".join(verdict.text for verdict in verdicts).split())
