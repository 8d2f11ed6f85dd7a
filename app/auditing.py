"""Tests a cleaner on labelled sentences."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from tabletruth.builders.writers.template.writer import AUTHOR
from tabletruth.cleaning.accuracy import BAD, GOOD, IGNORED, figures, standard_labels, table_group
from tabletruth.cleaning.cleaner import Clean, CleanSettings
from tabletruth.cleaning.overrides import SUFFIX, Overrides
from tabletruth.containers import is_path
from tabletruth.core.errors import InputError
from tabletruth.core.progress import log
from tabletruth.core.record import Record
from tabletruth.core.sentences import sentence_spans
from tabletruth.core.text import counted, fold
from tabletruth.stage import Stage, step_options

_REAL = (*GOOD, *BAD, IGNORED)


def audit(data: Any, *, skip_bad: bool = False, **options: Any) -> dict[str, Any]:
    """The accuracy of a cleaner on labelled, noisy or template sentences, and its mistakes. Options are `clean`'s."""
    settings = CleanSettings.parse(step_options(options))
    if is_path(data) and os.fspath(data).endswith(SUFFIX):
        raise InputError(f"{data}: has no tables; give the build or its input, and this file with --overrides")
    stage, overrides = Stage(data, None, options, skip_bad), Overrides(settings.overrides)
    given = stage.read()
    corrections = {record.id: overrides.labels(record) for record in given}
    overrides.warn_of_unused()
    stage.finish([])
    records = [each for each in given if each.labels or each.noise or _is_templates(each) or corrections[each.id]]
    if unsplit := next((record for record in records if record.labels and not record.sentences), None):
        raise InputError(f"record {unsplit.id} has `labels` but no `sentences`; give one sentence for each label")
    labels = [[corrections[each.id].get(at, label) for at, label in enumerate(_labels(each))] for each in records]
    if all(label in (IGNORED, "") for own in labels for label in own):
        raise InputError("no sentence is labelled good or bad; give each record `sentences` and, in step, `labels`")
    if len(records) < len(given) and not settings.overrides:
        log.warning(f"Left out {counted(len(given) - len(records), 'record')} without labels.")
    step = Clean(settings.model_copy(update={"overrides": None}))
    judged = [
        (record, table_group(record), label, verdict)
        for record, own, verdicts in zip(records, labels, step.verdicts(records), strict=True)
        for label, verdict in zip(own, verdicts, strict=True)
        if label
    ]
    real = [(label, each.keep, each.score, group) for _, group, label, each in judged if label in _REAL]
    return {
        "method": settings.method,
        "threshold": settings.threshold,
        "signature": step.signature,
        **figures(*(zip(*real, strict=True) if real else [()] * 4)),
        "synthetic": _synthetic_figures([(label, each.keep) for *_, label, each in judged if label not in _REAL]),
        "mistakes": [
            {
                "id": record.id,
                "text": each.text,
                "label": label,
                "keep": each.keep,
                "score": each.score,
                "reason": each.reason,
                "message": each.message,
            }
            for record, _, label, each in judged
            if label != IGNORED and each.keep != (label in (*GOOD, AUTHOR))
        ],
    }


def _is_templates(record: Record) -> bool:
    return (record.author or "").partition("+")[0] == AUTHOR


def _labels(record: Record) -> list[str]:
    """For each sentence: its kind of noise, its given label, `template`, or nothing."""
    spans = sentence_spans(record)
    own = standard_labels(record) or [AUTHOR if _is_templates(record) else ""] * len(spans)
    # Once a summary has been cleaned, the spans of its noise may no longer hold.
    noise = [each for each in record.noise if record.summary[each.start : each.end] == each.text]
    if len(noise) < len(record.noise) and not record.labels:
        return [""] * len(spans)
    return [
        next((each.kind for each in noise if each.start < end and start < each.end), label)
        for (start, end), label in zip(spans, own, strict=True)
    ]


def _synthetic_figures(judged: list[tuple[str, bool]]) -> dict[str, dict[str, float]]:
    """Made-up sentences are easier than real ones, so their figures stand apart."""
    counts, kept = Counter(label for label, _ in judged), Counter(label for label, keep in judged if keep)
    return {
        label: {"sentences": count}
        | ({"kept": kept[label] / count} if label == AUTHOR else {"dropped": 1 - kept[label] / count})
        for label, count in sorted(counts.items())
    }


def audit_lines(result: Mapping[str, Any]) -> list[str]:
    """The mistakes and then the figures, so that the figures stay on the screen."""
    lines = [
        f"{'kept' if each['keep'] else 'dropped'} ({each['label']}, {each['score']:.2f}) {each['id']}: "
        f"{fold(each['text'])}\n    {each['reason']}: {each['message']}"
        for each in result["mistakes"]
    ]
    signature = " ".join(f"{key}={value}" for key, value in result["signature"].items())
    counts = ", ".join(f"{count:,} {label}" for label, count in result["labels"].items())
    lines += [""] if lines else []
    lines += [
        f"{'method':<19}{result['method']} threshold={result['threshold']:g} {signature}",
        f"{'labels':<19}{counts or 'none on real sentences'}",
    ]
    for key in ("balanced_accuracy", "auc", "good_kept", "extrinsic_dropped", "intrinsic_dropped") if counts else ():
        figure = "n/a" if result[key] is None else f"{result[key]:.3f}"
        if key == "balanced_accuracy" and result["interval"]:
            figure += " (95% interval {:.3f} to {:.3f})".format(*result["interval"])
        lines.append(f"{'AUC' if key == 'auc' else key.replace('_', ' '):<19}{figure}")
    for label, own in result["synthetic"].items():
        name, share = (f"{label} kept", own["kept"]) if "kept" in own else (f"{label} dropped", own["dropped"])
        lines.append(f"{name:<19}{share:.3f} of {counted(own['sentences'], 'synthetic sentence')}")
    return [*lines, f"{'mistakes':<19}{len(result['mistakes']):,}"]
