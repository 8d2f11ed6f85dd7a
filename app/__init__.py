"""Table-to-text training sets whose sentences are backed by their tables, and noisy twins of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tabletruth.annotating import annotate_agreement, annotate_export, annotate_import, annotate_marks
    from tabletruth.auditing import audit
    from tabletruth.checking import diff, verify
    from tabletruth.core.errors import TabletruthError
    from tabletruth.core.record import Noise, Record, Reject, Source, Verdict
    from tabletruth.experimenting import experiment
    from tabletruth.modelling import generate, train
    from tabletruth.publishing import publish
    from tabletruth.reporting.functions import report, show
    from tabletruth.runner import build
    from tabletruth.scoring import annotate_rate, annotate_ratings, score
    from tabletruth.scraping import check_source, list_targets, scrape, sources
    from tabletruth.stages import clean, convert, describe, filter, noise

__version__ = "0.1.0"
__all__ = [
    "Noise",
    "Record",
    "Reject",
    "Source",
    "TabletruthError",
    "Verdict",
    "annotate_agreement",
    "annotate_export",
    "annotate_import",
    "annotate_marks",
    "annotate_rate",
    "annotate_ratings",
    "audit",
    "build",
    "check_source",
    "clean",
    "convert",
    "describe",
    "diff",
    "experiment",
    "filter",
    "generate",
    "list_targets",
    "noise",
    "publish",
    "report",
    "score",
    "scrape",
    "show",
    "sources",
    "train",
    "verify",
]

_MODULES = {
    "TabletruthError": "core.errors",
    "audit": "auditing",
    "build": "runner",
    "experiment": "experimenting",
    "publish": "publishing",
    **dict.fromkeys(["generate", "train"], "modelling"),
    **dict.fromkeys(["annotate_rate", "annotate_ratings", "score"], "scoring"),
    **dict.fromkeys(["report", "show"], "reporting.functions"),
    **dict.fromkeys(["diff", "verify"], "checking"),
    **dict.fromkeys(["Noise", "Record", "Reject", "Source", "Verdict"], "core.record"),
    **dict.fromkeys(["check_source", "list_targets", "scrape", "sources"], "scraping"),
    **dict.fromkeys(["clean", "convert", "describe", "filter", "noise"], "stages"),
    **dict.fromkeys(["annotate_agreement", "annotate_export", "annotate_import", "annotate_marks"], "annotating"),
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `--help` waits for nothing."""
    if name not in _MODULES:
        raise AttributeError(f"module 'tabletruth' has no attribute {name!r}")
    return getattr(import_module(f"tabletruth.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
