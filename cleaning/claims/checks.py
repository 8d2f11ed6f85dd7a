"""Runs every check on the sentences of a summary."""

from collections.abc import Sequence
from typing import NamedTuple

from tabletruth.cleaning.claims.attributes import check_attributes
from tabletruth.cleaning.claims.comparisons import check_comparisons
from tabletruth.cleaning.claims.compass import check_compass
from tabletruth.cleaning.claims.counts import check_counts
from tabletruth.cleaning.claims.dates import check_dates
from tabletruth.cleaning.claims.equals import check_equals
from tabletruth.cleaning.claims.extremes import check_extremes
from tabletruth.cleaning.claims.finding import Finding
from tabletruth.cleaning.claims.judgements import check_judgements
from tabletruth.cleaning.claims.majority import check_majority
from tabletruth.cleaning.claims.names import check_names
from tabletruth.cleaning.claims.paces import check_paces
from tabletruth.cleaning.claims.ranges import check_ranges
from tabletruth.cleaning.claims.results import check_results
from tabletruth.cleaning.claims.runs import check_runs
from tabletruth.cleaning.claims.scores import check_goals, check_scorelines
from tabletruth.cleaning.claims.signs import check_signs
from tabletruth.cleaning.claims.trends import check_trends
from tabletruth.cleaning.claims.universals import check_universals
from tabletruth.cleaning.claims.values import check_values
from tabletruth.cleaning.claims.weather import check_weather
from tabletruth.cleaning.reading.sentence import Sentence
from tabletruth.cleaning.reading.table import Table
from tabletruth.cleaning.scoring.wording import Words, words_of
from tabletruth.core.record import Record
from tabletruth.core.tokens import tokenise

# The first six settle their own numbers before single values are looked up. The rest use the cells so found.
_CHECKS = (
    check_scorelines,
    check_results,
    check_goals,
    check_ranges,
    check_counts,
    check_universals,
    check_values,
    check_extremes,
    check_comparisons,
    check_trends,
    check_runs,
    check_paces,
    check_attributes,
    check_majority,
    check_equals,
    check_signs,
    check_weather,
    check_compass,
    check_judgements,
    check_dates,
    check_names,
)


class Checked(NamedTuple):
    sentence: Sentence
    findings: list[Finding]
    words: Words
    has_certain_fault: bool


def checked_summaries(records: Sequence[Record], texts: Sequence[Sequence[str]]) -> list[list[Checked]]:
    """`texts` are each record's sentences. Each is read in the light of those before it.

    One step is done for all records before the next, which keeps its code in the processor's cache.
    """
    tokens = [list(map(tokenise, own)) for own in texts]
    tables = {index: Table(records[index], set().union(*own)) for index, own in enumerate(tokens) if own}
    summaries: list[list[Checked]] = [[] for _ in records]
    for place in range(max(map(len, texts), default=0)):
        going = [index for index in tables if place < len(texts[index])]
        sentences = [
            Sentence(texts[at][place], tokens[at][place], tables[at], summaries[at][-1].sentence if place else None)
            for at in going
        ]
        findings: list[list[Finding]] = [[] for _ in going]
        for check in _CHECKS:
            for own, found in zip(findings, map(check, sentences), strict=True):
                own += found
        for index, sentence, own, words in zip(going, sentences, findings, map(words_of, sentences), strict=True):
            summaries[index].append(Checked(sentence, own, words, any(each.is_certain for each in own)))
    return summaries
