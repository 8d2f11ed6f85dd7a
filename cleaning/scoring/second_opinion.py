"""Which sentences the NLI model is asked about, and what the score takes from its answer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.nli import NliModel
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
        return doubt > _LEAST_DOUBT_ON_TEXT
    length = len(sentence.text) + min(len(facts.title), TITLE_ROOM) + _PREMISE_CHARACTERS
    return doubt > _LEAST_DOUBT * length and not (facts.has_timed_series and len(facts.series) > _MOST_TIMED_SERIES)


def opinions(model: NliModel, asked: Sequence[Checked], advance: Callable[[int], object]) -> list[Opinion]:
    pairs = [(premise(each.sentence), fold(each.sentence.text)) for each in asked]
    logits = model.logits(pairs, len(pairs), advance)
    return [Opinion(*model.probabilities(logits[pair])) for pair in pairs]


def opinion_features(facts: TableFacts, log_odds: float, opinion: Opinion) -> list[float]:
    """The inputs of the final log odds. Fact sheets have their own weights: there the model outweighs the checks."""
    entailed = math.log((opinion.entailment + 1e-4) / (opinion.neutral + opinion.contradiction + 2e-4))
    own, unused = [log_odds, entailed, opinion.contradiction, 1.0], [0.0] * 4
    return own + unused if facts.is_mostly_text and len(facts.header) <= 2 else unused + own
