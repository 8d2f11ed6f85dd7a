"""The step that gives tables their summaries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.builders.writers.template.writer import AUTHOR, TemplateWriter
from tabletruth.core.progress import progress
from tabletruth.core.record import Record
from tabletruth.core.workers import Advance, mapped, results_of

if TYPE_CHECKING:
    from tabletruth.builders.writers.llm import LlmWriter


class Describe:
    wants_gpu = False

    def __init__(self, settings: DescribeSettings) -> None:
        self._settings = settings
        self._llm: LlmWriter | None = None
        self.signature: dict[str, str] = {"writer": AUTHOR}
        self.wanted = self.written = 0
        if settings.writer == "llm":
            from tabletruth.builders.writers import llm

            self._llm = llm.LlmWriter(settings)
            self.signature = {"writer": "llm", **self._llm.signature}

    def wants(self, record: Record) -> bool:
        return self._settings.overwrite or not (record.has_text or record.verdicts)

    def __call__(self, records: Sequence[Record], earlier: Iterable[Record] = ()) -> Iterator[Record]:
        """A record that has text, or gets none, is handed on as it is. `earlier` may lend examples too."""
        chosen, author = filter(self.wants, records), self.signature.get("model", AUTHOR)
        self.wanted = sum(map(self.wants, records))
        with progress("Describing", "tables", self.wanted) as bar:
            if self._llm:
                lenders = [*earlier, *records] if self._settings.shots else []
                texts = iter(self._llm.summaries(list(chosen), lenders, bar.update))
            else:
                texts = results_of(self, chosen, bar.update)
            for record in records:
                text = next(texts) if self.wants(record) else ""
                self.written += bool(text)
                yield with_new_text(record, [text], author) if text else record

    def results(self, records: Iterable[Record], advance: Advance) -> Iterator[str]:
        writer = TemplateWriter(self._settings.seed, self._settings.subjective, self._settings.max_words)
        for _, text in mapped(partial(_by_template, writer), records):
            advance(1)
            yield text

    def twin(self) -> Callable[[], "Describe"]:
        return partial(Describe, self._settings)


def _by_template(writer: TemplateWriter, records: list[Record]) -> list[str]:
    return [" ".join(writer.sentences(record)) for record in records]


def with_new_text(record: Record, texts: list[str], author: str) -> Record:
    """The first text is the summary. Nothing that was said of the old one holds for it."""
    return replace(
        record, summary=texts[0], references=texts, author=author, sentences=None, labels=None, verdicts=[], noise=[]
    )
