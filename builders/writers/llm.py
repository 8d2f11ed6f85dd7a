"""Summaries by a language model, at an endpoint or on this machine."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import accumulate

from tabletruth.builders.readers import read
from tabletruth.builders.readers.reading import Reading, ReadSettings
from tabletruth.builders.writers.endpoint import Endpoint
from tabletruth.builders.writers.local_model import LocalModel
from tabletruth.builders.writers.prompt import Shots, messages
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import ModelError
from tabletruth.core.progress import log
from tabletruth.core.record import TRAIN, Record, parted
from tabletruth.core.sentences import split_sentences
from tabletruth.core.text import counted, fold

_THINKING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_LEAD_IN = re.compile(r"\A\s*(?:(?:Sure|Certainly|Of course)[,.!]\s*)?(?:Here(?: is|['’]s)\b[^:.\n]*:)?")
_MARKUP = re.compile(r"\*\*|^[ \t]*(?:```.*|\|.*|#+ [^:.\n]*(?::|$)|#+ |(?:Description|Summary):)", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d\d?[.)]) (.*?)[.;,]?\s*?$", re.MULTILINE)
_REFUSAL = re.compile(
    r"(?:I['’]m sorry|I am sorry|Sorry,|I apologi[sz]e|I can(?:no|['’])t|I(?:['’]m| am) unable|As an AI)"
)


class LlmWriter:
    def __init__(self, settings: DescribeSettings) -> None:
        self._settings = settings
        self._model = Endpoint(settings) if settings.endpoint else LocalModel(settings)
        self.signature = self._model.signature
        examples = settings.examples and parted(read(Reading(ReadSettings.parse({"path": settings.examples}))))[0]
        self._examples = examples or []

    def summaries(
        self, records: Sequence[Record], others: Sequence[Record], advance: Callable[[], object]
    ) -> list[str]:
        """One for each record; empty where the model gave none. `others` are all the records whose splits count."""
        if not records:
            return []
        settings = self._settings
        lent = [each for each in others if not self._examples or each.split != TRAIN]
        shots = Shots([*self._examples, *lent], settings.shots, settings.seed)
        prompts = [messages(record, shots.of(record), settings.subjective, settings.max_words) for record in records]
        keys = [json.dumps(prompt) for prompt in prompts]
        cache = ResultCache(
            "llm", self.signature, settings.endpoint, settings.temperature, settings.seed, settings.max_words
        )
        replies = {key: cache.get(key) for key in keys}
        texts = {key: _prose(reply[0], reply[1], settings.max_words) for key, reply in replies.items() if reply}
        waiting = [key for key in replies if key not in texts]
        for _ in range(len(keys) - len(waiting)):
            advance()
        problems = []
        for index, reply in self._model.replies([json.loads(key) for key in waiting]):
            if not reply.problem and (text := _prose(reply.text, reply.is_cut, settings.max_words)):
                texts[waiting[index]] = text
                cache.save({waiting[index]: [reply.text, reply.is_cut]})
            else:
                problems.append(reply.problem or "its reply holds no summary within the word limit")
            advance()
        if len(problems) == len(replies) > 1:
            raise ModelError(f"the model described no table: {problems[0]}")
        if problems:
            log.warning(f"The model did not describe {counted(len(problems), 'table')}: {problems[0]}.")
        return [texts.get(key, "") for key in keys]


def _prose(reply: str, is_cut: bool, max_words: int) -> str:
    """Its whole sentences, as far as they fit."""
    plain = _MARKUP.sub("", _LEAD_IN.sub("", _THINKING.sub("", reply)))
    if is_cut:  # before a bullet gets the full stop that would pass it off as whole
        plain = plain.rpartition("\n")[0] if _BULLET.match(plain.rpartition("\n")[2]) else plain
    if _REFUSAL.match(text := fold(_BULLET.sub(r"\1.", plain))):
        return ""
    spans = split_sentences(text)
    if is_cut and not text.endswith((".", "!", "?")):
        spans = spans[:-1]
    lengths = accumulate(len(text[start:end].split()) for start, end in spans)
    ends = [end for (_, end), length in zip(spans, lengths, strict=True) if length <= max_words]
    return text[: ends[-1]] if ends else ""
