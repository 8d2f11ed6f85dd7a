"""The cleaner of "Tackling Hallucinations in Neural Chart Summarization": zero-shot NLI on the `pairs` string."""

import math
from collections.abc import Iterable, Iterator

from tabletruth.cleaning.nli import NliModel, Pair
from tabletruth.cleaning.overrides import Overrides
from tabletruth.cleaning.premises import Premises
from tabletruth.core.record import Record, Verdict
from tabletruth.core.sentences import Span, sentence_spans
from tabletruth.core.text import fold
from tabletruth.core.windows import windows
from tabletruth.core.workers import MODEL_WINDOW, Advance

HYPOTHESIS = "This example is {}."


class PaperMethod:
    def __init__(self, model: NliModel, threshold: float, overrides: Overrides) -> None:
        self._model, self._overrides = model, overrides
        self._threshold = threshold

    def judged(self, records: Iterable[Record], advance: Advance) -> Iterator[tuple[Record, list[Verdict]]]:
        """Each record with the verdicts on its sentences. `advance` is told of the records done."""
        for window in windows(records, MODEL_WINDOW):
            yield from zip(window, self._verdicts(window, advance), strict=True)

    def _verdicts(self, records: list[Record], advance: Advance) -> list[list[Verdict]]:
        spans = list(map(sentence_spans, records))
        questions = [self._questions(record, own) for record, own in zip(records, spans, strict=True)]
        all_pairs = (pair for record in questions for pairs in record for pair in pairs)
        logits = self._model.logits(all_pairs, len(records), advance)
        return [
            [
                self._overrides.corrected(record, self._verdict(record, span, [logits[pair] for pair in pairs]))
                for span, pairs in zip(own, asked, strict=True)
            ]
            for record, own, asked in zip(records, spans, questions, strict=True)
        ]

    def _questions(self, record: Record, spans: list[Span]) -> list[list[Pair]]:
        """For each sentence, its pair with each window of the table; none if it leaves the table too little room."""
        if not spans:
            return []
        tokenizer, limit = self._model.checkpoint.tokenizer, self._model.max_tokens
        premises = Premises(record, tokenizer)
        hypotheses = [HYPOTHESIS.format(fold(record.summary[start:end])) for start, end in spans]
        encoded = tokenizer(hypotheses, add_special_tokens=False, verbose=False)["input_ids"]
        questions = []
        for hypothesis, tokens in zip(hypotheses, encoded, strict=True):
            room = limit - tokenizer.num_special_tokens_to_add(pair=True) - len(tokens)
            fits = room >= min(premises.tokens, limit // 2)
            questions.append([(premise, hypothesis) for premise in premises.within(room)] if fits else [])
        return questions

    def _verdict(self, record: Record, span: Span, parts: list[list[float]]) -> Verdict:
        text = record.summary[slice(*span)]
        if not parts:
            message = f"too long to check beside its table in the model's {self._model.max_tokens} tokens"
            return Verdict(text, *span, keep=False, score=0.0, reason="too_long", message=message)
        margin = max(logits[self._model.entailment] - logits[self._model.contradiction] for logits in parts)
        score = (1 + math.tanh(margin / 2)) / 2  # the softmax of the two logits
        keep = score > self._threshold
        message = f"entailment {score:.2f} is {'above' if keep else 'not above'} {self._threshold:g}"
        if len(parts) > 1:
            message += f" (the best of {len(parts)} windows of the table)"
        return Verdict(text, *span, keep, round(score, 4), "entailed" if keep else "not_entailed", message)
