"""How much a sentence's choice of words speaks of things outside its table."""

import math
from dataclasses import dataclass
from itertools import pairwise

from tabletruth.cleaning.reading.sentence import Sentence

_FROM_TABLE, _NUMBER, _DATE, _NAME = "<table>", "<number>", "<date>", "<name>"


@dataclass(frozen=True, slots=True)
class Words:
    """A sentence with all that the table supplied blanked out."""

    terms: frozenset[str]  # its words and pairs of words
    added: list[str]  # the stems that the table lacks
    taken: int  # how many it has from the table
    longest_run: int  # of added words, with nothing from the table between


def words_of(sentence: Sentence) -> Words:
    table = sentence.table
    masked, added = ["<start>"], []
    taken = run = longest_run = 0
    for at, stem in enumerate(sentence.stems):
        if not stem:
            masked.append(sentence.words[at])
            continue
        if at in sentence.taken or not stem[0].isalpha():
            term = _DATE if at in sentence.taken else _NUMBER
        elif stem in table.stems or (len(stem) > 5 and stem[:5] in table.prefixes):
            term, taken, run = _FROM_TABLE, taken + 1, 0
        else:
            term = stem
            added.append(stem)
            run += 1
            longest_run = max(longest_run, run)
        if term != masked[-1]:
            masked.append(term)
    return Words(frozenset([*masked, *map(" ".join, pairwise(masked))]), added, taken, longest_run)


@dataclass(frozen=True)
class Wording:
    weights: dict[str, float]  # of a logistic regression: above zero for terms of outside claims
    usual: dict[str, int]  # by stem, how many tables' grounded sentences added it

    def outside_score(self, words: Words) -> float:
        weights = self.weights
        return sum(weights[term] for term in words.terms if term in weights)

    def rarities(self, words: Words) -> list[float]:
        """For each added word, from 0 for one that grounded sentences often add to 1 for one that none did."""
        return [max(1 - math.log1p(self.usual.get(stem, 0)) / 4, 0) for stem in words.added]
