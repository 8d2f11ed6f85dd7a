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
_MANY_CELLS = 2000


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
    tables = _tables(records, tokens)
    summaries: list[list[Checked]] = [[] for _ in records]
    for place in range(max(map(len, texts), default=0)):
        # Summaries that begin alike on one table are checked once, as far as they agree.
        alike: dict[tuple[str, Table, Sentence | None], list[int]] = {}
        for at, table in tables.items():
            if place < len(texts[at]):
                before = summaries[at][-1].sentence if place else None
                alike.setdefault((texts[at][place], table, before), []).append(at)
        sentences = [
            Sentence(text, tokens[ats[0]][place], table, before) for (text, table, before), ats in alike.items()
        ]
        findings: list[list[Finding]] = [[] for _ in sentences]
        for check in _CHECKS:
            for own, found in zip(findings, map(check, sentences), strict=True):
                own += found
        for ats, sentence, own, words in zip(
            alike.values(), sentences, findings, map(words_of, sentences), strict=True
        ):
            checked = Checked(sentence, own, words, any(each.is_certain for each in own))
            for at in ats:
                summaries[at].append(checked)
    return summaries


def _tables(records: Sequence[Record], tokens: list[list[list[str]]]) -> dict[int, Table]:
    """Copies of a record with other text, as a repair tries them, share its table where that is slow to index."""
    copies: dict[object, list[int]] = {}
    for at, record in enumerate(records):
        if tokens[at]:
            is_large = len(record.rows) * len(record.header) > _MANY_CELLS or len(record.input) > 10 * _MANY_CELLS
            parts = (record.title, record.header, record.rows, record.context, record.input)
            copies.setdefault(tuple(map(id, parts)) if is_large else at, []).append(at)
    tables: dict[int, Table] = {}
    for ats in copies.values():
        tables |= dict.fromkeys(ats, Table(records[ats[0]], set().union(*(own for at in ats for own in tokens[at]))))
    return tables
