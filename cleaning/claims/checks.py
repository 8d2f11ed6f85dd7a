"""Runs every check on the sentences of a summary."""

from collections.abc import Sequence
from typing import NamedTuple

from tabletruth.cleaning.claims.comparisons import check_comparisons
from tabletruth.cleaning.claims.compass import check_compass
from tabletruth.cleaning.claims.counts import check_counts
from tabletruth.cleaning.claims.dates import check_dates
from tabletruth.cleaning.claims.extremes import check_extremes
from tabletruth.cleaning.claims.finding import Finding
from tabletruth.cleaning.claims.judgements import check_judgements
from tabletruth.cleaning.claims.names import check_names
from tabletruth.cleaning.claims.paces import check_paces
from tabletruth.cleaning.claims.ranges import check_ranges
from tabletruth.cleaning.claims.results import check_results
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
    check_paces,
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


def checked_summary(record: Record, texts: Sequence[str]) -> list[Checked]:
    """Each sentence is read in the light of those before it."""
    if not texts:
        return []
    all_tokens = list(map(tokenise, texts))
    table = Table(record, set().union(*all_tokens))
    summary: list[Checked] = []
    for text, tokens in zip(texts, all_tokens, strict=True):
        sentence = Sentence(text, tokens, table, summary[-1].sentence if summary else None)
        findings = [finding for check in _CHECKS for finding in check(sentence)]
        summary.append(Checked(sentence, findings, words_of(sentence), any(each.is_certain for each in findings)))
    return summary
