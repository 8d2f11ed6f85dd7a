"""PARENT (Dhingra et al. 2019) with its word-overlap model. It has no package."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from tabletruth.core.cells import is_missing
from tabletruth.core.linearize import unprefixed_input
from tabletruth.core.record import Record
from tabletruth.experiments.metrics.measure import Measure, Output, each_scored, mean
from tabletruth.experiments.metrics.overlap import TOKENS, tokens

_ORDERS = (1, 2, 3, 4)
_SMOOTHING = 1e-5
_TABLE_WEIGHT = 0.5

Grams = Counter[tuple[str, ...]]


def parent(outputs: Sequence[Output]) -> list[Measure]:
    scores = each_scored(_of_record, outputs, with_table=True)
    signature = f"parent|overlap|lambda:{_TABLE_WEIGHT}|entries:title,context,header,cells|{TOKENS}|refs:best"
    names = ("parent", "parent_precision", "parent_recall")
    return [mean(name, signature, values) for name, values in zip(names, zip(*scores, strict=True), strict=True)]


def parent_scores(text: list[str], references: list[list[str]], entries: list[list[str]]) -> tuple[float, float, float]:
    """F1, precision and recall, against the reference that gives the best F1."""
    in_table = {word for entry in entries for word in entry}
    own, said = [ngrams(text, order) for order in _ORDERS], set(text)
    mentioned = (_common_length(entry, text) / len(entry) if said.intersection(entry) else 0 for entry in entries)
    table_recall = (fmean(mentioned) if entries else 0) or _SMOOTHING
    scores = []
    for reference in references:
        theirs = [ngrams(reference, order) for order in _ORDERS]
        precision = _geometric_mean([_precision(*pair, in_table) for pair in zip(own, theirs, strict=True)])
        of_reference = _geometric_mean([_recall(*pair, in_table) for pair in zip(own, theirs, strict=True)])
        recall = (of_reference or _SMOOTHING) ** (1 - _TABLE_WEIGHT) * table_recall**_TABLE_WEIGHT
        scores.append((2 * precision * recall / (precision + recall), precision, recall))
    return max(scores)


def ngrams(words: list[str], order: int) -> Grams:
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def _of_record(record: Record) -> tuple[float, float, float]:
    return parent_scores(tokens(record.summary), list(map(tokens, record.references)), _entries(record))


def _entries(record: Record) -> list[list[str]]:
    if not record.has_table:
        return [[word] for word in tokens(unprefixed_input(record)) if any(map(str.isalnum, word))]
    texts = [record.title, *record.context.values(), *record.header, *(cell for row in record.rows for cell in row)]
    return [words for text in texts if not is_missing(text) and (words := tokens(text))]


def _entailed(gram: tuple[str, ...], in_table: set[str]) -> float:
    return sum(map(in_table.__contains__, gram)) / len(gram)


def _precision(own: Grams, theirs: Grams, in_table: set[str]) -> float:
    """An n-gram counts whole if the reference has it, and otherwise as far as the table has its words."""
    unmatched = sum(count * (1 - _entailed(gram, in_table)) for gram, count in (own - theirs).items())
    return 1 - unmatched / own.total() if own else 0


def _recall(own: Grams, theirs: Grams, in_table: set[str]) -> float:
    """An n-gram of the reference is asked for only as far as the table has its words."""
    asked, found = (
        sum(count * _entailed(gram, in_table) for gram, count in grams.items()) for grams in (theirs, theirs & own)
    )
    return found / asked if asked else 1


def _geometric_mean(by_order: list[float]) -> float:
    """Only the orders above the first are smoothed."""
    return float(math.prod([by_order[0], *(each or _SMOOTHING for each in by_order[1:])]) ** (1 / len(by_order)))


def _common_length(entry: list[str], text: list[str]) -> int:
    """That of their longest common subsequence."""
    lengths = [0] * (len(entry) + 1)
    for word in filter(entry.__contains__, text):
        before = lengths.copy()
        for index, own in enumerate(entry):
            lengths[index + 1] = before[index] + 1 if own == word else max(before[index + 1], lengths[index])
    return lengths[-1]
