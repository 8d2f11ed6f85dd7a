"""Scores systems on the same records, with paired bootstrap intervals."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tabletruth.core.errors import InputError
from tabletruth.core.identity import table_key
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.text import aligned, counted
from tabletruth.experiments.metrics.choice import NEED_A_REFERENCE, NEED_A_TABLE, ScoreSettings, metric
from tabletruth.experiments.metrics.measure import Counts, Measure, Output
from tabletruth.experiments.systems import Systems


def scored(systems: Systems, settings: ScoreSettings) -> dict[str, Any]:
    """Each system after the first also gets its difference from the first."""
    records = systems.records
    metrics = [metric(name, settings) for name in _possible(settings, records)]
    for name, count in systems.empty.items():
        if count:
            log.warning(f"{name} has {counted(count, 'empty prediction')}: no overlap, and no sentence to judge.")
    outputs = [Output(*pair) for texts in systems.texts.values() for pair in zip(texts, records, strict=True)]
    measures: list[Measure] = []
    while metrics:  # each lets go of its model before the next loads its own
        measures += metrics.pop(0)(outputs)
    # Texts about one table are right or wrong together, so whole tables are drawn.
    tables = [table_key(each) if _shows_a_table(each) else each.id for each in records]
    groups = np.unique(tables, return_inverse=True)[1]
    results: dict[str, dict[str, Any]] = {name: {} for name in systems.texts}
    for measure, values in zip(measures, _resampled(measures, groups, settings), strict=True):
        for index, name in enumerate(results):
            own = results[name][measure.name] = _estimate(values[index])
            if index:
                own["difference"] = _estimate(values[index] - values[0])
    return {
        "records": len(records),
        "empty": systems.empty,
        "systems": results,
        "signatures": {measure.name: measure.signature for measure in measures},
        "bootstrap": {"resamples": settings.resamples, "seed": settings.seed, "tables": len(set(tables))},
    }


def score_lines(result: Mapping[str, Any]) -> list[str]:
    first, *others = systems = result["systems"]
    rows = [["score", "system", "value (95% interval)", f"difference from {first}" * bool(others)]]
    for score in result["signatures"]:
        for name, scores in systems.items():
            own = scores[score]
            rows.append([score * (name == first), name, _shown(own, ""), _shown(own.get("difference"), "+")])
    by_signature: dict[str, list[str]] = {}
    for score, signature in result["signatures"].items():
        by_signature.setdefault(signature, []).append(score)
    bootstrap = result["bootstrap"]
    scale = (
        f"{counted(result['records'], 'record')}; intervals from {bootstrap['resamples']:,} paired draws of their "
        f"{counted(bootstrap['tables'], 'table')}, seed {bootstrap['seed']}"
    )
    return [*aligned(rows), "", scale, *(f"{', '.join(names)}: {each}" for each, names in by_signature.items())]


def _shows_a_table(record: Record) -> bool:
    return record.has_table or bool(record.input.strip())


def _possible(settings: ScoreSettings, records: Sequence[Record]) -> list[str]:
    """Of the default metrics, those are left out for which no record has what they need."""
    names: list[str] = list(settings.metrics)
    needs = (
        ("table", NEED_A_TABLE, [each for each in records if not _shows_a_table(each)], "--table-column"),
        ("reference", NEED_A_REFERENCE, [each for each in records if not each.references], "--summary-column"),
    )
    for what, needing, lacking, option in needs:
        if not lacking or not (blocked := [name for name in names if name in needing]):
            continue
        if len(lacking) < len(records) or "metrics" in settings.model_fields_set:
            raise InputError(
                f"record {lacking[0].id}: has no {what} for {', '.join(blocked)}; "
                f"name its column with {option}, or choose other --metrics"
            )
        log.warning(f"No record has a {what}, so {', '.join(blocked)} cannot be scored; see {option}.")
        names = [name for name in names if name not in blocked]
    return names


def _resampled(measures: list[Measure], groups: Any, settings: ScoreSettings) -> list[Counts]:
    """For each measure a row for each system: its value on all the records, and then on each draw."""
    counts = np.concatenate([each.counts for each in measures], axis=1)
    by_record = counts.reshape(-1, len(groups), counts.shape[1])
    random, size = np.random.default_rng(settings.seed), groups.max() + 1
    sums = [by_record.sum(axis=1)]
    for _ in range(settings.resamples * (size > 1)):
        sums.append(np.bincount(random.integers(size, size=size), minlength=size).astype(float)[groups] @ by_record)
    ends = np.cumsum([each.counts.shape[1] for each in measures])
    parts = np.split(np.stack(sums, axis=1), ends[:-1], axis=2)
    return [
        np.array([[measure.value(total) for total in system] for system in part])
        for measure, part in zip(measures, parts, strict=True)
    ]


def _estimate(values: Counts) -> dict[str, Any]:
    value, drawn = float(values[0]), values[1:][~np.isnan(values[1:])]
    if math.isnan(value):
        return {"value": None, "interval": None}
    return {"value": value, "interval": np.quantile(drawn, [0.025, 0.975]).tolist() if len(drawn) else None}


def _shown(estimate: Mapping[str, Any] | None, sign: str) -> str:
    if estimate is None or estimate["value"] is None:
        return "n/a" * (estimate is not None)
    bounds = " to ".join(f"{bound:{sign}.2f}" for bound in estimate["interval"] or ())
    return f"{estimate['value']:{sign}.2f}" + f" ({bounds})" * bool(bounds)
