"""Counts the sentences that rest on something which the model will not see in `input`."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any

from tabletruth.builders.inputs import LinearizeSettings
from tabletruth.core.errors import ModelError, first_line
from tabletruth.core.models import model_file
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.text import content_words, fold
from tabletruth.core.windows import windows
from tabletruth.core.workers import mapped

_OF_LENGTH = ("inputs_over_limit", "hidden_by_length")


class HiddenEvidence:
    def __init__(self, settings: LinearizeSettings) -> None:
        self._settings = settings
        if "tokenizer" in settings.model_fields_set:
            model_file(settings.tokenizer, "tokenizer.json")  # a wrong name should stop the build before its work
        self._counts = dict.fromkeys(["sentences", "hidden_by_style", *_OF_LENGTH], 0)
        self._lacks_tokenizer = False

    def __call__(self, records: Iterable[Record]) -> dict[str, int | None]:
        deque(self.watched(records), maxlen=0)
        return self.figures

    def watched(self, records: Iterable[Record]) -> Iterator[Record]:
        """Hands them on, and counts them into `figures`."""
        counts = self._counts
        for window in windows(mapped(_by_style, records), 1000, itemgetter(0)):
            own, by_style = zip(*window, strict=True)
            counts["sentences"] += sum(sentences for sentences, _ in by_style)
            counts["hidden_by_style"] += sum(hidden for _, hidden in by_style)
            for index, visible in self._visible_lengths(own).items():
                text = own[index].input
                counts["inputs_over_limit"] += 1
                counts["hidden_by_length"] += _using(own[index], content_words(text) - content_words(text[:visible]))
            yield from own

    @property
    def figures(self) -> dict[str, int | None]:
        return {**self._counts, **dict.fromkeys(_OF_LENGTH if self._lacks_tokenizer else ())}

    def _visible_lengths(self, records: Sequence[Record]) -> dict[int, int]:
        """For each input over the limit, the number of its characters that fit."""
        limit = self._settings.max_tokens
        # No token is shorter than a byte, so most inputs need no tokenizer.
        long = [index for index, record in enumerate(records) if limit and len(record.input.encode()) + 2 > limit]
        if not long or (tokenizer := self._tokenizer) is None:
            return {}
        room = max(limit - tokenizer.num_special_tokens_to_add(False), 0)
        encodings = tokenizer.encode_batch([records[index].input for index in long], add_special_tokens=False)
        return {index: each.offsets[room][0] for index, each in zip(long, encodings, strict=True) if len(each) > room}

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(model_file(self._settings.tokenizer, "tokenizer.json")))
        except ModelError as error:
            log.warning(f"Inputs were not checked against the length limit: {first_line(error)}.")
            self._lacks_tokenizer = True
            return None
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer


def _by_style(records: list[Record]) -> list[tuple[int, int]]:
    """How many sentences each has, and how many of them use what its style leaves out."""
    return [(len(sentence_spans(record)), _using(record, _left_out_by_style(record))) for record in records]


def _using(record: Record, hidden: set[str]) -> int:
    """A sentence counts when it uses a word or number that its table has and the visible input lacks."""
    spans = sentence_spans(record) if hidden else []
    return sum(not hidden.isdisjoint(content_words(record.summary[start:end])) for start, end in spans)


def _left_out_by_style(record: Record) -> set[str]:
    """Every style shows all cells, so only the title, the labels and the context can be missing."""
    parts = chain([record.title], record.header, record.context.values())
    missing = [part for part in parts if fold(part) not in record.input]
    if not missing:
        return set()
    return content_words(" ".join(missing)) - content_words(record.input)
