"""Which sentences the NLI model is asked about, and what the score takes from its answer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.verbalise import TITLE_ROOM, premise
from tabletruth.core.facts import TableFacts
from tabletruth.core.text import fold

# The model takes 300 times as long as the checks, so it is asked where doubt is high for the length of the question.
_LEAST_DOUBT = 6.3e-4
_PREMISE_CHARACTERS = 200
# Of text cells the checks can say much less than of numbers, and the model much more.
_LEAST_DOUBT_ON_TEXT = 0.04
# With more series over time, or with match results, the model's answers do not improve the score.
_MOST_TIMED_SERIES = 3
# A long sentence on a longer fact sheet draws on more rows than a premise holds.
_MOST_FACTS, _USUAL_WORDS = 20, 12


class Opinion(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


def is_in_doubt(checked: Checked, log_odds: float) -> bool:
    sentence, facts = checked.sentence, checked.sentence.facts
    if checked.has_certain_fault or not sentence.tokens or sentence.table.matches:
        return False
    doubt = (1 - math.tanh(log_odds / 2) ** 2) / 4  # p * (1 - p)
    if facts.is_mostly_text:
        is_too_wide = _is_fact_sheet(facts) and len(facts.rows) > _MOST_FACTS and len(sentence.words) > _USUAL_WORDS
        return doubt > _LEAST_DOUBT_ON_TEXT and not is_too_wide
    length = len(sentence.text) + min(len(facts.title), TITLE_ROOM) + _PREMISE_CHARACTERS
    return doubt > _LEAST_DOUBT * length and not (facts.has_timed_series and len(facts.series) > _MOST_TIMED_SERIES)


def opinions(model: NliModel, asked: Sequence[Checked], units: int, advance: Callable[[int], object]) -> list[Opinion]:
    pairs = [(premise(each.sentence), fold(each.sentence.text)) for each in asked]
    logits = model.logits(pairs, units, advance)
    return [Opinion(*model.probabilities(logits[pair])) for pair in pairs]


def opinion_features(sentence: Sentence, log_odds: float, opinion: Opinion) -> list[float]:
    """The inputs of the final log odds. Fact sheets have their own weights: there the model outweighs the checks."""
    entailed = math.log((opinion.entailment + 1e-4) / (opinion.neutral + opinion.contradiction + 2e-4))
    own = [log_odds, entailed, opinion.contradiction, math.log(len(sentence.words) / _USUAL_WORDS), 1.0]
    unused = [0.0] * len(own)
    return own + unused if _is_fact_sheet(sentence.facts) else unused + own


def _is_fact_sheet(facts: TableFacts) -> bool:
    return facts.is_mostly_text and len(facts.header) <= 2
