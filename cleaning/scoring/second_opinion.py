"""Which sentences the NLI model is asked about, and what the score takes from its answer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabletruth.cleaning.claims.checks import Checked
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.scoring.features import DOWN, FREE, UP
from tabletruth.cleaning.verbalise import TITLE_ROOM, premise
from tabletruth.core.text import fold

# The model takes 300 times as long as the checks, so it is asked where doubt is high for the length of the question.
# This much doubt a character sends it 6% of c2t-big's sentences.
_LEAST_DOUBT = 5.5e-4
_PREMISE_CHARACTERS = 200
# Of text cells the checks can say much less than of numbers, and the model much more.
_LEAST_DOUBT_ON_TEXT = 0.04


class Opinion(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float
    log_odds: float
    is_mostly_text: float
    added_words: float


OPINION_DIRECTIONS = [UP, FREE, DOWN, FREE, FREE, FREE]


def is_in_doubt(checked: Checked, log_odds: float) -> bool:
    sentence = checked.sentence
    if checked.has_certain_fault or not sentence.tokens:
        return False
    doubt = (1 - math.tanh(log_odds / 2) ** 2) / 4  # p * (1 - p)
    if sentence.facts.is_mostly_text:
        return doubt > _LEAST_DOUBT_ON_TEXT
    length = len(sentence.text) + min(len(sentence.facts.title), TITLE_ROOM) + _PREMISE_CHARACTERS
    return doubt > _LEAST_DOUBT * length


def nli_features(
    model: NliModel, asked: Sequence[tuple[Checked, float]], advance: Callable[[int], object]
) -> list[Opinion]:
    """`asked` are sentences with their log odds so far."""
    pairs = [(premise(each.sentence), fold(each.sentence.text)) for each, _ in asked]
    logits = model.logits(pairs, len(pairs), advance)
    return [
        Opinion(*model.probabilities(logits[pair]), odds, each.sentence.facts.is_mostly_text, len(each.words.added))
        for pair, (each, odds) in zip(pairs, asked, strict=True)
    ]
