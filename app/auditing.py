"""Tests a cleaner on labelled sentences."""

from collections.abc import Mapping
from typing import Any

from tabletruth.cleaning.accuracy import GOOD, IGNORED, figures, standard_labels, table_group
from tabletruth.cleaning.cleaner import Clean, CleanSettings
from tabletruth.core.errors import InputError
from tabletruth.core.progress import log
from tabletruth.core.text import counted, fold
from tabletruth.stages import Stage, step_options


def audit(data: Any, *, skip_bad: bool = False, **options: Any) -> dict[str, Any]:
    """The accuracy of a cleaner on records with `sentences` and `labels`, and its mistakes. Options are `clean`'s."""
    settings = CleanSettings.parse(step_options(options))
    stage = Stage(data, None, options, skip_bad)
    given = stage.read()
    stage.finish([])
    records = [record for record in given if record.labels]
    labels = [standard_labels(record) for record in records]
    if all(label == IGNORED for own in labels for label in own):
        raise InputError("no sentence is labelled good or bad; give each record `sentences` and, in step, `labels`")
    if unsplit := next((record for record in records if not record.sentences), None):
        raise InputError(f"record {unsplit.id} has `labels` but no `sentences`; give one sentence for each label")
    if len(records) < len(given):
        log.warning(f"Left out {counted(len(given) - len(records), 'record')} without labels.")
    step = Clean(settings)
    judged = [
        (record, table_group(record), label, verdict)
        for record, own, verdicts in zip(records, labels, step.verdicts(records), strict=True)
        for label, verdict in zip(own, verdicts, strict=True)
    ]
    return {
        "method": settings.method,
        "threshold": settings.threshold,
        "signature": step.signature,
        **figures(*zip(*((label, each.keep, each.score, group) for _, group, label, each in judged), strict=True)),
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
            if label != IGNORED and each.keep != (label in GOOD)
        ],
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
        f"{'labels':<19}{counts}",
    ]
    for key in ("balanced_accuracy", "auc", "good_kept", "extrinsic_dropped", "intrinsic_dropped"):
        figure = "n/a" if result[key] is None else f"{result[key]:.3f}"
        if key == "balanced_accuracy" and result["interval"]:
            figure += " (95% interval {:.3f} to {:.3f})".format(*result["interval"])
        lines.append(f"{'AUC' if key == 'auc' else key.replace('_', ' '):<19}{figure}")
    return [*lines, f"{'mistakes':<19}{len(result['mistakes']):,}"]
