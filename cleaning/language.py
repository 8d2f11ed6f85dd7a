"""Tells text that is not English, which the checks cannot read."""

from collections.abc import Sequence

from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.core.vocabulary import vocabulary

# Common in English, and no words of the other languages that are written in Latin letters.
_ONLY_ENGLISH = frozenset("the and with from that this which were than their its".split())
_NEVER_ENGLISH = frozenset(
    "der das und auf sind ist wurde nicht les est une sont dans una fue que por nel della sono het een zijn".split()
)


def foreign_sentences(summary: Sequence[Sentence]) -> list[bool]:
    """A short sentence, which says little of its language, goes with the rest of its summary."""
    counts = [_word_counts(sentence) for sentence in summary]
    is_foreign = _is_foreign(*map(sum, zip(*counts, strict=True))) if counts else False
    return [
        _is_foreign(known, unknown) or (is_foreign and known + unknown <= 5 and unknown >= known)
        for known, unknown in counts
    ]


def _word_counts(sentence: Sentence) -> tuple[int, int]:
    """How many words are English and how many not. Names are neither."""
    if not _ONLY_ENGLISH.isdisjoint(sentence.tokens) or sentence.word(0) in _ONLY_ENGLISH:
        return len(sentence.words), 0
    known = unknown = 0
    for token, stem in zip(sentence.tokens, sentence.stems, strict=True):
        if token.lower() in _NEVER_ENGLISH and not token.isupper() and stem not in sentence.table.stems:
            unknown += 2
        elif token.isalpha() and not token[0].isupper():
            if stem in vocabulary() or token.endswith(("ed", "ly", "ies")) or (not stem and len(token) > 1):
                known += len(token) > 3 or not stem
            elif token.lower() == token.upper():  # Chinese and Thai set no spaces, and a name has no capital
                unknown += len(token) * (stem not in sentence.table.stems)
            else:
                unknown += 1 if token.isascii() or stem in sentence.table.stems else 3
    return known, unknown


def _is_foreign(known: int, unknown: int) -> bool:
    return unknown >= 3 and unknown > 1.2 * known
