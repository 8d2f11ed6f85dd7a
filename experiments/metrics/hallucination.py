"""How much of a text its table does not bear out, as the cleaner judges it."""

from collections.abc import Sequence
from dataclasses import replace

from tabletruth import __version__
from tabletruth.cleaning.claims.finding import REASONS
from tabletruth.cleaning.cleaner import Clean
from tabletruth.cleaning.hybrid import NOT_ENGLISH
from tabletruth.experiments.metrics.measure import Measure, Output, mean, share

_INTRINSIC = {"contradicted", *(reason for reason in REASONS.values() if not reason.endswith("_not_in_table"))}


def hallucination(outputs: Sequence[Output], cleaner: Clean, method: str) -> list[Measure]:
    records = [replace(record, summary=text, sentences=None, labels=None, verdicts=[]) for text, record in outputs]
    checked, ungrounded, intrinsic = [], [], []
    for verdicts in cleaner.verdicts(records):
        # A sentence that only loses its sense with the one before it says nothing false.
        faults = [each.reason for each in verdicts if not each.keep and each.reason != "depends_on_dropped"]
        checked.append(sum(each.reason != NOT_ENGLISH for each in verdicts))
        ungrounded.append(len(faults))
        intrinsic.append(sum(reason in _INTRINSIC for reason in faults))
    extrinsic = [both - wrong for both, wrong in zip(ungrounded, intrinsic, strict=True)]
    parts = "|".join(f"{key}:{value[:12] if key != 'model' else value}" for key, value in cleaner.signature.items())
    signature = f"tabletruth|method:{method}|{parts}|version:{__version__}"
    return [
        share("ungrounded", signature, ungrounded, checked),
        share("intrinsic", signature, intrinsic, checked),
        share("extrinsic", signature, extrinsic, checked),
        mean("ungrounded_per_text", signature, ungrounded, scale=1),
        share("hallucinating_texts", signature, list(map(bool, ungrounded)), list(map(bool, checked))),
    ]
