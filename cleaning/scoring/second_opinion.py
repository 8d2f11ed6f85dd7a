"""Which sentences the NLI model is asked about, and what the score takes from its answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.scoring.features import DOWN, FREE, UP
from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.verbalise import premise
from tabletruth.core.text import fold

# The log odds between which the checks leave a sentence open. Of text cells they can say much less than of numbers.
_DOUBT_ON_NUMBERS = (-1.4, 1.4)
_DOUBT_ON_TEXT = (-3.0, 3.0)


class Opinion(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float
    log_odds: float
    is_mostly_text: float
    added_words: float


OPINION_DIRECTIONS = [UP, FREE, DOWN, FREE, FREE, FREE]


def is_in_doubt(checked: Checked, log_odds: float) -> bool:
    low, high = _DOUBT_ON_TEXT if checked.sentence.facts.is_mostly_text else _DOUBT_ON_NUMBERS
    return low < log_odds < high and not checked.has_certain_fault and bool(checked.sentence.tokens)


def nli_features(
    model: NliModel, checked: Sequence[Checked], log_odds: Sequence[float], advance: Callable[[int], object]
) -> list[Opinion]:
    pairs = [(premise(each.sentence), fold(each.sentence.text)) for each in checked]
    logits = model.logits(pairs, len(pairs), advance)
    return [
        Opinion(*model.probabilities(logits[pair]), odds, each.sentence.facts.is_mostly_text, len(each.words.added))
        for pair, each, odds in zip(pairs, checked, log_odds, strict=True)
    ]
