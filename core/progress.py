"""Messages and progress bars, both on stderr."""

import logging
import sys
from typing import Never

from tqdm import tqdm

log = logging.getLogger("tabletruth")


def progress(action: str, unit: str, total: int | None = None) -> "tqdm[Never]":
    """A bar with a rate and the time left. Quick steps show none, and a log file gets a line only now and then."""
    done = "{percentage:3.0f}%|{bar}| {n:,.0f}/{total:,}" if total else "{n:,.0f}"
    left = ", {remaining} left" if total else ""
    return tqdm(
        desc=action,
        total=total,
        unit=f" {unit}",
        bar_format=f"{{desc}}: {done} [{{rate_noinv_fmt}}{left}]",
        delay=2,
        mininterval=0.2 if sys.stderr.isatty() else 5,
        smoothing=0,
        disable=log.level > logging.INFO,
    )
