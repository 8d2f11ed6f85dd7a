"""The page's figures, each over the whole build."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tabletruth.cleaning.repair import ADDED
from tabletruth.reporting.contents import Contents
from tabletruth.reporting.example import CLEAN, ORIGINAL

_MOST_DOMAINS, _SCORE_BINS, _LENGTH_BINS = 12, 20, 7
_ROW_EDGES, _COLUMN_EDGES = (0, 3, 6, 11, 21, 51, 101), (0, 3, 4, 5, 6, 11, 21)


@dataclass
class Histogram:
    labels: list[str]
    series: dict[str, list[int]]
    note: str = ""


@dataclass
class Repeats:
    """Records that agree in one field."""

    field: str
    records: int  # that repeat an earlier one
    leaks: int  # values that are in more than one split
    examples: list[str]  # ids that share a value, across splits where any do


def domain_sizes(contents: Contents, splits: Sequence[str]) -> list[tuple[str, list[int]]]:
    """For each of the largest domains and for the rest, its records in each split and then in each variant."""
    counts = {
        name: table.group_by(["domain", "split"], use_threads=False).aggregate([("id", "count")]).to_pylist()
        for name, table in contents.tables.items()
    }
    columns: list[Counter[str]] = [Counter() for _ in (*splits, *counts)]
    for at, (name, groups) in enumerate(counts.items(), start=len(splits)):
        for group in groups:
            columns[at][group["domain"] or ""] += group["id_count"]
            if name == contents.fullest:
                columns[splits.index(group["split"])][group["domain"] or ""] += group["id_count"]
    domains = [domain for domain, _ in sum(columns, Counter()).most_common()]
    groups = [(domain or "no domain", [domain]) for domain in domains]
    if len(groups) > _MOST_DOMAINS + 1:
        groups[_MOST_DOMAINS:] = [(f"{len(groups) - _MOST_DOMAINS:,} others", domains[_MOST_DOMAINS:])]
    sizes = [(name, [sum(column[each] for each in own) for column in columns]) for name, own in groups]
    return sizes if any(domains) else []


def shapes(contents: Contents) -> dict[str, Histogram]:
    table = contents.tables[contents.fullest]
    rows, columns = (pc.list_value_length(table[name]).to_numpy() for name in ("rows", "header"))
    has_table = (rows > 0) | (columns > 0)
    if not has_table.any():
        return {}
    lacking = "" if has_table.all() else f" Without a table: {(~has_table).sum():,}."
    histograms = {}
    for name, sizes, edges in (("Rows", rows[has_table], _ROW_EDGES), ("Columns", columns[has_table], _COLUMN_EDGES)):
        histograms[name] = _binned({"tables": sizes}, edges)
        histograms[name].note = f"Median {np.median(sizes):,.0f}, largest {sizes.max():,}.{lacking}"
    return histograms


def lengths(contents: Contents) -> Histogram:
    """Words in a summary, before and after cleaning. An emptied summary has none after."""
    table, emptied = contents.tables[contents.fullest], contents.emptied.values()
    if contents.fullest == ORIGINAL:
        before = _word_counts(table["summary"])
    else:
        before = _word_counts(pc.list_flatten(pc.list_slice(table["references"], 0, 1)))
    if contents.fullest == CLEAN:
        lost = pa.chunked_array([[text for each in emptied for text in each.references]], pa.string())
        before = np.concatenate([before, _word_counts(lost)])
    series = {"as read": before}
    if CLEAN in contents.tables or emptied:
        after = [_word_counts(contents.tables[CLEAN]["summary"])] if CLEAN in contents.tables else []
        series = {"before cleaning": before, "after": np.concatenate([*after, np.zeros(len(emptied), int)])}
    series = {name: counts for name, counts in series.items() if len(counts)} or {
        "noisy": _word_counts(table["summary"])
    }
    step = 5 * max(ceil(max(np.percentile(counts, 95) for counts in series.values()) / (5 * (_LENGTH_BINS - 1))), 1)
    histogram = _binned(series, [*[0] * bool(emptied), *range(1, step * _LENGTH_BINS, step)])
    histogram.note = f"Mean {', '.join(f'{counts.mean():,.1f} {name}' for name, counts in series.items())}."
    return histogram


def reasons(verdicts: Mapping[str, list[Any]]) -> list[tuple[tuple[str, bool], int]]:
    """How many sentences each reason kept or dropped, the most first."""
    return Counter(compress(zip(verdicts["reason"], verdicts["keep"], strict=True), _came_in(verdicts))).most_common()


def scores(verdicts: Mapping[str, list[Any]]) -> Histogram | None:
    came_in = np.array(_came_in(verdicts), bool)
    if not came_in.any():
        return None
    keep = np.array(verdicts["keep"])[came_in]
    # A bin holds its upper edge, as a sentence must score above the threshold.
    bins = (np.ceil(np.array(verdicts["score"])[came_in] * _SCORE_BINS) - 1).clip(0, _SCORE_BINS - 1).astype(int)
    series = {"kept": bins[keep], "dropped": bins[~keep]}
    return Histogram(
        [f"{at / _SCORE_BINS:g}–{(at + 1) / _SCORE_BINS:g}" for at in range(_SCORE_BINS)],
        {name: np.bincount(own, minlength=_SCORE_BINS).tolist() for name, own in series.items()},
    )


def repeats(contents: Contents, field: str) -> Repeats:
    """By hashes, since grouping by the texts would copy them all."""
    table = contents.tables[contents.fullest]
    hashes = np.fromiter((hash(text) for chunk in table[field].chunks for text in chunk.to_pylist()), np.int64)
    rows = table.select(["id", "split"]).append_column("text", [hashes]).append_column("at", [np.arange(len(table))])
    figures = [("split", "count_distinct"), ("split", "count"), ("at", "min")]
    groups = rows.group_by("text", use_threads=False).aggregate(figures)
    leaks = groups.filter(pc.greater(groups["split_count_distinct"], 1))
    shared = leaks if len(leaks) else groups.filter(pc.greater(groups["split_count"], 1))
    examples = []
    if len(shared):
        own = rows.filter(hashes == hashes[pc.min(shared["at_min"]).as_py()]).to_pylist()
        examples = list({each["split" if len(leaks) else "id"]: each["id"] for each in own}.values())[:2]
    return Repeats(field, len(table) - len(groups), len(leaks), examples)


def _came_in(verdicts: Mapping[str, list[Any]]) -> list[bool]:
    return [repair != ADDED for repair in verdicts["repair"]]


def _word_counts(texts: Any) -> Any:
    words = (pc.ascii_split_whitespace(pc.ascii_trim_whitespace(chunk)) for chunk in texts.chunks)
    return np.concatenate([np.zeros(0, int), *(pc.list_value_length(chunk).to_numpy() for chunk in words)])


def _binned(series: Mapping[str, Any], edges: Sequence[int]) -> Histogram:
    """Each bin starts at an edge, and the last has no end."""
    labels = [
        str(low) if high == low + 1 else f"{low}–{high - 1}" if low else f"≤{high - 1}" for low, high in pairwise(edges)
    ]
    counts = {name: np.histogram(values, [*edges, np.inf])[0].tolist() for name, values in series.items()}
    return Histogram([*labels, f"{edges[-1]}+"], counts)
