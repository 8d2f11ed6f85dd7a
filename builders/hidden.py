"""Counts the sentences that rest on something which the model will not see in `input`."""

from collections.abc import Sequence
from itertools import chain

from tabletruth.builders.inputs import LinearizeSettings
from tabletruth.core.errors import ModelError, first_line
from tabletruth.core.models import model_file
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.text import content_words, fold


class HiddenEvidence:
    def __init__(self, settings: LinearizeSettings) -> None:
        self._settings = settings
        if "tokenizer" in settings.model_fields_set:
            model_file(settings.tokenizer, "tokenizer.json")  # a wrong name should stop the build before its work

    def __call__(self, records: Sequence[Record]) -> dict[str, int | None]:
        """A sentence counts when it uses a word or number that its table has and the visible input lacks."""
        visible = self._visible_lengths(records)
        sentences = by_style = by_length = 0
        for index, record in enumerate(records):
            spans = sentence_spans(record)
            sentences += len(spans)
            left_out = _left_out_by_style(record)
            cut_off: set[str] = set()
            if visible and index in visible:
                cut_off = content_words(record.input) - content_words(record.input[: visible[index]])
            for start, end in spans if left_out or cut_off else ():
                used = content_words(record.summary[start:end])
                by_style += bool(used & left_out)
                by_length += bool(used & cut_off)
        return {
            "sentences": sentences,
            "hidden_by_style": by_style,
            "inputs_over_limit": None if visible is None else len(visible),
            "hidden_by_length": None if visible is None else by_length,
        }

    def _visible_lengths(self, records: Sequence[Record]) -> dict[int, int] | None:
        """For each input over the limit, the number of its characters that fit; None if that cannot be told."""
        limit = self._settings.max_tokens
        # No token is shorter than a byte, so most inputs need no tokenizer.
        long = [index for index, record in enumerate(records) if limit and len(record.input.encode()) + 2 > limit]
        if not long:
            return {}
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(model_file(self._settings.tokenizer, "tokenizer.json")))
        except ModelError as error:
            log.warning(f"Inputs were not checked against the length limit: {first_line(error)}.")
            return None
        tokenizer.no_padding()
        tokenizer.no_truncation()
        room = max(limit - tokenizer.num_special_tokens_to_add(False), 0)
        lengths = {}
        for start in range(0, len(long), 256):
            batch = long[start : start + 256]
            encodings = tokenizer.encode_batch([records[index].input for index in batch], add_special_tokens=False)
            for index, encoding in zip(batch, encodings, strict=True):
                if len(encoding) > room:
                    lengths[index] = encoding.offsets[room][0]
        return lengths


def _left_out_by_style(record: Record) -> set[str]:
    """Every style shows all cells, so only the title, the labels and the context can be missing."""
    parts = chain([record.title], record.header, record.context.values())
    missing = [part for part in parts if fold(part) not in record.input]
    if not missing:
        return set()
    return content_words(" ".join(missing)) - content_words(record.input)
