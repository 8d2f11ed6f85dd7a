"""Counts the sentences that rest on something which the model will not see in `input`."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from tabletruth.builders.inputs import LinearizeSettings
from tabletruth.core.errors import ModelError, first_line
from tabletruth.core.models import model_file
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.spool import windows
from tabletruth.core.text import content_words, fold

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
        for window in windows(records, 2000):
            self._count(window)
            yield from window

    @property
    def figures(self) -> dict[str, int | None]:
        return {**self._counts, **dict.fromkeys(_OF_LENGTH if self._lacks_tokenizer else ())}

    def _count(self, records: Sequence[Record]) -> None:
        """A sentence counts when it uses a word or number that its table has and the visible input lacks."""
        visible, counts = self._visible_lengths(records), self._counts
        counts["inputs_over_limit"] += len(visible)
        for index, record in enumerate(records):
            spans = sentence_spans(record)
            counts["sentences"] += len(spans)
            left_out = _left_out_by_style(record)
            cut_off: set[str] = set()
            if index in visible:
                cut_off = content_words(record.input) - content_words(record.input[: visible[index]])
            for start, end in spans if left_out or cut_off else ():
                used = content_words(record.summary[start:end])
                counts["hidden_by_style"] += bool(used & left_out)
                counts["hidden_by_length"] += bool(used & cut_off)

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


def _left_out_by_style(record: Record) -> set[str]:
    """Every style shows all cells, so only the title, the labels and the context can be missing."""
    parts = chain([record.title], record.header, record.context.values())
    missing = [part for part in parts if fold(part) not in record.input]
    if not missing:
        return set()
    return content_words(" ".join(missing)) - content_words(record.input)
