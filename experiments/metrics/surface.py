"""How long texts are, and how much they repeat themselves."""

from collections.abc import Sequence

from tabletruth.core.sentences import split_sentences
from tabletruth.core.text import words
from tabletruth.experiments.metrics.measure import Measure, Output, mean, share
from tabletruth.experiments.metrics.parent import ngrams


def length(outputs: Sequence[Output]) -> list[Measure]:
    return [
        mean("words", "length|words and numbers", [len(words(text)) for text, _ in outputs], scale=1),
        mean("sentences", "length|sentences", [len(split_sentences(text)) for text, _ in outputs], scale=1),
    ]


def repetition(outputs: Sequence[Output]) -> list[Measure]:
    grams = [ngrams(words(text), 4) for text, _ in outputs]
    totals = [each.total() for each in grams]
    repeats = [total - len(each) for total, each in zip(totals, grams, strict=True)]
    return [share("repeated_4grams", "repetition|order:4|within a text|case:lower", repeats, totals)]
