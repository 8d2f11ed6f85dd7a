"""How well a cleaner's verdicts agree with labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletruth.core.errors import InputError
from tabletruth.core.identity import table_key
from tabletruth.core.record import Record

GOOD, BAD, IGNORED = ("supported", "judgement"), ("extrinsic", "intrinsic"), "minor"
_SPELLINGS = {
    **{spelling: label for label in (*GOOD, *BAD, IGNORED) for spelling in (label, label[0])},
    "judgment": "judgement",
    "": IGNORED,
}
_RESAMPLES = 2000


def standard_labels(record: Record) -> list[str]:
    """The record's labels in their standard spelling."""
    labels = [_SPELLINGS.get(label.strip().lower()) for label in record.labels or []]
    for given, label in zip(record.labels or [], labels, strict=True):
        if label is None:
            raise InputError(
                f"record {record.id}: unknown label {given!r}; use {', '.join((*GOOD, *BAD))} or {IGNORED}"
            )
    return [label for label in labels if label]


def table_group(record: Record) -> str:
    """Sentences about one table tend to be right or wrong together."""
    return str(record.extra.get("group") or table_key(record))


def figures(
    labels: Sequence[str], kept: Sequence[bool], scores: Sequence[float], groups: Sequence[str]
) -> dict[str, Any]:
    """A share whose labels are absent is None."""
    names, keep = np.array(labels), np.array(kept, dtype=bool)
    good, bad = np.isin(names, GOOD), np.isin(names, BAD)
    has_both = bool(good.any() and bad.any())
    return {
        "sentences": int(good.sum() + bad.sum()),
        "labels": dict(Counter(labels).most_common()),
        "balanced_accuracy": float(keep[good].mean() + 1 - keep[bad].mean()) / 2 if has_both else None,
        "interval": _interval(good, bad, keep, groups) if has_both and len(set(groups)) > 1 else None,
        "auc": _auc(np.array(scores)[good], np.array(scores)[bad]) if has_both else None,
        "good_kept": _share(keep[good]),
        "bad_dropped": _share(~keep[bad]),
        **{f"{label}_dropped": _share(~keep[names == label]) for label in BAD},
    }


def _share(outcomes: NDArray[np.bool_]) -> float | None:
    return float(outcomes.mean()) if len(outcomes) else None


def _auc(good: NDArray[np.float64], bad: NDArray[np.float64]) -> float:
    """The chance that a good sentence scores above a bad one; a tie counts half."""
    ordered = np.sort(bad)
    below = np.searchsorted(ordered, good, "left") + np.searchsorted(ordered, good, "right")
    return float(below.mean() / 2 / len(bad))


def _interval(
    good: NDArray[np.bool_], bad: NDArray[np.bool_], keep: NDArray[np.bool_], groups: Sequence[str]
) -> list[float]:
    """95%, by drawing whole tables again and again."""
    _, tables = np.unique(groups, return_inverse=True)
    counts = np.stack([np.bincount(tables, column) for column in (good & keep, good, bad & ~keep, bad)], axis=1)
    random = np.random.default_rng(0)
    drawn = np.stack([counts[random.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(_RESAMPLES)])
    drawn = drawn[(drawn[:, 1] > 0) & (drawn[:, 3] > 0)]
    balanced = (drawn[:, 0] / drawn[:, 1] + drawn[:, 2] / drawn[:, 3]) / 2
    return [float(bound) for bound in np.quantile(balanced, [0.025, 0.975])]
