"""Sentences that make no sense once the sentence before them is gone."""

import re

from tabletruth.cleaning.reading.mention import TIME
from tabletruth.cleaning.reading.sentence import Sentence

_LINK = r"(?:(?:however|moreover|furthermore|additionally|but|and|yet|still|overall) (?:, )?)?"
_VERB = (
    r"(?:is|was|are|were|has|had|have|represents?|represented|marks?|marked|means?|meant|makes?|made|compares?|equals?)"
)
_OF_A_VALUE = (
    r"(?:figure|number|value|amount|share|rate|total|sum|increase|decrease|rise|fall|drop|decline|growth|peak)s?"
)
# These take their very content from the sentence before.
_CONTINUES = re.compile(
    rf"""{_LINK}(?:(?:this|that|it|these|they)\ (?:is|was|were|are)\ (?:\w+\ )?followed\ by | followed\ by
    | (?:this|that)\ {_VERB}\ (?:\S+\ ){{0,4}}
      (?:increase|decrease|rise|fall|drop|decline|up|down|more|less|higher|lower)\b
    | the\ (?:former|latter)\b)""",
    re.VERBOSE,
)
# These only need something before them to refer to.
_REFERS = re.compile(
    rf"""{_LINK}(?:(?:this|that|these|those)\ (?:{_VERB}|{_OF_A_VALUE}\ (?!shows|presents|depicts|illustrates))\b
    | (?:he|she|they|his|her|their|its)\b | it\ (?!.*\b(?:that|to)\b)
    | (?:by|in)\ (?:comparison|contrast)\ , | of\ (?:these|those|this)\ ,)""",
    re.VERBOSE,
)


def leans_on_dropped(sentence: Sentence, kept_before: list[Sentence]) -> bool:
    """Whether a sentence needs the one before it, which was dropped. `kept_before` are the ones that stay."""
    text = " ".join(sentence.words)
    if _CONTINUES.match(text):
        return True
    if any(each.dimension == TIME and each.is_anaphoric for each in sentence.mentions):  # "that year"
        named = [each for earlier in kept_before for each in earlier.mentions if each.dimension == TIME]
        if not named or not named[-1].lines <= sentence.time_reached:
            return True
    return not kept_before and _REFERS.match(text) is not None
