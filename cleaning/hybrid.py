"""The cleaner that reads tables: exact checks of each claim and, where they leave doubt, an NLI model."""

import gc
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter, mul

from tabletruth.cleaning.claims.checks import Checked, checked_summaries
from tabletruth.cleaning.dependence import leans_on_dropped
from tabletruth.cleaning.explain import explained
from tabletruth.cleaning.language import foreign_sentences
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.overrides import OVERRIDE, Overrides
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.scoring import fitted
from tabletruth.cleaning.scoring.features import summary_features
from tabletruth.cleaning.scoring.second_opinion import Opinion, is_in_doubt, opinion_features, opinions
from tabletruth.core.record import Record, Verdict
from tabletruth.core.sentences import Span, sentence_spans
from tabletruth.core.windows import windows
from tabletruth.core.workers import MODEL_WINDOW, Advance, mapped

NOT_ENGLISH = "not_english"
MOST_WORDS = 250
# A certain fault shrinks the score by this much: it drops under any sensible threshold, and scores keep their order.
_CERTAIN_FAULT = 0.1


@dataclass(slots=True)
class _Case:
    """A sentence on its way to a verdict."""

    text: str
    span: Span
    checked: Checked
    is_foreign: bool
    log_odds: float = 0.0
    opinion: Opinion | None = None

    @property
    def is_for_model(self) -> bool:
        return not self.is_foreign and is_in_doubt(self.checked, self.log_odds)


class HybridMethod:
    """Without a model it is the `rules` method."""

    def __init__(self, model: NliModel | None, threshold: float, overrides: Overrides) -> None:
        self._model, self._overrides = model, overrides
        self._threshold = threshold

    def judged(self, records: Iterable[Record], advance: Advance) -> Iterator[tuple[Record, list[Verdict]]]:
        """Each record with the verdicts on its sentences. `advance` is told of the records done.

        The workers settle what the checks alone can. The few records that need the model or an override are read
        again here, since a parsed table is too large to send.
        """
        screen = partial(_screened, self._threshold, self._model is not None)
        for window in windows(mapped(screen, records), MODEL_WINDOW, itemgetter(0)):
            left = [at for at, (record, own) in enumerate(window) if own is None or record.id in self._overrides.ids]
            advance(len(window) - len(left))
            settled = dict(zip(left, self._settled([window[at][0] for at in left], advance), strict=True))
            yield from ((record, settled.get(at, own or [])) for at, (record, own) in enumerate(window))

    def _settled(self, records: list[Record], advance: Advance) -> list[list[Verdict]]:
        summaries = _scored(records)
        if self._model:
            asked = [case for summary in summaries for case in summary if case.is_for_model]
            answers = opinions(self._model, [case.checked for case in asked], len(records), advance)
            for case, opinion in zip(asked, answers, strict=True):
                features = opinion_features(case.checked.sentence, case.log_odds, opinion)
                case.opinion, case.log_odds = opinion, sum(map(mul, features, fitted.opinion_weights()))
        else:
            advance(len(records))
        return list(map(self.verdicts, records, summaries))

    def verdicts(self, record: Record, summary: list[_Case]) -> list[Verdict]:
        verdicts: list[Verdict] = []
        kept: list[Sentence] = []
        for case in summary:
            verdict = self._overrides.corrected(record, self._verdict(case))
            follows_a_gap = verdict.keep and bool(verdicts) and not verdicts[-1].keep and not case.is_foreign
            if follows_a_gap and verdict.reason != OVERRIDE and leans_on_dropped(case.checked.sentence, kept):
                message = "makes no sense without the sentence before it, which was dropped"
                verdict = replace(verdict, keep=False, reason="depends_on_dropped", message=message)
            elif verdict.keep:
                kept.append(case.checked.sentence)
            verdicts.append(verdict)
        return verdicts

    def _verdict(self, case: _Case) -> Verdict:
        if _is_too_long(case.text):
            return Verdict(case.text, *case.span, False, 0.0, "too_long", f"too long to check: over {MOST_WORDS} words")
        if case.is_foreign:
            return Verdict(case.text, *case.span, True, 0.5, NOT_ENGLISH, "not English, so it was kept unchecked")
        score = score_of(case.log_odds, case.checked.has_certain_fault)
        keep = score > self._threshold
        reason, message, evidence = explained(case.checked, keep, case.opinion)
        return Verdict(case.text, *case.span, keep, round(score, 4), reason, message, evidence)


def score_of(log_odds: float, has_certain_fault: bool) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2 * (_CERTAIN_FAULT if has_certain_fault else 1)


def _screened(threshold: float, has_model: bool, records: list[Record]) -> list[list[Verdict] | None]:
    """The verdicts of the checks, or None for a record that the model should see."""
    method = HybridMethod(None, threshold, Overrides(None))
    results = [
        None if has_model and any(case.is_for_model for case in summary) else method.verdicts(record, summary)
        for record, summary in zip(records, _scored(records), strict=True)
    ]
    gc.collect(0)  # parsed tables hold cycles, and freeing them while they are young spares a search of all records
    return results


def _scored(records: Sequence[Record]) -> list[list[_Case]]:
    """Each record's sentences, with the log odds that the checks alone give them."""
    summaries = _cases(records, list(map(sentence_spans, records)))
    rows = [row for cases in summaries for row in summary_features([each.checked for each in cases], fitted.wording())]
    all_log_odds = fitted.trees().log_odds(rows).tolist() if rows else []
    for case, log_odds in zip((case for cases in summaries for case in cases), all_log_odds, strict=True):
        case.log_odds = log_odds
    return summaries


def _cases(records: Sequence[Record], spans: Sequence[list[Span]]) -> list[list[_Case]]:
    texts = [[record.summary[start:end] for start, end in own] for record, own in zip(records, spans, strict=True)]
    summaries = checked_summaries(records, [["" if _is_too_long(text) else text for text in own] for own in texts])
    return [
        list(map(_Case, own_texts, own_spans, summary, foreign_sentences([each.sentence for each in summary])))
        for own_texts, own_spans, summary in zip(texts, spans, summaries, strict=True)
    ]


def _is_too_long(text: str) -> bool:
    return len(text) > 2 * MOST_WORDS and (len(text.split()) > MOST_WORDS or len(text) > 20 * MOST_WORDS)
