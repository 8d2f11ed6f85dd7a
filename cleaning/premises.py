"""A record's table as NLI premises: one if it fits, or else windows of rows under its title and header."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any

from tabletruth.core.linearize import ROW_SEPARATOR, pairs_head, pairs_rows, unprefixed_input
from tabletruth.core.record import Record
from tabletruth.core.text import fold

_HEAD_END = re.compile(r"(?:labels|_chart) .*? values(?= )|</row>| <s>|\| --- \|(?! ---)")
_ROW_END = re.compile(r"(?= , )|(?<=</row>)|(?<=\S chart)|(?<=_chart) |(?= \| )")
_SLACK = 8  # a piece cut out of a text may take a few more tokens than it did inside it


class Premises:
    def __init__(self, record: Record, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        if record.has_table:
            self._head, self._body = pairs_head(record), pairs_rows(record.rows)
            rows = filter(None, (pairs_rows([row]) for row in record.rows))
            self._row_ends = [end - len(ROW_SEPARATOR) for end in accumulate(len(row + ROW_SEPARATOR) for row in rows)]
        else:
            text, title = fold(unprefixed_input(record)), fold(record.title)
            text = text if title in text else f"{title} {text}"
            marker = _HEAD_END.search(text)
            end = marker.end() if marker else len(title) if text.startswith(title) else 0
            self._head, self._body = text[:end], text[end:].lstrip()
            self._row_ends = [match.start() for match in _ROW_END.finditer(self._body)]
        self.whole = f"{self._head} {self._body}".strip()

    @cached_property
    def tokens(self) -> int:
        return len(self._token_starts(self.whole))

    def within(self, room: int) -> list[str]:
        """Premises of at most `room` tokens that together hold the whole table."""
        if self.tokens <= room:
            return [self.whole]
        head, body, row_ends = self._head, self._body, self._row_ends
        head_tokens = len(self._token_starts(head))
        if head_tokens > room // 2:  # a header this wide cannot be repeated
            head, head_tokens, body = "", 0, self.whole
            row_ends = [end + len(self._head) + 1 for end in row_ends]
        starts = self._token_starts(body)
        step = max(room - head_tokens - _SLACK, 1)
        windows, start = [], 0
        while start < len(body):
            last_token = bisect_right(starts, start) - 1 + step
            end = max(starts[last_token], start + 1) if last_token < len(starts) else len(body)
            # End on a row's end, unless one row alone is too long.
            if end < len(body) and (rows := bisect_right(row_ends, end)) and row_ends[rows - 1] > start:
                end = row_ends[rows - 1]
            windows.append(f"{head} {body[start:end].removeprefix(ROW_SEPARATOR).strip()}".strip())
            start = end
        return windows

    def _token_starts(self, text: str) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [start for start, _ in encoded["offset_mapping"]]
