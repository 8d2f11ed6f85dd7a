"""How much a sentence's choice of words speaks of things outside its table."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat
from typing import NamedTuple

from tabletruth.cleaning.reading.sentence import Sentence

_FROM_TABLE, _NUMBER, _DATE = "<table>", "<number>", "<date>"


class Words(NamedTuple):
    """A sentence with all that the table supplied blanked out."""

    terms: set[str]  # its words and pairs of words
    added: list[str]  # the stems that the table lacks
    taken: int  # how many it has from the table
    longest_run: int  # of added words, with nothing from the table between


def words_of(sentence: Sentence) -> Words:
    known, prefixes, dated = sentence.table.stems, sentence.table.prefixes, sentence.taken
    masked, added = [last := "<start>"], []
    taken = run = longest_run = 0
    for at, stem in enumerate(sentence.stems):
        if not stem:
            term = sentence.words[at]
        elif at in dated:
            term = _DATE
        elif not stem[0].isalpha():
            term = _NUMBER
        elif stem in known or (len(stem) > 5 and stem[:5] in prefixes):
            term, taken, run = _FROM_TABLE, taken + 1, 0
        else:
            added.append(term := stem)
            run += 1
            longest_run = max(longest_run, run)
        if term != last:
            masked.append(last := term)
    return Words({*masked, *map(" ".join, pairwise(masked))}, added, taken, longest_run)


@dataclass(frozen=True)
class Wording:
    weights: dict[str, float]  # of a logistic regression: above zero for terms of outside claims
    usual: dict[str, int]  # by stem, how many tables' grounded sentences added it

    def outside_score(self, words: Words) -> float:
        # An exact sum, since the order of a set differs from run to run.
        return math.fsum(map(self.weights.get, words.terms, repeat(0.0)))

    def rarities(self, words: Words) -> list[float]:
        """For each added word, from 0 for one that grounded sentences often add to 1 for one that none did."""
        return list(map(self._rarity.get, words.added, repeat(1.0)))

    @cached_property
    def _rarity(self) -> dict[str, float]:
        return {stem: max(1 - math.log1p(count) / 4, 0) for stem, count in self.usual.items()}
