"""The cleaner that reads tables: exact checks of each claim and, where they leave doubt, an NLI model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabletruth.cleaning.claims.checks import Checked, checked_summary
from tabletruth.cleaning.dependence import leans_on_dropped
from tabletruth.cleaning.explain import explained
from tabletruth.cleaning.language import foreign_sentences
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.scoring import fitted
from tabletruth.cleaning.scoring.features import summary_features
from tabletruth.cleaning.scoring.second_opinion import Opinion, is_in_doubt, nli_features
from tabletruth.core.record import Record, Verdict
from tabletruth.core.sentences import Span

MOST_WORDS = 250
# A certain fault shrinks the score by this much: it drops under any sensible threshold, and scores keep their order.
CERTAIN_FAULT = 0.1


class HybridMethod:
    """Without a model it is the `rules` method."""

    def __init__(self, model: NliModel | None, threshold: float) -> None:
        self._model = model
        self._threshold = threshold

    def judge(
        self, records: Sequence[Record], spans: Sequence[list[Span]], advance: Callable[[int], object]
    ) -> list[list[Verdict]]:
        """The verdicts on each record's sentences. `advance` is told of the sentences done."""
        texts = [[record.summary[start:end] for start, end in own] for record, own in zip(records, spans, strict=True)]
        readable = [["" if _is_too_long(text) else text for text in own] for own in texts]
        summaries = list(map(checked_summary, records, readable))
        checked = [each for summary in summaries for each in summary]
        if not checked:
            return [[] for _ in records]
        rows = [row for summary in summaries for row in summary_features(summary, fitted.wording())]
        log_odds = fitted.trees("rules").log_odds(rows).tolist()
        foreign = [each for summary in summaries for each in foreign_sentences([one.sentence for one in summary])]
        asked = [at for at, each in enumerate(checked) if self._model and not foreign[at] and is_in_doubt(each, log_odds[at])]
        advance(len(checked) - len(asked))
        opinions = {}
        if self._model and asked:
            extra = nli_features(self._model, [checked[at] for at in asked], [log_odds[at] for at in asked], advance)
            for at, features, change in zip(asked, extra, fitted.trees("hybrid").log_odds(extra).tolist(), strict=True):
                log_odds[at] += change
                opinions[at] = features
        places = iter(range(len(checked)))
        return [
            _without_orphans(
                summary,
                [
                    self._verdict(checked[at], text, span, log_odds[at], foreign[at], opinions.get(at))
                    for text, span, at in zip(own_texts, own_spans, places, strict=False)
                ],
            )
            for summary, own_texts, own_spans in zip(summaries, texts, spans, strict=True)
        ]

    def _verdict(
        self, checked: Checked, text: str, span: Span, log_odds: float, is_foreign: bool, opinion: Opinion | None
    ) -> Verdict:
        if _is_too_long(text):
            return Verdict(text, *span, False, 0.0, "too_long", f"too long to check: over {MOST_WORDS} words")
        if is_foreign:
            return Verdict(text, *span, True, 0.5, "not_english", "not English, so it was kept unchecked")
        score = round(score_of(log_odds, checked.has_certain_fault), 4)
        keep = score > self._threshold
        return Verdict(text, *span, keep, score, *explained(checked, keep, opinion))


def score_of(log_odds: float, has_certain_fault: bool) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2 * (CERTAIN_FAULT if has_certain_fault else 1)


def _is_too_long(text: str) -> bool:
    return len(text) > 2 * MOST_WORDS and (len(text.split()) > MOST_WORDS or len(text) > 20 * MOST_WORDS)


def _without_orphans(summary: list[Checked], verdicts: list[Verdict]) -> list[Verdict]:
    for index in range(1, len(verdicts)):
        verdict = verdicts[index]
        if verdict.keep and not verdicts[index - 1].keep and verdict.reason != "not_english":
            kept = [each.sentence for each, earlier in zip(summary, verdicts[:index], strict=False) if earlier.keep]
            if leans_on_dropped(summary[index].sentence, kept):
                message = "makes no sense without the sentence before it, which was dropped"
                verdicts[index] = replace(verdict, keep=False, reason="depends_on_dropped", message=message)
    return verdicts
