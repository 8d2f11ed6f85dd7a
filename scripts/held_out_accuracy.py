"""Audits cleaners on the labelled sentences that no fit has seen.

python scripts/held_out_accuracy.py LABELLED METHOD...
"""

import sys
from pathlib import Path

from labelled_sets import given_sets

import tabletruth

SHARES = ("auc", "good_kept", "extrinsic_dropped", "intrinsic_dropped")

if __name__ == "__main__":
    for name, records in given_sets(Path(sys.argv[1]))[1].items():
        for method in sys.argv[2:]:
            found = tabletruth.audit(records, method=method)
            shares = ", ".join(f"{key} {found[key]:.3f}" for key in SHARES if found[key] is not None)
            low, high = found["interval"]
            balanced = f"{found['balanced_accuracy']:.3f} ({low:.2f} to {high:.2f})"
            print(f"{name}, {method}, {found['sentences']} sentences: {balanced}, {shares}", flush=True)
